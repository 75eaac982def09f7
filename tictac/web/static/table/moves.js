// Moves by name: buttons, with a field to search a long list or to type a move.

import { html, redraw } from "../dom.js";
import { actionName } from "./form.js";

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

  /** `take` gets an action, and gives false, or a promise of it, if the move was refused. */
  constructor(take) {
    this.#play = async (action) => {
      const typed = this.#field.value;
      if ((await take(action)) === false || this.#field.value !== typed) return;
      this.#field.value = "";
      this.#draw();
    };
    this.#field.addEventListener("input", () => this.#draw());
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      const [typed, found] = [this.#field.value.trim(), this.#found()];
      const exact = found.find(({ move, label }) => move === typed || label === typed);
      if (typed) this.#play(exact ?? (found.length === 1 ? found[0] : { move: typed }));
    });
  }

  /** `typing` offers the field although the list is short. One that is in use stays. */
  show(actions, typing) {
    this.#actions = [...actions.filter((it) => it.main), ...actions.filter((it) => !it.main)];
    this.#form.hidden =
      !typing && actions.length <= FEW && !this.#form.contains(document.activeElement);
    if (this.#form.hidden) this.#field.value = "";
    this.#field.placeholder = actions.length
      ? `Find one of ${actions.length} moves`
      : "Type a move";
    this.#draw();
  }

  /** Go to the button of a move, or else to the first. */
  focus(move) {
    const buttons = [...this.#buttons.querySelectorAll("button")];
    (buttons.find((it) => it.dataset.key === move) ?? buttons[0])?.focus();
  }

  #found() {
    const wanted = this.#field.value.trim().toLowerCase();
    return this.#actions.filter(({ move, label = "" }) =>
      `${move} ${label}`.toLowerCase().includes(wanted),
    );
  }

  #draw() {
    const found = this.#found();
    const choice = (action, at) => {
      const { move, keys, main, blanks } = action;
      const name = actionName(action);
      const onclick = () => this.#play(this.#found()[at]);
      return html(
        "button",
        { type: "button", class: main && "primary", "data-key": move, onclick },
        name + (blanks && action.label ? "…" : ""),
        keys.length > 0 && keys[0] !== name && html("kbd", { "aria-hidden": "true" }, keys[0]),
      );
    };
    redraw(this.#buttons, found, () => [
      found.slice(0, MOST_BUTTONS).map(choice),
      found.length > MOST_BUTTONS &&
        html("span", { class: "muted" }, `${found.length - MOST_BUTTONS} more: type to find them`),
    ]);
  }
}
