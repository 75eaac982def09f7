// @ts-check
// Which way up a board is drawn. Moves and marks keep the game's own coordinates.

/** @import { Board, Grid, Piece, Pos } from "./types.js" */

/** @typedef {(pos: Pos) => Pos} Facing From a cell to where it is drawn, and equally back. */

/**
 * Whether a board is drawn upside down: for a seat at its top edge, or by the viewer's wish.
 * @param {Board} board
 * @param {number | null} seat
 * @param {boolean} flipped
 */
export const isTurned = ({ farSeats = [] }, seat, flipped) =>
  (seat !== null && farSeats.includes(seat)) !== flipped;

/** @param {Board} board @param {boolean} turned @returns {Facing} */
export const facing = ({ cols, rows }, turned) => ({ x, y }) =>
  turned ? { x: cols - 1 - x, y: rows - 1 - y } : { x, y };

/** @param {Record<string, Piece>} pieces @param {Facing} at */
export const facedPieces = (pieces, at) =>
  Object.fromEntries(
    Object.entries(pieces).map((
      [id, it],
    ) => [id, { ...it, pos: at(it.pos), span: it.span?.map(at) }]),
  );

/**
 * Of two seats, the one that is drawn below the board until it is flipped. That is the viewer's,
 * unless a checkered board names no far seat, and plainly has the other's pieces at that end.
 * @param {Grid} grid
 * @param {number | null} seat The viewer's.
 */
export function nearSeat({ board: { farSeats = [], style, rows }, pieces }, seat) {
  const [first, second] = [0, 1].map((number) => {
    const own = pieces.filter((it) => it.seat === number);
    return own.reduce((sum, { pos }) => sum + pos.y, 0) / own.length;
  });
  const sided = !farSeats.length && style === "checkered" && Math.abs(first - second) > rows / 4;
  if (sided) return first > second ? 0 : 1;
  return seat ?? (farSeats.includes(0) ? 1 : 0);
}
