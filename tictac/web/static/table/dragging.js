// @ts-check
// Dragging a piece by mouse, pen or finger. A finger that starts anywhere else scrolls the page.

import { setStyle, svg } from "../dom.js";
import { centre, UNIT } from "./cells.js";

/** @import { Pos } from "./types.js" */

const SLACK_PIXELS = 5;
/** A finger hides what is under it, so the piece grows. */
const TOUCH_SCALE = 1.6;

/**
 * @typedef {object} Draggable What dragging needs of a board. Cells are given as they are drawn.
 * @property {(cell: Pos) => SVGElement | undefined} pieceAt The piece there, if it can move.
 * @property {(cell: Pos) => void} lift
 * @property {(from: Pos, to: Pos) => unknown} drop The piece stays on `to` until this settles.
 */

/** The point of a drawing that a pointer is at.
 * @param {SVGSVGElement} drawing @param {MouseEvent} event */
export const pointOf = (drawing, { clientX, clientY }) =>
  new DOMPoint(clientX, clientY).matrixTransform(drawing.getScreenCTM()?.inverse());

/** @param {Pos} point */
export const cellUnder = ({ x, y }) => ({ x: Math.floor(x / UNIT), y: Math.floor(y / UNIT) });

export class Dragging {
  /** Holds a copy of the dragged piece, above all the others. */
  element = svg("g", { class: "dragged", "aria-hidden": "true" });
  /** Whether the latest press was a drag. The click that follows one means nothing. */
  hasDragged = false;
  /** @type {{from: Pos, piece: SVGElement, start: PointerEvent} | null} */
  #held = null;
  /** The piece that the copy stands for. @type {SVGElement | null} */
  #lifted = null;
  #drawing;
  #board;

  /** @param {SVGSVGElement} drawing @param {Draggable} board */
  constructor(drawing, board) {
    this.#drawing = drawing;
    this.#board = board;
    drawing.addEventListener("pointerdown", (event) => this.#press(event));
    drawing.addEventListener("pointermove", (event) => this.#move(event));
    drawing.addEventListener("pointerup", (event) => this.#release(event));
    drawing.addEventListener("pointercancel", () => this.end());
    drawing.addEventListener("contextmenu", (event) => {
      if (!this.#held) return;
      event.preventDefault();
      if (this.#held.start.pointerType === "mouse") this.end();
    });
    const keepStill = (/** @type {Event} */ event) =>
      this.#held && event.cancelable && event.preventDefault();
    drawing.addEventListener("touchmove", keepStill, { passive: false });
  }

  /** Show the piece itself again, wherever it now stands. */
  end() {
    this.#held = null;
    this.element.replaceChildren();
    // Reading its box applies a new position now, while the piece does not slide.
    this.#lifted?.getBoundingClientRect();
    this.#lifted?.classList.remove("lifted", "dropped");
    this.#lifted = null;
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (!event.isPrimary || event.button !== 0) return;
    this.hasDragged = false;
    const from = cellUnder(pointOf(this.#drawing, event));
    const piece = this.#lifted ? undefined : this.#board.pieceAt(from);
    this.#held = piece ? { from, piece, start: event } : null;
  }

  /** @param {PointerEvent} event */
  #move(event) {
    if (this.#held?.start.pointerId !== event.pointerId) return;
    if (!event.buttons) return this.end();
    const { from, piece, start } = this.#held;
    if (!this.#lifted) {
      const far = Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY);
      if (far < SLACK_PIXELS) return;
      const copy = /** @type {SVGElement} */ (piece.cloneNode(true));
      copy.removeAttribute("data-piece");
      this.element.replaceChildren(copy);
      (this.#lifted = piece).classList.add("lifted");
      this.hasDragged = true;
      this.#drawing.setPointerCapture(event.pointerId);
      this.#board.lift(from);
    }
    this.#put(pointOf(this.#drawing, event), event.pointerType === "touch" ? TOUCH_SCALE : 1);
  }

  /** @param {PointerEvent} event */
  async #release(event) {
    if (this.#held?.start.pointerId !== event.pointerId) return;
    const [{ from }, piece] = [this.#held, this.#lifted];
    this.#held = null;
    if (!piece) return;
    const to = cellUnder(pointOf(this.#drawing, event));
    this.#put(centre(to), 1);
    piece.classList.add("dropped");
    try {
      await this.#board.drop(from, to);
    } finally {
      if (this.#lifted === piece && !this.#held) this.end();
    }
  }

  /** @param {Pos} point @param {number} scale */
  #put({ x, y }, scale) {
    setStyle(this.element.firstChild, { transform: `translate(${x}px, ${y}px) scale(${scale})` });
  }
}
