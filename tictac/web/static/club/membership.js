// @ts-check
// Becoming a member, and staying one in every tab. The browser keeps the token, never the password.

import { Client } from "../../client.js";
import { forget, isSameName, keptMember, MEMBER, playerCalled } from "../identity.js";
import { session } from "../net/client.js";
import { ignoreRefusal } from "../net/link.js";
import { toastUntilSeen } from "../shell.js";
import { save } from "../storage.js";
import { sleep } from "../time.js";

/** @import { Account, Login, Player } from "../../client.js" */

const PARTING_MS = 5000;
const BROWSERS = {
  Edg: "Edge",
  OPR: "Opera",
  Firefox: "Firefox",
  Chrome: "Chrome",
  Safari: "Safari",
};
const SYSTEMS = { iPhone: "iPhone", iPad: "iPad", Android: "Android", CrOS: "ChromeOS" };
const DESKTOPS = { Windows: "Windows", Mac: "macOS", Linux: "Linux" };

/** The member's account as ACT last showed it, or null for a guest. It emits `change`. */
class Membership extends EventTarget {
  /** @type {Account | null} */
  account = null;

  get isModerator() {
    return Boolean(this.account?.moderator);
  }

  async refresh() {
    const id = session.player?.id;
    const account = session.isMember ? await session.account() : null;
    if (id !== session.player?.id) return null;
    this.account = account;
    this.dispatchEvent(new Event("change"));
    return account;
  }
}

export const membership = new Membership();

/** The token that this tab has been told to use. */
let inUse = "";

session.on("player", () => void membership.refresh().catch(ignoreRefusal));
session.on("status", (status) => {
  if (status === "online" || status === "out") membership.refresh().catch(ignoreRefusal);
  if (status === "out" && session.problem) dropToken();
});

/** Another tab may have stored a newer token, which must stay. */
function dropToken() {
  if (keptMember()?.token === inUse) save("localStorage", MEMBER, null);
}

/** Be a guest or a member whom the browser knows, or a new guest. @param {Login} login */
export function resume(login) {
  if (session.status !== "out") session.close();
  inUse = login.token ?? "";
  return session.logIn(login);
}

/** When another tab logs in, registers or logs out, do the same. Only another guest stays. */
export function followOtherTabs() {
  addEventListener("storage", ({ key }) => {
    if (key !== MEMBER && key !== null) return;
    const [member, { player }] = [keptMember(), session];
    if (!member) return session.isMember && session.close();
    const isOtherGuest = player && !session.isMember && !isSameName(player.name, member.name);
    if (member.token !== player?.token && !isOtherGuest) resume(member);
  });
}

/** @param {{name: string, password: string, reset?: string}} login */
export const logIn = (login) =>
  onTheSide((client) => client.logIn({ ...login, device: deviceLabel() }));

/** @param {string} name @param {string} password @param {string} invite */
export async function register(name, password, invite) {
  const details = { password, invite, device: deviceLabel() };
  const current = session.player;
  if (current && session.status !== "replaced" && isSameName(current.name, name)) {
    const member = await session.register(details);
    inUse = member.token;
    keep(member);
    return forget(current);
  }
  const guest = playerCalled(name);
  await onTheSide(async (client) => {
    await client.logIn(guest);
    return await client.register(details);
  });
  if (guest.token) forget(guest);
}

/** Get a token on a connection of its own, so that a refusal leaves the tab as it was.
 * @param {(client: Client) => Promise<Player>} enter */
async function onTheSide(enter) {
  const client = new Client({ nodes: [session.node] });
  try {
    const player = await enter(client);
    keep(player);
    if (session.isMember) await revoke();
    await resume(player);
  } finally {
    client.close();
  }
}

/** @param {Player} player */
function keep({ name, token }) {
  save("localStorage", MEMBER, { name, token });
}

/** The browser forgets the token first, so that it is gone even if the server is away. */
export async function logOut() {
  dropToken();
  if (await revoke()) return;
  toastUntilSeen(
    "You are logged out here, but the server was not told. Its list keeps this device.",
  );
}

/** Gives whether the server has confirmed it in time. */
async function revoke() {
  const confirmed = session.logOutDevice().then(() => true, ignoreRefusal);
  const done = await Promise.race([confirmed, sleep(PARTING_MS)]);
  session.close();
  return Boolean(done);
}

/** @param {string} password */
export async function deleteAccount(password) {
  await session.deleteAccount(password);
  dropToken();
}

/** Such as "Firefox on Android". */
function deviceLabel() {
  const first = (/** @type {Record<string, string>} */ names) =>
    Object.entries(names).find(([word]) => navigator.userAgent.includes(word))?.[1];
  const system = first({ ...SYSTEMS, ...DESKTOPS });
  return [first(BROWSERS) ?? "Browser", system].filter(Boolean).join(" on ");
}
