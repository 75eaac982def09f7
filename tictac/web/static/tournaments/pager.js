// @ts-check
// Previous and Next for a list that is too long to draw. It is hidden while one page holds it all.

import { button, html, setText } from "../dom.js";

export class Pager {
  first = 0;
  #total = 0;
  #size;
  #things;
  #label = html("span", { class: "muted" });
  #buttons;

  /** @param {string} things Such as "places". @param {number} size @param {() => void} turned */
  constructor(things, size, turned) {
    this.#things = things;
    this.#size = size;
    this.#buttons = ["Previous", "Next"].map((word, forward) => {
      const turn = () => {
        const first = this.first + (forward ? size : -size);
        if (first < 0 || first >= this.#total) return;
        this.first = first;
        turned();
      };
      return button(word, turn, { class: "quiet", "aria-label": `${word} ${things}` });
    });
    this.element = html("div", { class: "pager", hidden: true }, this.#label, this.#buttons);
  }

  get end() {
    return this.first + this.#size;
  }

  /** The page's part of a list.
   * @template Item @param {Item[]} items @param {number} [total] If `items` are only the first. */
  slice(items, total = items.length) {
    this.#total = total;
    if (this.first >= total) this.first = 0;
    this.element.hidden = total <= this.#size;
    const range = `${this.first + 1}–${Math.min(this.end, total)}`;
    setText(this.#label, `${this.#things} ${range} of ${total.toLocaleString("en")}`);
    this.#buttons[0].setAttribute("aria-disabled", String(this.first === 0));
    this.#buttons[1].setAttribute("aria-disabled", String(this.end >= total));
    return items.slice(this.first, this.end);
  }
}
