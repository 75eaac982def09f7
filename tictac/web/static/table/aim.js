// @ts-check
// Shows where a piece would be put: under the mouse, or where a finger has tapped a small cell.

import { fill, svg } from "../dom.js";
import { centre, circle, UNIT } from "./cells.js";
import { paint } from "./colors.js";

/** @import { Board, Pos } from "./types.js" */

/** A finger misses a smaller cell too often for one tap to play a move there. */
export const SURE_TAP_PIXELS = 30;

export class Aim {
  element = svg("g", { class: "aim", "aria-hidden": "true" });

  /** @param {Pos} pos As it is drawn. @param {string} color */
  hover(pos, color) {
    fill(this.element, circle(pos, "ghost", 47, paint(color)));
  }

  /** The lines reach the names at the edges, past the finger.
   * @param {Pos} pos @param {string} color @param {Board} board */
  fix(pos, color, { cols, rows }) {
    const { x, y } = centre(pos);
    const d = `M0 ${y}H${cols * UNIT}M${x} 0V${rows * UNIT}`;
    fill(this.element, svg("path", { d }), circle(pos, "ghost fixed", 47, paint(color)));
  }

  clear() {
    fill(this.element);
  }
}
