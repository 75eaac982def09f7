// The one table for every game: it draws whichever parts a view has, and offers its legal moves.

import { html, isTyping, redraw, setText } from "../dom.js";
import { Board } from "./board.js";
import { byKey, isSteered, keyName, listed, pieces } from "./choosing.js";
import { paint, pieceColor } from "./colors.js";
import { Moves } from "./moves.js";
import { pad } from "./pad.js";
import { isMyTurn } from "./words.js";
import { drawZones } from "./zones.js";

export class Table {
  #board = new Board((actions) => this.#choose(actions));
  #zones = html("div", { class: "zones", tabindex: -1 });
  #text = html("pre", { class: "picture", tabindex: 0, role: "group", "aria-label": "The game" });
  #caption = html("p", { class: "caption", "aria-live": "polite" });
  #legend = html("ul", { class: "legend" });
  #facts = html("dl", { class: "facts" });
  #moves;
  #pad;
  #state = null;
  #narrowed = null;
  #play;

  /** `play` gets a move's text, and whether it comes from a key that is being held down.
   * Without it, the table is only looked at. */
  constructor(signal, play) {
    this.#play = play;
    this.#moves = new Moves(play);
    this.#pad = pad(signal, (name, repeating) => this.#press(name, repeating));
    const parts = [this.#board.element, this.#zones, this.#text, this.#facts, this.#caption];
    this.element = html(
      "div",
      { class: "table", tabindex: -1 },
      parts,
      this.#legend,
      this.#pad,
      this.#moves.element,
    );
    addEventListener("keydown", (event) => this.#onKey(event), { signal });
  }

  show(state) {
    if (state.seq !== this.#state?.seq) this.#narrowed = null;
    this.#state = state;
    this.#board.element.hidden = !state.board;
    if (state.board) this.#board.show(state);
    drawZones(this.#zones, state, (actions) => this.#choose(actions));
    this.#text.hidden = !state.text || Boolean(state.board);
    setText(this.#text, state.text);
    setText(this.#caption, state.caption);
    this.#pad.hidden = !isSteered(state);
    this.#drawLegend();
    this.#drawFacts();
    this.#drawMoves();
  }

  focus() {
    const board = this.#state?.board && this.element.querySelector(".board");
    (board || this.element).focus({ preventScroll: true });
  }

  /** Play a move, or if several fit, list them. */
  #choose(actions) {
    this.#narrowed = actions.length > 1 ? actions : null;
    this.#drawMoves();
    if (this.#narrowed) this.#moves.focus();
    else if (actions.length) this.#play(actions[0].move);
  }

  #drawMoves() {
    const state = this.#state;
    const unlisted = Boolean(this.#play) && isMyTurn(state) && !state.actions.length;
    this.#moves.show(this.#narrowed ?? listed(state), unlisted);
  }

  /** Faded pieces are remarks, such as where somebody was last seen, and need their words. */
  #drawLegend() {
    const remarks = pieces(this.#state).filter(
      ({ faded, label, seat }) => faded && label && seat == null,
    );
    const remark = (piece) =>
      html(
        "li",
        { style: paint(pieceColor(piece)) },
        html("span", { class: "chip" }, piece.glyph),
        piece.label,
      );
    redraw(this.#legend, remarks, () => remarks.map(remark));
  }

  /** A game that draws nothing is shown by its own fields. */
  #drawFacts() {
    const { board, zones, text, status } = this.#state;
    const facts = board || zones.length || text ? [] : Object.entries(status);
    const fact = ([name, value]) =>
      html("div", {}, html("dt", {}, name), html("dd", {}, spelled(value)));
    redraw(this.#facts, facts, () => facts.map(fact));
  }

  #onKey(event) {
    if (!this.#state || !this.element.isConnected || isTyping(event)) return;
    const name = keyName(event);
    if (name === "Escape" && this.#narrowed) return (this.#choose([]), this.focus());
    if (name === "space" && event.target.closest("button, a, summary")) return;
    if (this.#press(name, event.repeat)) event.preventDefault();
  }

  #press(name, repeating) {
    const action = byKey(this.#state, name);
    if (action && (!repeating || isSteered(this.#state))) this.#play(action.move, repeating);
    return Boolean(action);
  }
}

function spelled(value) {
  if (value === null) return "–";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (Array.isArray(value)) return value.map(spelled).join(", ") || "–";
  if (typeof value !== "object") return String(value);
  return spelled(Object.entries(value).map(([key, it]) => `${key}: ${spelled(it)}`));
}
