// @ts-check
// The signs on a grid that tell what can be done: what can move, where to, and what can be picked.

import { circle, placeAt, square } from "./cells.js";
import { cellOf } from "./choosing.js";

/** @import { Facing } from "./facing.js" */
/** @import { Board, Pos } from "./types.js" */

/**
 * @typedef {object} Offer Cells are strings, as `cellOf` writes them.
 * @property {Set<string>} origins
 * @property {string | null} selected
 * @property {Map<string, unknown>} targets
 * @property {{place: Pos, picked: boolean}[]} picks
 */

/**
 * Players of chess know what can move, and players of go where a stone can go, so their boards
 * are spared those hints.
 * @param {Offer} offer
 * @param {Board} board
 * @param {Map<string | null, unknown>} crowds The cells that have pieces.
 * @param {Facing} at
 */
export function drawHints({ origins, selected, targets, picks }, board, crowds, at) {
  const dot = Math.min(14, 2 + 1.3 * board.cols);
  const spot = (/** @type {Pos} */ place) =>
    crowds.has(cellOf(place))
      ? circle(at(place), "target taken", 45)
      : circle(at(place), "target", dot);
  const movable = board.style === "checkered" ? [] : [...origins];
  const reachable = board.intersections && !selected ? [] : [...targets.keys()];
  return [
    movable.map((cell) => square(at(placeAt(cell)), "origin")),
    selected && square(at(placeAt(selected)), "selected"),
    reachable.map(placeAt).map(spot),
    picks.map(({ place, picked }) => (picked ? square(at(place), "picked") : spot(place))),
  ];
}
