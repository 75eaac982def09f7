// @ts-check
// The figures and words beside the play: scores, small tables and the log.

import { html, redraw } from "../dom.js";
import { colorOr, paint, seatMark } from "./colors.js";
import { nameAt } from "./words.js";

/** @import { Score, SmallTable, State } from "./types.js" */

/** @param {Score} score */
export function drawScore({ label, value, color }) {
  const dot = colorOr(color) && html("span", { class: "swatch", style: paint(color) });
  return html(
    "span",
    { class: "score" },
    dot,
    html("span", {}, label),
    " ",
    html("strong", {}, String(value)),
  );
}

/**
 * The scores of the whole match and, with `seatsToo`, those of each seat under its player's name.
 * @param {HTMLElement} element
 * @param {State} state
 * @param {boolean} seatsToo
 */
export function drawScores(element, state, seatsToo) {
  const scores = (state.scores ?? []).filter(({ seat }) => seatsToo || seat == null);
  const seats = [...new Set(scores.flatMap(({ seat }) => seat ?? []))].map((seat) => ({
    name: nameAt(state, seat) ?? `Player ${seat + 1}`,
    color: seatMark(state, seat).color,
    own: scores.filter((it) => it.seat === seat),
  }));
  element.hidden = !scores.length;
  redraw(element, [scores, seats], () => [
    scores.filter(({ seat }) => seat == null).map((it) => html("li", {}, drawScore(it))),
    seats.map(({ name, color, own }) =>
      html(
        "li",
        {},
        html("span", { class: "swatch", style: paint(color) }),
        html("bdi", {}, name),
        own.map(drawScore),
      )
    ),
  ]);
}

export class Notes {
  #tables = html("div", { class: "small-tables" });
  #log = html("div", {
    class: "log events",
    role: "log",
    tabindex: 0,
    "aria-label": "What has happened",
  });
  element = html("div", { class: "panel notes" }, this.#tables, this.#log);
  /** @type {string[]} */
  #lines = [];

  /** @param {State} state */
  show({ tables = [], log = [] }) {
    this.element.hidden = !tables.length && !log.length;
    this.#tables.hidden = !tables.length;
    this.#log.hidden = !log.length;
    redraw(this.#tables, tables, () => tables.map(drawTable));
    this.#showLog(log);
  }

  /**
   * Lines that were there stay, so that a screen reader says only the new ones.
   * @param {string[]} lines
   */
  #showLog(lines) {
    const [log, before] = [this.#log, this.#lines];
    const following = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
    let dropped = 0;
    while (!before.slice(dropped).every((line, at) => line === lines[at])) dropped += 1;
    for (const line of [...log.children].slice(0, dropped)) line.remove();
    log.append(...lines.slice(before.length - dropped).map((line) => html("p", {}, line)));
    this.#lines = lines;
    if (following) log.scrollTop = log.scrollHeight;
  }
}

/** @param {SmallTable} table */
function drawTable({ name, columns, rows }) {
  /** @param {number | string} value */
  const cell = (value) =>
    html("td", { class: typeof value === "number" && "figure" }, String(value));
  /** @param {string} title @param {number} at */
  const heading = (title, at) =>
    html(title ? "th" : "td", { class: typeof rows[0]?.[at] === "number" && "figure" }, title);
  return html(
    "table",
    {},
    name && html("caption", {}, name),
    columns.length > 0 && html("thead", {}, html("tr", {}, [...columns].map(heading))),
    html("tbody", {}, rows.map((row) => html("tr", {}, [...row].map(cell)))),
  );
}
