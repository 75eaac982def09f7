// @ts-check
// Takes an entrant to each of their matches, from any page, and tells them a tournament's news.

import { button, html, redraw } from "../dom.js";
import { matches, session } from "../net/client.js";
import { isMine } from "../net/matches.js";
import { act, link } from "../pages/match-buttons.js";
import { address, currentRoute, go } from "../routes.js";
import { toastUntilSeen } from "../shell.js";
import { playSound } from "../sound.js";
import { plural, situation } from "../table/words.js";
import { isAtRunningClock } from "../turns.js";
import { nameOf } from "./parts.js";
import { score } from "./words.js";

/** @import { Json, State } from "../../client.js" */

const MOST_BANNERS = 2;
const MOST_KEPT = 50;

/** @param {HTMLElement} tray Where the banners go. */
export function followTournaments(tray) {
  /** The matches that have begun, and that the player has neither seen nor put off.
   * @type {string[]} */
  let called = [];
  /** The tournament that has left the player out. */
  let missed = "";

  const draw = () => {
    const shown = currentRoute().page === "match" && currentRoute().id;
    called = called.filter((id) => id !== shown && isMine(matches.record(id)));
    if (missed === currentRoute().id) missed = "";
    /** @type {State[]} */
    const states = called.map((id) => matches.record(id).state);
    const urgent = states.find((it) => !it.terms?.slow);
    if (urgent && !isAtRunningClock()) return leaveFor(urgent);
    const dismiss = button("Later", () => (([called, missed] = [[], ""]), draw()));
    redraw(tray, [called, missed], () => [
      missed && leftOutBanner(missed, dismiss, () => ((missed = ""), draw())),
      states.slice(-MOST_BANNERS).map((it) => matchBanner(it, () => putOff(it.instanceID))),
    ]);
  };
  const putOff = (/** @type {string} */ id) => {
    called = called.filter((it) => it !== id);
    draw();
  };

  // A seat's first state follows `paired`. It also comes at a login, to whoever missed that event.
  matches.addEventListener("change", (/** @type {Json} */ { detail: { record, before } }) => {
    const isNew = isMine(record) && record.state.tournament && (before?.seat ?? null) === null;
    // The lobby lists the slow matches that were waiting when the page was opened.
    if (isNew && !(record.state.terms?.slow && session.status === "connecting")) {
      called = [...called, record.id].slice(-MOST_KEPT);
      playSound("turn");
    }
    if (called.length) draw();
  });
  session.on("update", (news) => {
    const text = sentence(news);
    if (text) toastUntilSeen(html("a", { href: address("tournament", news.tournament) }, text));
    if (news.event === "leftOut") missed = news.tournament;
    else if (text && news.tournament === missed) missed = "";
    if (text || news.event === "leftOut") draw();
  });
  session.on("status", (status) => status === "out" && ((missed = ""), draw()));
  addEventListener("hashchange", draw);
}

/** With no pause between rounds, the result on the page would be gone before it is read.
 * @param {State} next */
function leaveFor({ instanceID }) {
  const { page, id } = currentRoute();
  const last = page === "match" && id ? session.state(id) : null;
  if (last?.phase === "finished" && last.seat !== null) {
    toastUntilSeen(`Your last match: ${situation(last)}`);
  }
  go(address("match", instanceID));
}

/** @param {unknown} text @param {unknown[]} controls */
const banner = (text, ...controls) =>
  html(
    "div",
    { class: "panel" },
    html("p", {}, text),
    html("div", { class: "row spread" }, controls),
  );

/** @param {State} state @param {() => void} putOff */
const matchBanner = ({ instanceID, tournament }, putOff) =>
  banner(
    [
      `Your match in round ${tournament?.round} of `,
      nameOf(tournament?.name || "a tournament"),
      " has begun.",
    ],
    link("Go to the match", address("match", instanceID), { class: "button primary" }),
    button("Later", putOff),
  );

/** @param {string} id @param {HTMLElement} dismiss @param {() => void} done */
function leftOutBanner(id, dismiss, done) {
  const comeBack = () => session.insist("TRN", "join", id).then(done);
  const tournament = html("a", { href: address("tournament", id) }, "the tournament");
  const text = ["You missed a match, so ", tournament, " leaves you out until you are back."];
  return banner(text, act("I'm back", comeBack, "primary"), dismiss);
}

/** @param {Json} news */
function sentence({ event, round, rank, points, ending }) {
  if (event === "bye") return `You have a bye in round ${round}.`;
  if (event === "removed") return "The organiser has removed you from the tournament.";
  if (event !== "tournamentFinished") return "";
  if (ending === "cancelled") return "The tournament was cancelled.";
  const total = Number.isInteger(points) ? plural(points, "point") : `${score(points)} points`;
  return `The tournament is over. You are in place ${rank}, with ${total}.`;
}
