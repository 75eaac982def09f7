// @ts-check
// Calling the player to their matches, on any page: the tab's title, a sound, and a link.

import { html, setText } from "./dom.js";
import { challenges } from "./net/challenges.js";
import { gameCalled, learnGame, matches } from "./net/client.js";
import { isMine } from "./net/matches.js";
import { address, currentRoute, go } from "./routes.js";
import { setTitleAlert, toast, toastUntilSeen } from "./shell.js";
import { playSound } from "./sound.js";
import { isMyTurn } from "./table/words.js";

/** @typedef {import("../client.js").State} State */
/** @typedef {import("../client.js").Json} Json */

/** Whether a match waits for this player. One in which all move at will never does.
 * @param {State} state */
export const needsMove = (state) => isMyTurn(state) && gameCalled(state.gameID).pacing !== "free";

/** @param {HTMLElement} badge Where to show how many matches on other pages need the player. */
export function announceTurns(badge) {
  const update = () => showAlert(badge);
  matches.addEventListener("change", async (/** @type {Json} */ { detail }) => {
    const { record, before, news } = detail;
    const { state } = record;
    const ended = news && state.phase === "finished" && before?.phase !== "finished";
    // Somebody who is here when their invitation ends is told by a toast alone.
    if (ended && state.seat !== null && before?.phase !== "waiting") {
      record.unseen = !isShown(record.id);
    }
    if (isMine(record)) await learnGame(state.gameID);
    if (news && before && !record.lost) onChange(before, state);
    update();
  });
  matches.addEventListener("news", (/** @type {Json} */ { detail }) => tellOffer(detail));
  challenges.addEventListener("change", update);
  addEventListener("hashchange", () => {
    for (const record of matches.unseenResults()) record.unseen = !isShown(record.id);
    update();
  });
}

/** @param {HTMLElement} badge */
function showAlert(badge) {
  const due = matches.mine().filter(({ state }) => needsMove(state));
  const elsewhere = due.filter(({ id }) => !isShown(id)).length;
  const waiting = elsewhere + challenges.all().length;
  setText(badge, waiting ? String(waiting) : "");
  // On a match's page, "Your move" always means that match.
  const yourMove = currentRoute().page === "match" ? due.length > elsewhere : due.length > 0;
  const word = yourMove ? "Your move" : challenges.all().length ? "Challenge" : "";
  setTitleAlert(word, waiting);
}

/** @param {State} before @param {State} state */
function onChange(before, state) {
  if (before.seat === null || state.seat === null) return;
  const started = before.phase === "waiting" && state.phase === "playing";
  const due = needsMove(state) && !needsMove(before);
  if (started || due) playSound("turn");
  if (isShown(state.instanceID)) return;
  const { title } = gameCalled(state.gameID);
  if (started && mayFollow(state)) go(address("match", state.instanceID));
  else if (due) toast(link(state, `Your move in ${title}`));
  else if (started) toast(link(state, `Your match of ${title} has started`));
  else if (state.phase === "finished" && before.phase !== "finished") tellEnding(before, state);
}

/** A running clock takes the player from any page but that of another running clock.
 * A slow match takes them only if they made it since the page loaded, and are idle in the lobby.
 * @param {State} state */
function mayFollow(state) {
  if (state.terms?.slow) {
    const busy = document.querySelector("dialog[open], input:focus");
    return currentRoute().page === "lobby" && !busy && matches.record(state.instanceID).madeHere;
  }
  return !isAtRunningClock();
}

/** Whether the page shows a match in which this player is playing, and that is not slow. */
export const isAtRunningClock = () =>
  matches.mine().some(({ id, state }) =>
    isShown(id) && state.phase === "playing" && !state.terms?.slow
  );

/** @param {State} before @param {State} state */
function tellEnding(before, state) {
  const { title } = gameCalled(state.gameID);
  const invited = before.terms?.for ?? [];
  const kind = invited.length ? "challenge" : "invitation";
  if (state.ending === "expired") {
    toastUntilSeen(`Your ${kind} to ${title} has expired.`);
  } else if (state.ending === "declined") {
    const by = invited.length === 1 ? ` by ${invited[0]}` : "";
    toastUntilSeen(`Your ${kind} to ${title} was declined${by}.`);
  } else if (before.phase === "playing") {
    toastUntilSeen(link(state, `Your match of ${title} is over`));
  }
}

/** @param {Json} detail */
function tellOffer({ record: { state }, news: { event, from, offer } }) {
  if (!state || state.seat === null || isShown(state.instanceID)) return;
  const { title } = gameCalled(state.gameID);
  if (event === "offered") toastUntilSeen(link(state, `${from} asks for a ${offer} in ${title}`));
  // The rematch of a slow match comes as a challenge too.
  if (event === "rematchOffered" && !state.terms?.slow) {
    toastUntilSeen(link(state, `${from} wants a rematch in ${title}`));
  }
}

/** @param {string} id */
const isShown = (id) => currentRoute().page !== "replay" && currentRoute().id === id;

/** @param {State} state @param {string} text */
const link = ({ instanceID }, text) => html("a", { href: address("match", instanceID) }, text);
