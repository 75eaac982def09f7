// @ts-check
// The moves with blanks that a player has begun, and which of them is open.

import { fill as fillBlanks } from "../../client.js";
import { fill, html } from "../dom.js";
import { Draft } from "./draft.js";
import { Form } from "./form.js";

/** @import { Action, Choices, State } from "./types.js" */

const MOST_DRAFTS = 20;

export class Drafts {
  element = html("div", { class: "drafts" });
  /** The move whose form is shown. @type {Action | undefined} */
  action;
  /** @type {Choices} */
  choices = new Map();
  /** @type {Map<string, {draft: Draft, form: Form}>} */
  #begun = new Map();
  /** The key of the move that the player has opened. */
  #opened = "";
  /** A move that has been sent, and is forgotten when a later state shows its effect. */
  #sent = { key: "", seq: 0 };
  /** @type {State | undefined} */
  #state;
  #table;

  /**
   * @param {object} table
   * @param {(move: string) => unknown} table.play Gives false, or a promise of it, on a refusal.
   * @param {() => void} table.changed Asks for everything to be shown again.
   * @param {() => void} table.toTable Moves the focus to the choices on the table.
   * @param {(action: Action) => void} table.closed Says that the player has closed a form.
   */
  constructor(table) {
    this.#table = table;
  }

  /** Whether the form is one that the player opened, and may close. */
  get isOpened() {
    return Boolean(this.#opened);
  }

  /** @param {State} state @param {Action | undefined} usual The move to show if none was opened. */
  show(state, usual) {
    this.#state = state;
    if (this.#sent.key && state.seq !== this.#sent.seq) {
      this.#begun.delete(this.#sent.key);
      if (this.#opened === this.#sent.key) this.#opened = "";
      this.#sent.key = "";
    }
    const opened = this.#opened &&
      state.actions.find((it) => it.blanks && keyOf(it, state) === this.#opened);
    if (!opened) this.#opened = "";
    const action = (this.action = opened || usual);
    const begun = action && this.#begin(keyOf(action, state));
    const element = begun?.form.element ?? null;
    if (this.element.firstChild !== element) {
      const focused = this.element.contains(document.activeElement);
      fill(this.element, element);
      if (focused) this.element.closest("[tabindex]")?.focus({ preventScroll: true });
    }
    this.choices = new Map();
    if (!action || !begun) return;
    const fields = begun.draft.fields(action, state);
    begun.form.show(action, fields, this.isOpened);
    this.choices = begun.draft.choices(fields, this.#table.changed);
  }

  /** @param {Action} action */
  open(action) {
    if (!this.#state) return;
    this.#opened = keyOf(action, this.#state);
    this.#table.changed();
    this.#begun.get(this.#opened)?.form.focus();
    // The board stays where it is while there is something to pick on it.
    if (!this.choices.size) this.element.scrollIntoView({ block: "nearest" });
  }

  close() {
    const { action } = this;
    this.#opened = "";
    this.#table.changed();
    if (action) this.#table.closed(action);
  }

  /** @param {string} key */
  #begin(key) {
    let begun = this.#begun.get(key);
    if (!begun) {
      const [draft, { changed, toTable }] = [new Draft(), this.#table];
      const form = new Form(
        { draft, changed, toTable },
        () => this.#play(key, draft),
        () => this.close(),
      );
      if (this.#begun.size >= MOST_DRAFTS) this.#begun.delete([...this.#begun.keys()][0]);
      this.#begun.set(key, begun = { draft, form });
    }
    return begun;
  }

  /** @param {string} key @param {Draft} draft */
  async #play(key, draft) {
    const [action, state] = [this.action, this.#state];
    if (!action || !state) return;
    const words = Object.fromEntries(draft.fields(action, state).map((it) => [it.name, it.word]));
    if ((await this.#table.play(fillBlanks(action, words))) === false) return;
    this.#sent = { key, seq: state.seq };
    this.#table.changed();
  }
}

/**
 * What identifies a move from one state to the next, though its label and its choices change.
 * @param {Action} action
 * @param {State} state
 */
function keyOf(action, { actions }) {
  return `${actions.filter(({ move }) => move === action.move).indexOf(action)} ${action.move}`;
}
