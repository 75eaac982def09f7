// @ts-check
// Puts together the page of a match or of its replay. Two players at one board get a layout of
// their own, with one of them at each end of it.

import { fill, html, isTyping, setText } from "../dom.js";
import { byKey } from "../table/choosing.js";
import { nearSeat } from "../table/facing.js";
import { boardsOf } from "../table/scene.js";
import { control } from "./move-list.js";

/** @import { Table } from "../table/table.js" */
/** @import { State } from "../table/types.js" */
/** @import { MoveList } from "./move-list.js" */
/** @import { Players } from "./players.js" */

/**
 * @typedef {object} Parts
 * @property {HTMLElement} about The title, and the terms.
 * @property {Table} table
 * @property {Players} players
 * @property {MoveList} moves
 * @property {HTMLElement} doings
 * @property {HTMLElement} [banners]
 * @property {HTMLElement} [chat]
 */

export class MatchLayout {
  element = html("div", { class: "match" });
  #headline = html("p", { class: "headline", role: "status" });
  #flip = control("Flip the board", () => this.#turnRound());
  /** @type {State | undefined} */
  #state;
  /** Cards or forms need the room beside the board. They come and go, so this is remembered. */
  #crowded = false;
  /** The seat below the board. It is kept as the pieces move on. */
  #near = 0;
  #parts;

  /** @param {AbortSignal} signal @param {Parts} parts */
  constructor(signal, parts) {
    this.#parts = parts;
    this.#flip.title += " (f)";
    this.#flip.classList.add("flip");
    parts.moves.buttons.append(this.#flip);
    addEventListener("keydown", (event) => {
      if (event.key !== "f" || event.repeat || isTyping(event) || this.#flip.hidden) return;
      if (this.#state && !byKey(this.#state, "f")) this.#turnRound();
    }, { signal });
  }

  /** @param {string} text @param {string} mood */
  announce(text, mood) {
    setText(this.#headline, text);
    this.#headline.dataset.mood = mood;
  }

  /** Call it after the table has been shown a state. @param {State} state @param {string} pacing */
  arrange(state, pacing) {
    const boards = boardsOf(state);
    if (boards[0]?.kind === "grid" && state.seat !== this.#state?.seat) {
      this.#near = nearSeat(boards[0], state.seat);
    }
    this.#state = state;
    this.#crowded ||= state.zones.length > 0 || state.actions.some((it) => it.blanks);
    const facing = state.capacity === 2 && pacing !== "free" && !this.#crowded &&
      boards.length === 1 && boards[0].kind === "grid";
    if (!this.element.firstChild || facing !== this.element.classList.contains("duel")) {
      this.#build(facing);
    }
    this.#flip.hidden = !this.#parts.table.canFlip;
    this.#seatPlayers();
  }

  /** @param {boolean} duel */
  #build(duel) {
    const { about, table, players, moves, doings, banners, chat } = this.#parts;
    const focused = /** @type {HTMLElement} */ (document.activeElement);
    // A banner that came and went above the table would move it under the player's hand.
    if (banners && !duel) doings.prepend(banners);
    const top = [this.#headline, players.ownClock, duel && banners];
    const stage = html("div", { class: "stage" }, top, table.element);
    const seats = html("section", { class: "panel seats" }, about, !duel && players.element);
    this.element.classList.toggle("duel", duel);
    fill(
      this.element,
      duel
        ? [
          players.element,
          stage,
          moves.element,
          doings,
          html("div", { class: "aside" }, seats, table.notes, chat),
        ]
        : [seats, stage, moves.element, doings, table.notes, chat],
    );
    if (this.element.contains(focused)) focused.focus({ preventScroll: true });
  }

  #turnRound() {
    this.#parts.table.flip();
    this.#seatPlayers();
  }

  #seatPlayers() {
    const { table, players } = this.#parts;
    const duel = this.element.classList.contains("duel");
    players.face(duel ? (table.flipped ? 1 - this.#near : this.#near) : null);
  }
}
