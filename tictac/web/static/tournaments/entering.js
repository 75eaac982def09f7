// @ts-check
// Entering and leaving a tournament. A visitor has a made-up name, and picks their own to enter.

import { commandDialog, explanation } from "../club/forms.js";
import { button, html } from "../dom.js";
import { remember, suggestName } from "../identity.js";
import { matches, session } from "../net/client.js";
import { act, link } from "../pages/match-buttons.js";
import { address } from "../routes.js";
import { complain } from "../shell.js";
import { load, save } from "../storage.js";

/** @import { TournamentFeed } from "./feed.js" */
/** @import { Summary, Tournament } from "./types.js" */

const VISITOR = "tictac.visitor";

/** @type {Record<string, string>} */
const STATUSES = {
  active: "You are in.",
  away: "You are in.",
  absent: "You missed a match, and are left out.",
  withdrawn: "You have withdrawn.",
  removed: "The organiser has removed you.",
  out: "You are out.",
};

/** The tournament that a visitor enters as soon as they have picked a name. */
let wanted = "";

export function logInAsVisitor() {
  const name = suggestName();
  save("sessionStorage", VISITOR, name);
  session.logIn({ name });
}

export const isVisitor = () => load("sessionStorage", VISITOR) === session.player?.name;

/** A guest's place belongs to their token, so the browser keeps it as it does for a slow match. */
export function keepToken() {
  save("sessionStorage", VISITOR, null);
  remember(session.player, true, true);
}

/** Whether the player has entered or organises a tournament that is not over. It may reject. */
export async function hasTournament() {
  const { tournaments } = await session.once("TRN", "list", "mine=yes");
  return tournaments.some((/** @type {Summary} */ it) => it.phase !== "finished");
}

/** @param {TournamentFeed} feed */
export function joinIfWanted(feed) {
  if (wanted === feed.id) join(feed).catch(complain);
  wanted = "";
}

/** @param {TournamentFeed} feed */
async function join(feed) {
  if (isVisitor()) {
    wanted = feed.id;
    return session.close();
  }
  keepToken();
  await feed.order("join");
}

/** The player's running match in a tournament. @param {string} id @returns {string | undefined} */
export const ownMatch = (id) => matches.mine().find(({ state }) => state.tournament?.id === id)?.id;

/** @param {TournamentFeed} feed @param {Tournament} tournament */
export function entrantButtons(feed, { you, mayJoin, phase }) {
  if (phase === "finished") return [];
  if (!you) return [mayJoin && act("Join", () => join(feed), "primary")];
  const match = ownMatch(feed.id);
  const withdraw = () => feed.order("leave");
  const effect = "You are not paired again, unless you come back. A match that has begun goes on.";
  const confirm = () => commandDialog("Withdraw?", [explanation(effect)], "Withdraw", withdraw);
  return [
    html("p", { class: "muted" }, STATUSES[you.status]),
    match && link("Go to your match", address("match", match), { class: "button primary" }),
    ["absent", "withdrawn"].includes(you.status) && act("I'm back", () => join(feed), "primary"),
    ["active", "away", "absent"].includes(you.status) &&
    (phase === "waiting" ? act("Withdraw", withdraw) : button("Withdraw", confirm)),
  ];
}
