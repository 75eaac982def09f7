// @ts-check
// Members' profiles, kept for a short while, for the ratings beside names.

import { isOffered, session } from "../net/client.js";
import { ignoreRefusal } from "../net/link.js";
import { sleep } from "../time.js";

/** @import { Json } from "../../client.js" */

const FRESH_MS = 60_000;
const KEPT = 300;
/** Lookups are spaced out, so that a full lobby never uses up the connection's commands. */
const GAP_MS = 100;
const BURST = 4;

/** @type {Map<string, {at: number, profile: Promise<Json | null>}>} */
const known = new Map();
let nextTurn = 0;

session.on("player", () => known.clear());
session.on("update", ({ event }) => event === "ratingChanged" && known.clear());

/** What a player with no rated match starts from. */
const UNRATED = { rating: 1500, provisional: true };

/** @param {Json} profile @param {string} game @returns {import("./marks.js").Rating} */
export const ratingIn = ({ ratings }, game) =>
  Object.hasOwn(ratings, game) ? ratings[game] : UNRATED;

/** A member's profile, or null for any other name.
 * @param {string} name @param {{fresh?: boolean}} [settings] */
export function profileOf(name, { fresh = false } = {}) {
  let entry = known.get(name);
  if (!entry || fresh || performance.now() - entry.at > FRESH_MS) {
    if (known.size >= KEPT) known.delete(known.keys().next().value ?? "");
    known.set(name, entry = { at: performance.now(), profile: ask(name) });
  }
  return entry.profile;
}

/** @param {string} name */
async function ask(name) {
  nextTurn = Math.max(nextTurn, performance.now() - BURST * GAP_MS) + GAP_MS;
  const wait = nextTurn - performance.now();
  if (wait > 0) await sleep(wait);
  if (!isOffered("match.rated")) return null;
  return await session.once("PRF", name).catch((error) => {
    ignoreRefusal(error);
    if (error.code !== "no_such_player") known.delete(name);
    return null;
  });
}
