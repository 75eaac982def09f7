// @ts-check
// The controls of a match that waits for its players: the invitation, a challenge, and bots.

import { html, setText } from "../dom.js";
import * as client from "../net/client.js";
import { address, go, LOBBY, shareable } from "../routes.js";
import { linkField } from "../shell.js";
import { listing, ownId } from "../table/words.js";
import { levelName, timeLeft } from "../terms.js";
import { act } from "./match-buttons.js";

/** @import { State } from "../../client.js" */

/** The challenged who have not taken a seat yet. @param {State} state */
export function unanswered({ terms, players }) {
  const seated = Object.values(players).map((name) => name.toLowerCase());
  return (terms?.for ?? []).filter((name) => !seated.includes(name.toLowerCase()));
}

/** Whether the match is a challenge that waits for this tab's player. @param {State} state */
export const challengesMe = (state) =>
  state.phase === "waiting" && !ownId(state) &&
  unanswered(state).some((name) =>
    name.toLowerCase() === client.session.player?.name.toLowerCase()
  );

/** What a seated player can do to fill the other seats.
 * @param {State} state @param {string} code */
export function invitation(state, code) {
  const challenged = unanswered(state);
  const words = challenged.length
    ? `Only ${
      listing(challenged)
    } can take a seat. They have been told, and this link leads here too.`
    : "Whoever opens this link takes a seat.";
  return [
    html("p", { class: "muted" }, words),
    linkField("Invitation link", shareable(address("join", state.instanceID, code))),
    !challenged.length && !state.terms?.rated && botPicker(state),
  ];
}

/** @param {State} state */
function botPicker({ instanceID, gameID }) {
  const option = (/** @type {string} */ value) =>
    html("option", { value, selected: value === "strong" }, levelName(value));
  const levels = client.botLevels(client.gameCalled(gameID)).map(option);
  const level = html("select", { "aria-label": "The bot's level", "data-key": "level" }, levels);
  const add = act("Add a bot", () => client.addBot(instanceID, level.value));
  return html("div", { class: "row joined" }, level, add);
}

/** @param {State} state */
export function challengeAnswers({ instanceID }) {
  const decline = async () => {
    await client.decline(instanceID);
    go(LOBBY);
  };
  return [act("Accept", () => client.join(instanceID), "primary"), act("Decline", decline)];
}

/**
 * A line that counts down to the end of an invitation.
 * @param {{state: State, heard: number}} record
 * @param {AbortSignal} signal
 */
export function expiry(record, signal) {
  const element = html("p", { class: "muted expiry" });
  const update = () => {
    const { expires, phase } = record.state;
    element.hidden = phase !== "waiting" || expires === undefined;
    const left = (expires ?? 0) - (performance.now() - record.heard) / 1000;
    setText(element, `The invitation expires in ${timeLeft(left)}.`);
  };
  const ticking = setInterval(update, 500);
  signal.addEventListener("abort", () => clearInterval(ticking));
  return { element, update };
}
