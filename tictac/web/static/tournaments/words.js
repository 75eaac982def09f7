// @ts-check
// Words for a tournament, its points and its results.

import { moment } from "../club/marks.js";
import { gameCalled } from "../net/client.js";
import { listing } from "../table/words.js";

/** @import { Pairing, Summary } from "./types.js" */

export const FORMATS = { swiss: "Swiss", roundrobin: "Round robin", knockout: "Knockout" };

/** @type {Record<string, string>} */
export const TIEBREAKS = { buchholz: "Buchholz", sonneborn: "Sonneborn-Berger" };

/** @type {Record<string, string>} */
const REASONS = {
  bye: "Bye",
  walkover: "Walkover",
  cancelled: "Cancelled",
  deserted: "Nobody came",
  aborted: "Aborted",
  unfinished: "Not played to the end",
  lost: "The server lost the match",
  timeout: "On time",
  resign: "By resignation",
  abandoned: "By walkover",
};

/** @param {Summary} it */
export const titleOf = (it) => it.name || `${gameCalled(it.gameID).title} tournament`;

/** Points as players write them: `2½`. @param {number} points */
export function score(points) {
  const [whole, part] = [Math.floor(points), ["", "¼", "½", "¾"][4 * (points % 1)]];
  return part === undefined ? points.toFixed(2) : `${whole || !part ? whole : ""}${part}`;
}

/** @param {Summary} it */
export function progress({ phase, round, rounds, ending, due }) {
  if (phase === "waiting") return due ? `Starts ${moment(due)}` : "Waiting for the start";
  if (phase === "playing") return `Round ${round || 1}${rounds ? ` of ${rounds}` : ""}`;
  return ending === "cancelled" ? "Cancelled" : ending ? `Ended in round ${round}` : "Finished";
}

/** What a player got from a pairing, or a sign that it has given nothing.
 * @param {Pairing} pairing @param {string} name */
export function scoreOf({ phase, players, points, reason }, name) {
  if (phase !== "finished") return phase === "playing" ? "•" : "…";
  return reason === "cancelled" ? "–" : score(points[players.indexOf(name)]);
}

/** @param {Pairing} pairing */
export function outcome({ phase, winners, points, reason, corrected }) {
  if (phase !== "finished") return phase === "playing" ? "Playing" : "Not begun";
  if (reason === "bye" || reason === "cancelled") return REASONS[reason];
  const undecided = points.some(Boolean) ? "Draw" : "Nobody scored";
  const how = corrected ? "Corrected" : REASONS[reason ?? ""];
  return [winners.length ? `${listing(winners)} won` : undecided, how].filter(Boolean).join(" · ");
}
