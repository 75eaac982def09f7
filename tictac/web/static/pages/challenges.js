// @ts-check
// Incoming challenges, as cards that lie over every page.

import { button, html, icon, redraw } from "../dom.js";
import { challenges } from "../net/challenges.js";
import { gameCalled } from "../net/client.js";
import { address, currentRoute, go } from "../routes.js";
import { guarded, toastUntilSeen } from "../shell.js";
import { playSound } from "../sound.js";
import { clockName, sideOnOffer } from "../terms.js";

/** @typedef {import("../net/challenges.js").Challenge} Challenge */
/** @typedef {import("../../client.js").Json} Json */

const MOST_CARDS = 2;
const CROSS = "M6 6l12 12M18 6L6 18";

/** @param {HTMLElement} tray */
export function showChallenges(tray) {
  /** Those that the player has not put off. @type {Challenge[]} */
  let fresh = [];
  const putOff = () => {
    fresh = [];
    draw();
  };
  const draw = () => {
    fresh = fresh.filter((it) => challenges.all().includes(it));
    const shown = fresh.filter(({ id }) => id !== currentRoute().id).slice(0, MOST_CARDS);
    redraw(tray, shown, () => shown.map((it) => card(it, putOff)));
  };
  challenges.addEventListener("arrived", (/** @type {Json} */ { detail }) => {
    fresh.push(detail.challenge);
    playSound("challenge");
  });
  challenges.addEventListener("ended", (/** @type {Json} */ { detail }) => {
    const { challenge, news } = detail;
    if (challenge.id !== currentRoute().id) toastUntilSeen(ending(challenge, news));
  });
  challenges.addEventListener("change", draw);
  addEventListener("hashchange", draw);
}

/** The buttons that answer a challenge. @param {Challenge} challenge */
export function answers({ id, from, gameID }) {
  const accept = async () => {
    await challenges.accept(id);
    go(address("match", id));
  };
  /** @param {string} label @param {() => Promise<void>} task @param {string} [kind] */
  const answer = (label, task, kind) =>
    button(label, guarded(task), {
      class: kind,
      "data-key": `${label} ${id}`,
      "aria-label": `${label} ${gameCalled(gameID).title} with ${from}`,
    });
  return [answer("Accept", accept, "primary"), answer("Decline", () => challenges.decline(id))];
}

/** @param {Challenge} challenge @param {() => void} putOff */
function card(challenge, putOff) {
  const { id, from, gameID, terms } = challenge;
  const game = gameCalled(gameID);
  const side = sideOnOffer(game, terms);
  const rated = terms?.rated ? " · Rated" : "";
  const look = { href: address("match", id), title: "Look at the match first" };
  const later = { class: "quiet icon", "aria-label": "Answer later", title: "Answer later" };
  return html(
    "div",
    { class: "panel challenge" },
    html("p", {}, html("strong", {}, html("bdi", {}, from), " challenges you")),
    html("p", {}, html("a", look, game.title), terms && ` · ${clockName(terms)}${rated}`),
    side && html("p", { class: "muted" }, side),
    html("div", { class: "row spread" }, answers(challenge)),
    html("button", { ...later, type: "button", onclick: putOff }, icon(CROSS)),
  );
}

/** @param {Challenge} challenge @param {Json} news */
function ending({ from, gameID }, news) {
  const subject = `${from}'s challenge to ${gameCalled(gameID).title}`;
  if (news.event === "expired") return `${subject} has expired.`;
  return news.event === "declined" ? `${subject} was withdrawn.` : `${subject} is no longer open.`;
}
