// @ts-check
// "Your matches": challenges to answer, matches at the player's turn, new results, then the rest.

import { button, html, panel, redraw, setText } from "../dom.js";
import { challenges } from "../net/challenges.js";
import { cancel, gameCalled, learnGame, matches } from "../net/client.js";
import { guarded } from "../shell.js";
import { situation } from "../table/words.js";
import { clockName, timeLeft } from "../terms.js";
import { needsMove } from "../turns.js";
import { answers } from "./challenges.js";
import { labelled, link, list, row } from "./match-rows.js";
import { isSeek } from "./seeks.js";

/** @typedef {import("../../client.js").State} State */

/** More than this many are behind a button, so that the games stay in sight. */
const FIRST_ROWS = 5;
const TICK_MS = 500;

/** @param {AbortSignal} signal */
export function myMatches(signal) {
  const element = html("div", { class: "mine" });
  let expanded = false;
  const toggle = () => {
    expanded = !expanded;
    draw();
  };
  const draw = () => {
    const [incoming, seated] = [challenges.all(), sortedMatches()];
    redraw(element, [incoming, seated, expanded], () => {
      const rows = [...incoming.map(challengeRow), ...seated.map(matchRow)];
      const more = { class: "quiet more", "data-key": "more", "aria-expanded": String(expanded) };
      return rows.length > 0 && panel(
        "Your matches",
        list(expanded ? rows : rows.slice(0, FIRST_ROWS)),
        rows.length > FIRST_ROWS &&
          button(expanded ? "Show fewer" : `Show all ${rows.length}`, toggle, more),
      );
    });
    tick(element);
  };
  const refresh = async () => {
    await Promise.all(listed().map(({ state }) => learnGame(state.gameID)));
    draw();
  };
  matches.addEventListener("change", refresh, { signal });
  challenges.addEventListener("change", draw, { signal });
  const timer = setInterval(() => tick(element), TICK_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  refresh();
  return element;
}

/** Seeks show in the grid of clocks. A row for one would move that from under the pointer. */
const listed = () => [...matches.unseenResults(), ...matches.mine().filter((it) => !isSeek(it))];

function sortedMatches() {
  const rank = (/** @type {ReturnType<typeof facts>} */ it) => (it.urgent ? 0 : it.over ? 1 : 2);
  const rows = listed().map(({ state }) => facts(state));
  return rows.sort((a, b) => rank(a) - rank(b) || (a.due ?? Infinity) - (b.due ?? Infinity) || 0);
}

/** @param {State} state */
function facts(state) {
  const game = gameCalled(state.gameID);
  const others = state.seats.filter((player) => state.seatNumbers[player] !== state.seat);
  const [waiting, invited] = [state.phase === "waiting", state.terms?.for];
  const left = state.phase === "playing" ? secondsToMove(state) : state.expires;
  return {
    id: state.instanceID,
    title: game.title,
    clock: game.pacing === "free" ? "" : clockName({ move: state.clock?.seconds, ...state.terms }),
    players: (waiting || !others.length) && invited || others.map((it) => state.players[it]),
    note: waiting && invited ? "Challenge sent" : situation(state, game),
    ratedIn: state.terms?.rated ? state.gameID : "",
    urgent: needsMove(state),
    waiting,
    over: state.phase === "finished",
    due: left === undefined ? null : (state.received ?? 0) + 1000 * left,
  };
}

/** How long this player had for their move or, if it is not theirs, the first of the others.
 * @param {State} state */
function secondsToMove({ turn, seat, seatNumbers, banks = {}, clock, terms }) {
  const own = turn.filter((player) => seatNumbers[player] === seat);
  const limits = (own.length ? own : turn).filter((player) => banks[player]).map((player) => {
    const { left, periods = 0, overtime } = banks[player];
    return left + (overtime ? periods - 1 : periods) * (terms?.period ?? 0);
  });
  if (clock) limits.push(clock.left);
  return limits.length ? Math.min(...limits) : undefined;
}

/** @param {ReturnType<typeof facts>} match */
function matchRow(match) {
  const giveUp = guarded(() => cancel(match.id));
  const controls = match.waiting
    ? [link(match, "match", "Open"), button("Cancel", giveUp, labelled(match, "Cancel"))]
    : [link(match, "match", match.over ? "Open" : "Resume", match.urgent)];
  return row(match, controls, match.due && html("span", { "data-due": match.due }));
}

/** @param {import("../net/challenges.js").Challenge} challenge */
function challengeRow(challenge) {
  const { id, from, gameID, terms } = challenge;
  const [title, clock] = [gameCalled(gameID).title, terms ? clockName(terms) : ""];
  const facts = { id, title, clock, players: [from], note: "Challenges you", urgent: true };
  return row({ ...facts, ratedIn: terms?.rated ? gameID : "" }, answers(challenge));
}

/** @param {HTMLElement} element */
function tick(element) {
  for (const time of element.querySelectorAll("[data-due]")) {
    const left = (Number(time.getAttribute("data-due")) - performance.now()) / 1000;
    setText(time, ` · ${timeLeft(left)} left`);
  }
}
