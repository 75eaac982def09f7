// @ts-check
// All the boards of a view, side by side, each under its name.

import { fill, html, setText } from "../dom.js";
import { Board } from "./board.js";
import { MapBoard } from "./map.js";
import { boardsOf } from "./scene.js";

/** @import { Choices, Choose, Propose, State } from "./types.js" */

const LOW_RATIO = 1.4;

export class Boards {
  element = html("div", { class: "boards" });
  /** @type {Map<string, {view: Board | MapBoard, title: HTMLElement, element: HTMLElement}>} */
  #shown = new Map();
  #choose;
  #propose;

  /** @param {Choose} choose @param {Propose} propose */
  constructor(choose, propose) {
    this.#choose = choose;
    this.#propose = propose;
  }

  get count() {
    return this.#shown.size;
  }

  /** Whether the boards are so much wider than high that they leave room below them. */
  get isLow() {
    const ratios = [...this.#shown.values()].map(({ view }) =>
      Number(view.element.style.getPropertyValue("--ratio"))
    );
    return ratios.length <= 2 && ratios.length * Math.min(...ratios) >= LOW_RATIO;
  }

  /**
   * @param {State} state
   * @param {Choices} choices
   * @param {State | null} earlier The state before the last move, if it is known.
   * @param {boolean} flipped
   */
  show(state, choices, earlier, flipped) {
    const then = earlier ? boardsOf(earlier) : [];
    const [before, boards] = [this.#shown, boardsOf(state)];
    this.#shown = new Map();
    for (const it of boards) {
      let key = `${it.kind} ${it.name}`;
      while (this.#shown.has(key)) key += "+";
      const shown = before.get(key) ?? this.#make(it.kind);
      this.#shown.set(key, shown);
      shown.title.hidden = !it.name || (boards.length === 1 && it.kind === "map");
      setText(shown.title, it.name);
      const was = then.find(({ kind, name }) => kind === it.kind && name === it.name);
      if (it.kind === "map") {
        const markers = was?.kind === "map" ? was.markers : undefined;
        /** @type {MapBoard} */ (shown.view).show(it, state, choices, markers);
      } else {
        // A Board is shown a state in which its grid is the only one.
        const currentBoard = Object.fromEntries(it.pieces.map((piece) => [piece.id, piece]));
        const actions = state.actions.filter(({ to, board = "" }) => !to || board === it.name);
        const marks = (!it.name && state.marks) || [];
        /** @type {Board} */ (shown.view).show(
          { ...state, board: it.board, currentBoard, actions, marks },
          { name: it.name, choices, before: was, flipped },
        );
      }
    }
    this.element.hidden = !boards.length;
    if (String([...before.keys()]) === String([...this.#shown.keys()])) return;
    const focused = this.element.contains(document.activeElement);
    fill(this.element, [...this.#shown.values()].map((it) => it.element));
    if (focused) this.element.querySelector(".board")?.focus({ preventScroll: true });
  }

  /** Put the focus on something that can be picked, if a board has any. */
  focusChoice() {
    const found = [...this.#shown.values()].find((it) => it.element.querySelector(".choice"));
    found?.view.focusChoice();
  }

  /** @param {string} kind */
  #make(kind) {
    const view = kind === "map"
      ? new MapBoard(this.#choose)
      : new Board(this.#choose, this.#propose);
    const title = html("p", { class: "board-name", "aria-hidden": "true" });
    return { view, title, element: html("div", { class: "named-board" }, title, view.element) };
  }
}
