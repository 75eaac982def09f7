// A board in words, for screen readers.

import { pieces } from "./choosing.js";
import { numberOf } from "./ground.js";
import { nameAt } from "./words.js";

export function cellName(board, place) {
  const row = board.rowNames[place.y] ?? place.y + 1;
  const column = board.colNames[place.x] ?? place.x + 1;
  return String(numberOf(board, place) ?? `row ${row}, column ${column}`);
}

export function describe(state, { glyph, label, seat }) {
  const name = nameAt(state, seat);
  return name && name !== label ? `${label || glyph} (${name})` : label || glyph;
}

/** Games put the viewer's own piece last, on top of the others, so it is read out first. */
export function describeMap(state) {
  const { board } = state;
  const where = pieces(state).map((it) => `${describe(state, it)} at ${cellName(board, it.pos)}`);
  return `Map of ${board.cols} columns and ${board.rows} rows. ${where.reverse().join("; ")}`;
}
