// @ts-check
// Asks, on the board itself, which of several moves between two cells is meant, as in a promotion.

import { fill, html, setStyle, svg } from "../dom.js";
import { UNIT } from "./cells.js";
import { actionName } from "./form.js";
import { pictured } from "./pictures.js";

/** @import { Action, Pos } from "./types.js" */

const MOST_CHOICES = 6;

/** @param {Action[]} actions */
export const fitsChooser = (actions) =>
  actions.length > 1 && actions.length <= MOST_CHOICES && actions.every((it) => it.origin);

export class Chooser {
  #options = html("div", { role: "group", "aria-label": "Which move?" });
  element = html("div", { class: "chooser", hidden: true }, this.#options);
  /** @type {((action: Action | undefined) => void) | undefined} */
  #answer;

  constructor() {
    this.element.addEventListener("click", () => this.close());
    this.element.addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => {
      const step = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 }[event.key];
      const buttons = [...this.#options.children];
      if (step) buttons.at((buttons.indexOf(event.target) + step) % buttons.length).focus();
      else if (event.key === "Escape") this.close();
      else return;
      event.preventDefault();
    });
  }

  /**
   * Pictures run from the target cell toward the middle of the board. Words are in the middle.
   * @param {Action[]} actions
   * @param {string} game
   * @param {Pos} cell The target, as it is drawn.
   * @param {number[]} extent The drawing's left, top, width and height.
   * @returns {Promise<Action | undefined>}
   */
  ask(actions, game, cell, [left, top, width, height]) {
    this.close();
    const fromBelow = (cell.y + 0.5) * UNIT - top > height / 2;
    const start = fromBelow ? height + top - (cell.y + 1) * UNIT : cell.y * UNIT - top;
    const column = actions.every((it) => it.picture) && start + actions.length * UNIT <= height;
    this.#options.className = column ? `pictures ${fromBelow ? "rising" : "falling"}` : "words";
    setStyle(this.#options, {
      "--left": `${(100 * (cell.x * UNIT - left)) / width}%`,
      "--start": `${(100 * start) / height}%`,
      "--side": `${(100 * UNIT) / width}%`,
    });
    const option = (/** @type {Action} */ action) => {
      const name = actionName(action);
      const initial = svg("text", { x: UNIT / 2, y: UNIT / 2 }, [...name][0]);
      const picture = pictured(game, action.picture, { width: UNIT, height: UNIT }, initial);
      return html(
        "button",
        { type: "button", "aria-label": name, title: name, onclick: () => this.close(action) },
        column
          ? svg("svg", { viewBox: `0 0 ${UNIT} ${UNIT}`, "aria-hidden": "true" }, picture)
          : name,
      );
    };
    fill(this.#options, actions.map(option));
    this.element.hidden = false;
    this.#options.firstChild.focus({ preventScroll: true });
    return new Promise((resolve) => (this.#answer = resolve));
  }

  /** @param {Action} [chosen] */
  close(chosen) {
    if (this.element.contains(document.activeElement)) {
      this.element.parentElement.querySelector(".board").focus({ preventScroll: true });
    }
    this.element.hidden = true;
    this.#answer?.(chosen);
    this.#answer = undefined;
  }
}
