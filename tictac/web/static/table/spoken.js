// A board in words, for screen readers.

import { pieces } from "./choosing.js";
import { numberOf } from "./ground.js";
import { nameAt } from "./words.js";

export function cellName(board, place) {
  const row = board.rowNames[place.y] ?? place.y + 1;
  const column = board.colNames[place.x] ?? place.x + 1;
  // A letter and a number make the name that moves use, such as e4.
  const lettered = board.rowNames.length > 0 && /^\p{L}$/u.test(column) && /^\d+$/.test(row);
  const name = lettered ? column + row : `row ${row}, column ${column}`;
  return String(numberOf(board, place) ?? name);
}

export function describe(state, piece) {
  const { glyph, label, seat, count } = piece;
  const name = nameAt(state, seat);
  const what = (label || glyph) + (count == null ? "" : ` × ${count}`);
  return name && name !== label ? `${what} (${name})` : what;
}

/** Games put the viewer's own piece last, on top of the others, so it is read out first. */
export function describeMap(state) {
  const { board } = state;
  const where = pieces(state).map((it) => `${describe(state, it)} at ${cellName(board, it.pos)}`);
  return `Map of ${board.cols} columns and ${board.rows} rows. ${where.reverse().join("; ")}`;
}
