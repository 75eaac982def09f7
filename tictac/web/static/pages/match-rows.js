// @ts-check
// The rows of the lobby's lists of matches.

import { ratedNames } from "../club/names.js";
import { html } from "../dom.js";
import { address } from "../routes.js";

/**
 * @typedef {object} Row
 * @property {string} id
 * @property {string} title The game's.
 * @property {string} clock
 * @property {string[]} players
 * @property {string} note
 * @property {string} [ratedIn] The game's id, if the match is rated.
 * @property {boolean} [urgent] Whether it waits for this player.
 */

/** @param {HTMLElement[]} rows */
export const list = (rows) => html("ul", { class: "matches" }, rows);

/** @param {string} text */
export const remark = (text) => html("p", { class: "muted remark" }, text);

/** @param {Row} facts @param {unknown[]} controls @param {unknown} [afterNote] */
export const row = ({ title, clock, players, note, urgent, ratedIn }, controls, afterNote) =>
  html(
    "li",
    { class: urgent && "urgent" },
    html(
      "span",
      { class: "what" },
      [html("strong", {}, title), " ", tag(clock)],
      ratedIn && [" ", html("span", { class: "tag rated" }, "rated")],
    ),
    html("span", { class: "names" }, ratedIn ? ratedNames(players, ratedIn) : players.join(", ")),
    html("span", { class: "note" }, note, afterNote),
    html("span", { class: "row end" }, controls),
  );

/** @param {string} text */
const tag = (text) => text && html("span", { class: "tag" }, text);

/** What a row's control is called for those who hear it alone.
 * @param {Row} facts @param {string} label */
export const labelled = ({ id, title, players }, label) => ({
  "data-key": `${label} ${id}`,
  "aria-label": `${label} ${title}${players.length ? ` with ${players.join(", ")}` : ""}`,
});

/** @param {Row} facts @param {string} page @param {string} label @param {boolean} [primary] */
export function link(facts, page, label, primary) {
  const look = { class: primary ? "button primary" : "button", href: address(page, facts.id) };
  return html("a", { ...look, ...labelled(facts, label) }, label);
}
