// The one table for every game: it draws whichever parts a view has, and offers its legal moves.

import { button, html, isTyping, redraw, setText } from "../dom.js";
import { Boards } from "./boards.js";
import { byKey, isSteered, keyName, listed, usual } from "./choosing.js";
import { paint, pieceColor } from "./colors.js";
import { Drafts } from "./drafts.js";
import { Moves } from "./moves.js";
import { drawScores, Notes } from "./notes.js";
import { pad } from "./pad.js";
import { boardsOf, cardSpot, figuresOf } from "./scene.js";
import { isMyTurn } from "./words.js";
import { drawZones, fitZones } from "./zones.js";

export class Table {
  #scores = html("ul", { class: "scores", "aria-label": "Scores" });
  #boards = new Boards(
    (actions) => this.#choose(actions),
    (action, cell) => this.#propose(action, cell),
  );
  #proposal = html("div", { class: "proposal" });
  #zones = html("div", { class: "zones", tabindex: -1 });
  #otherZones = html("div", { class: "zones others", tabindex: -1 });
  #text = html("pre", { class: "picture", tabindex: 0, role: "group", "aria-label": "The game" });
  #caption = html("p", { class: "caption", "aria-live": "polite" });
  #legend = html("ul", { class: "legend" });
  #facts = html("dl", { class: "facts" });
  #notes = new Notes();
  #moves = new Moves((action) => this.#take(action));
  #drafts = new Drafts({
    play: (move) => this.#play?.(move),
    changed: () => this.#draw(),
    toTable: () => this.#focusChoice(),
    closed: (action) => (this.focus(), this.#moves.focus(action.move)),
  });
  #layout;
  #pad;
  #state = null;
  #earlier = null;
  #flipped = false;
  #narrowed = null;
  #hadBlanks = false;
  #play;
  #apart;

  /** `play` gets a move's text, and whether it comes from a key that is being held down. If it
   * gives false, or a promise of false, the move was refused, and what was entered for it stays.
   * Without `play`, the table is only looked at. With `apart`, the page itself shows the seats'
   * scores, and finds a place for `notes`. */
  constructor(signal, play, { apart = false } = {}) {
    this.#play = play;
    this.#apart = apart;
    this.#pad = pad(signal, (name, repeating) => this.#press(name, repeating));
    const shown = [this.#zones, this.#text, this.#facts, this.#caption, this.#legend];
    const offers = [this.#drafts.element, this.#proposal, this.#moves.element];
    const offered = html("div", { class: "offered" }, offers);
    const beside = html("div", { class: "beside" }, shown, this.#pad, offered);
    const areas = [this.#scores, this.#boards.element, beside, this.#otherZones];
    this.#layout = html("div", { class: "layout" }, areas);
    this.notes = this.#notes.element;
    const parts = [this.#layout, !apart && this.notes];
    this.element = html("div", { class: "table", tabindex: -1 }, parts);
    addEventListener("keydown", (event) => this.#onKey(event), { signal });
    // An observer may not change the size of what it watches, so that waits for the next frame.
    const resizing = new ResizeObserver(() => requestAnimationFrame(() => this.#drawZones()));
    resizing.observe(this.element);
    signal.addEventListener("abort", () => resizing.disconnect());
  }

  /** `earlier` is the state before the last move, or null. By default, the one shown before. */
  show(state, earlier) {
    if (state.seq !== this.#state?.seq) {
      this.#narrowed = null;
      this.#earlier = state.seq > this.#state?.seq ? this.#state : null;
      this.#propose();
    }
    if (earlier !== undefined) this.#earlier = earlier;
    this.#state = state;
    drawScores(this.#scores, state, !this.#apart);
    const boards = boardsOf(state).length;
    this.#text.hidden = !state.text || boards > 0;
    setText(this.#text, state.text);
    setText(this.#caption, state.caption);
    this.#pad.hidden = !isSteered(state);
    this.#notes.show(state);
    this.#drawLegend();
    this.#drawFacts(boards);
    // Forms come and go with the turn, and the board should not jump about when they do.
    this.#hadBlanks = boards === 1 && (this.#hadBlanks || state.actions.some((it) => it.blanks));
    const split = boards > 0 && (state.zones.length > 0 || this.#hadBlanks);
    this.#layout.classList.toggle("split", split);
    this.#draw();
  }

  get flipped() {
    return this.#flipped;
  }

  /** Whether there is a grid that makes sense upside down. */
  get canFlip() {
    const named = ({ board }) => board.colNames.length > 0 || board.firstNumber != null;
    const grids = boardsOf(this.#state).filter(({ kind }) => kind === "grid");
    return !isSteered(this.#state) && grids.some((it) => it.name || !it.board.terrain || named(it));
  }

  flip() {
    this.#flipped = !this.#flipped;
    this.#propose();
    this.#draw();
  }

  focus() {
    (this.element.querySelector(".board") ?? this.element).focus({ preventScroll: true });
  }

  /** Draw all that depends on what the player has chosen so far. */
  #draw() {
    const [state, drafts] = [this.#state, this.#drafts];
    const buttons = listed(state);
    drafts.show(state, usual(state, buttons));
    this.#boards.show(this.#offering, drafts.choices, this.#earlier, this.#flipped);
    const unlisted = Boolean(this.#play) && isMyTurn(state) && !state.actions.length;
    const others = drafts.isOpened ? [] : buttons.filter((it) => it !== drafts.action);
    this.#moves.show(this.#narrowed ?? others, unlisted);
    this.#drawZones();
  }

  /** The state, with only the moves that the table offers now. */
  get #offering() {
    return this.#drafts.isOpened ? { ...this.#state, actions: [] } : this.#state;
  }

  /** With a board, the viewer's own zones stay with the moves, and others' go out of their way. */
  #drawZones() {
    if (!this.#state?.zones.length) {
      this.#zones.hidden = this.#otherZones.hidden = true;
      return;
    }
    const inColumns = getComputedStyle(this.#layout).display === "grid";
    const [beside, below] = !this.#boards.count
      ? [["far", "middle", "near"], []]
      : inColumns && this.#boards.isLow
        ? [["near"], ["middle", "far"]]
        : [["middle", "near"], ["far"]];
    const offers = [this.#offering, this.#drafts.choices, (id) => this.#clickCard(id)];
    drawZones(this.#zones, beside, ...offers);
    drawZones(this.#otherZones, below, ...offers);
    if (this.#boards.count) fitZones(this.#zones);
  }

  #clickCard(id) {
    const choice = this.#drafts.choices.get(cardSpot(id));
    if (choice) choice.toggle();
    else this.#choose(this.#state.actions.filter((action) => action.piece === id));
  }

  #focusChoice() {
    const card = this.#layout.querySelector(".card.choice");
    if (card) card.focus();
    else this.#boards.focusChoice();
  }

  /** Take a move, or if several fit, list them. */
  #choose(actions) {
    this.#narrowed = actions.length > 1 ? actions : null;
    this.#propose();
    this.#draw();
    if (this.#narrowed) return this.#moves.focus();
    return actions.length > 0 && this.#take(actions[0]);
  }

  /** Offer a button that confirms a move, or with no move take it away. */
  #propose(action, cell) {
    const confirm = () => this.#choose([action]);
    redraw(this.#proposal, action ?? null, () => [
      action && button(`Play ${cell}`, confirm, { class: "primary" }),
    ]);
  }

  /** Play a move, or open its form if it has blanks. */
  #take(action, repeating = false) {
    if (!action.blanks) return this.#play?.(action.move, repeating);
    this.#narrowed = null;
    return this.#drafts.open(action);
  }

  /** Faded pieces are remarks, such as where somebody was last seen, and need their words. */
  #drawLegend() {
    const remarks = figuresOf(this.#state).filter(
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
  #drawFacts(boards) {
    const { zones, text, status, scores, tables } = this.#state;
    const drawn = boards || zones.length || text || scores || tables;
    const facts = drawn ? [] : Object.entries(status);
    const fact = ([name, value]) =>
      html("div", {}, html("dt", {}, name), html("dd", {}, spelled(value)));
    redraw(this.#facts, facts, () => facts.map(fact));
  }

  #onKey(event) {
    if (!this.#state || !this.#hasKeys(event)) return;
    const name = keyName(event);
    const inForm = this.element.contains(event.target) || !isTyping(event);
    if (name === "Escape" && this.#drafts.isOpened && inForm) return this.#drafts.close();
    if (isTyping(event) || this.#drafts.isOpened) return;
    if (name === "Escape" && this.#narrowed) return (this.#choose([]), this.focus());
    if (name === "space" && event.target.closest("button, a, summary")) return;
    if (this.#press(name, event.repeat)) event.preventDefault();
  }

  /** Of several tables on a page, keys go to the one that has the focus. */
  #hasKeys({ target }) {
    if (!this.element.isConnected) return false;
    return this.element.contains(target) || document.querySelectorAll(".table").length === 1;
  }

  #press(name, repeating) {
    const action = byKey(this.#state, name);
    if (action && (!repeating || isSteered(this.#state))) this.#take(action, repeating);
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
