// @ts-check
// Where the cells of a grid lie in its drawing.

import { svg } from "../dom.js";

/** @import { Pos } from "./types.js" */

/** The side of a cell, in the drawing's units. */
export const UNIT = 100;

/** @param {Pos} pos */
export const centre = ({ x, y }) => ({ x: (x + 0.5) * UNIT, y: (y + 0.5) * UNIT });

/** @param {string} cell As `cellOf` writes it. */
export function placeAt(cell) {
  const [x, y] = cell.split(",").map(Number);
  return { x, y };
}

/** @param {Pos} pos @param {string} kind */
export const square = ({ x, y }, kind) =>
  svg("rect", { class: kind, x: x * UNIT, y: y * UNIT, width: UNIT, height: UNIT });

/** @param {Pos} pos @param {string} kind @param {number} radius @param {object} [style] */
export function circle(pos, kind, radius, style) {
  const { x, y } = centre(pos);
  return svg("circle", { class: kind, cx: x, cy: y, r: radius, style });
}
