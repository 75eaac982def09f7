// Moves by name: buttons, with a field to search a long list or to type a move.

import { html, redraw } from "../dom.js";

const FEW = 12;
const MOST_BUTTONS = 300;

export class Moves {
  #field = html("input", {
    autocomplete: "off",
    autocapitalize: "off",
    "aria-label": "Find or type a move",
  });
  #form = html("form", { class: "row joined" }, this.#field, html("button", {}, "Play"));
  #buttons = html("div", { class: "choices", role: "group", "aria-label": "Moves" });
  element = html("div", { class: "moves", tabindex: -1 }, this.#form, this.#buttons);
  #actions = [];
  #play;

  constructor(play) {
    this.#play = (move) => {
      this.#field.value = "";
      play(move);
    };
    this.#field.addEventListener("input", () => this.#draw());
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      const [typed, found] = [this.#field.value.trim(), this.#found()];
      const exact = found.find(({ move, label }) => move === typed || label === typed);
      if (typed) this.#play((exact ?? (found.length === 1 ? found[0] : { move: typed })).move);
    });
  }

  /** `typing` offers the field although the list is short. One that is in use stays. */
  show(actions, typing) {
    this.#actions = actions;
    this.#form.hidden =
      !typing && actions.length <= FEW && !this.#form.contains(document.activeElement);
    if (this.#form.hidden) this.#field.value = "";
    this.#field.placeholder = actions.length
      ? `Find one of ${actions.length} moves`
      : "Type a move";
    this.#draw();
  }

  focus() {
    this.#buttons.querySelector("button")?.focus();
  }

  #found() {
    const wanted = this.#field.value.trim().toLowerCase();
    return this.#actions.filter(({ move, label = "" }) =>
      `${move} ${label}`.toLowerCase().includes(wanted),
    );
  }

  #draw() {
    const found = this.#found();
    const choice = ({ move, label, keys }) =>
      html(
        "button",
        { type: "button", "data-key": move, onclick: () => this.#play(move) },
        label || move,
        keys.length > 0 &&
          keys[0] !== (label || move) &&
          html("kbd", { "aria-hidden": "true" }, keys[0]),
      );
    redraw(this.#buttons, found, () => [
      found.slice(0, MOST_BUTTONS).map(choice),
      found.length > MOST_BUTTONS &&
        html("span", { class: "muted" }, `${found.length - MOST_BUTTONS} more: type to find them`),
    ]);
  }
}
