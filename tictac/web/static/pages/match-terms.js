// @ts-check
// A match's terms in a few words, under its title.

import { moment } from "../club/marks.js";
import { html } from "../dom.js";
import { gameCalled } from "../net/client.js";
import { address } from "../routes.js";
import { clockName, sideOnOffer } from "../terms.js";

/** @import { State } from "../../client.js" */

/** @param {State} state @param {number | null} [created] Seconds since 1970. */
export function termsList({ terms, clock, phase, seat, gameID, tournament, code }, created) {
  const timing = terms ?? (clock && { move: clock.seconds });
  const parts = [
    terms?.rated && "Rated",
    timing && clockName(timing),
    phase === "waiting" && (seat === null || terms?.seat === "random") &&
    sideOnOffer(gameCalled(gameID), terms),
    created && moment(created),
  ].filter(Boolean);
  return [
    tournament && tournamentLine(tournament, code),
    parts.length > 0 && html("p", { class: "terms muted" }, parts.join(" · ")),
  ];
}

/** @param {{id: string, round: number, name: string}} tournament @param {string} [code] */
function tournamentLine({ id, round, name }, code) {
  const title = html("bdi", {}, name || "the tournament");
  const link = html("a", { href: address("tournament", id, code) }, title);
  return html("p", { class: "of-tournament" }, `Round ${round} of `, link);
}
