// @ts-check
// What the organiser or a moderator can do to a tournament.

import { Refused } from "../../client.js";
import { commandDialog, explanation, VERBATIM } from "../club/forms.js";
import { membership } from "../club/membership.js";
import { button, html } from "../dom.js";
import { asName } from "../identity.js";
import { act } from "../pages/match-buttons.js";
import { field, select, toggle } from "../pages/options.js";

/** @import { TournamentFeed } from "./feed.js" */
/** @import { Pairing, Tournament } from "./types.js" */

/** @param {Tournament} tournament */
export const mayOrganise = ({ organising }) => organising || membership.isModerator;

/** A knockout's result stands once the next round has been drawn from it.
 * @param {Tournament} tournament @param {Pairing} pairing */
export const mayCorrect = (tournament, { reason, round }) =>
  mayOrganise(tournament) && reason !== "bye" &&
  (tournament.format !== "knockout" || round === tournament.round);

/** @param {TournamentFeed} feed @param {Tournament} tournament */
export function organiserButtons(feed, tournament) {
  const { phase, due, entrants } = tournament;
  if (!mayOrganise(tournament) || phase === "finished") return [];
  const start = phase === "waiting" ? "Start now" : due && "Next round now";
  return [
    start && act(start, () => feed.order("start"), "primary"),
    entrants > 0 && button("Remove…", () => offerRemoval(feed)),
    button("End…", () => offerEnd(feed, phase === "waiting")),
  ];
}

/** @param {TournamentFeed} feed */
function offerRemoval(feed) {
  const name = html("input", {
    list: "entrants",
    required: true,
    autocomplete: "off",
    ...VERBATIM,
  });
  const known = feed.latest?.standings.map((it) => html("option", { value: it.name }));
  const fields = [
    explanation("They lose any match that they are playing, and can't enter again."),
    field("Name", name),
    html("datalist", { id: "entrants" }, known),
  ];
  const remove = () => feed.order("remove", asName(name.value));
  commandDialog("Remove an entrant", fields, "Remove", remove, "danger");
}

/** @param {TournamentFeed} feed @param {boolean} isWaiting */
function offerEnd(feed, isWaiting) {
  const effect = isWaiting
    ? "It has not begun, so it is cancelled."
    : "The standings become final. Matches that are not over count for nothing.";
  const end = () => feed.order("end");
  commandDialog("End the tournament?", [explanation(effect)], "End it", end, "danger");
}

/** @param {TournamentFeed} feed @param {Pairing} pairing */
export function offerCorrection(feed, { number, players, winners, points, phase }) {
  // A comma after each name tells a player called "draw" from a draw.
  const verdict = (/** @type {string[]} */ names) => names.map((it) => `${it},`).join("");
  const isPair = players.length === 2;
  const wins = isPair ? players.map((it) => [verdict([it]), `${it} won`]) : [["", "These won:"]];
  const undecided = points.some(Boolean) ? "draw" : "none";
  const current = winners.length || phase !== "finished" ? verdict(winners) : undecided;
  const result = select([...wins, ["draw", "A draw"], ["none", "Nobody scores"]], current);
  const ticks = isPair ? [] : players.map((it) => toggle(it, winners.includes(it)));
  const several = html("div", { class: "fields" }, ticks.map((it) => it.element));
  const arrange = () => (several.hidden = result.value !== "");
  result.addEventListener("change", arrange);
  arrange();

  const correct = () => {
    const given = result.value || verdict(players.filter((_, seat) => ticks[seat].input.checked));
    if (!given) throw new Refused("bad_argument", "Tick at least one winner.");
    return feed.order("result", number, given);
  };
  const effect = phase === "finished"
    ? "The standings change. The replay and any ratings stay as they are."
    : "The match is not over. This result ends it.";
  const fields = [explanation(effect), field("Result", result), several];
  commandDialog(`Correct ${players.join(" – ")}`, fields, "Set the result", correct);
}
