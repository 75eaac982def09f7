// @ts-check
// The form of a move with blanks: a control for each blank, and a button that plays the move.

import { button, fill, html, setText } from "../dom.js";
import { howMany, sizes } from "./draft.js";
import { CONTROLS, kindOf } from "./fields.js";

/** @import { Field } from "./draft.js" */
/** @import { Control, Owner } from "./fields.js" */
/** @import { Action } from "./types.js" */

/** @param {Action} action What to call a move: its label, or its words without the braces. */
export const actionName = ({ label, move, blanks }) =>
  label || (blanks ? move.replace(/ \{.*/, "…") : move);

export class Form {
  #rows = html("div", { class: "blanks" });
  #submit = html("button", { class: "primary" });
  #problem = html("p", { class: "problem", role: "alert" });
  /** @type {Map<string, {kind: string, control: Control, element: HTMLElement}>} */
  #shown = new Map();
  /** @type {Field[]} */
  #fields = [];
  #owner;
  #cancel;

  /** @param {Owner} owner @param {() => void} play @param {() => void} cancel */
  constructor(owner, play, cancel) {
    this.#owner = owner;
    this.#cancel = button("Cancel", cancel);
    /** @param {Event} event */
    const onsubmit = (event) => {
      event.preventDefault();
      const lacking = this.#fields.find((it) => it.problem);
      if (!lacking) return play();
      setText(this.#problem, `${lacking.label}: ${lacking.problem.toLowerCase()}.`);
      this.focus(lacking.name);
    };
    const buttons = html("div", { class: "row" }, this.#submit, this.#cancel);
    const attributes = { class: "filling", novalidate: true, tabindex: -1, onsubmit };
    this.element = html("form", attributes, this.#rows, buttons, this.#problem);
  }

  /** @param {Action} action @param {Field[]} fields @param {boolean} closable */
  show(action, fields, closable) {
    const [before, after] = [this.#fields, fields].map((all) =>
      all.map((it) => it.word).join("\n")
    );
    if (before !== after) setText(this.#problem, "");
    this.#fields = fields;
    this.element.setAttribute("aria-label", actionName(action));
    setText(this.#submit, action.label || "Play");
    this.#submit.setAttribute("aria-disabled", fields.some((it) => it.problem));
    this.#cancel.hidden = !closable;
    const active = this.#owner.draft.active(fields);
    const rows = fields.map((field) => this.#row(field, field === active));
    if (rows.length !== this.#rows.children.length) fill(this.#rows, rows);
  }

  /** @param {string} [name] The blank to go to; by default, the first. */
  focus(name = this.#fields[0]?.name) {
    const controls = "input:not([hidden]), button:not([hidden], [tabindex])";
    const control = this.#shown.get(name)?.element.querySelector(controls);
    if (control instanceof HTMLElement) control.focus();
  }

  /** @param {Field} field @param {boolean} active */
  #row(field, active) {
    const kind = kindOf(field);
    let row = this.#shown.get(field.name);
    if (row?.kind !== kind) {
      const control = CONTROLS[kind](this.#owner);
      const element = html("fieldset", { class: kind }, html("legend"), control.element);
      row?.element.replaceWith(element);
      this.#shown.set(field.name, row = { kind, control, element });
    }
    const { blank, label, onTable } = field;
    const several = blank?.kind === "pick" && !onTable.size && String(sizes(blank)) !== "1,1";
    setText(row.element.firstChild, several ? `${label} (${howMany(blank)})` : label);
    row.control.show(field, active);
    return row.element;
  }
}
