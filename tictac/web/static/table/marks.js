// @ts-check
// The signs on a grid that tell what has happened: the last move, alerts, and who owns a cell.

import { svg } from "../dom.js";
import { centre, circle, placeAt, square } from "./cells.js";
import { cellOf, grouped } from "./choosing.js";
import { colorOr, paint, pieceColor } from "./colors.js";
import { covered } from "./scene.js";

/** @import { Facing } from "./facing.js" */
/** @import { Board, Grid, Mark, Piece, Pos } from "./types.js" */

const OWNED_SIDE = 32;
/** @type {Record<string, string>} */
const WORDS = { alert: "alert", owned: "owned" };

/** @param {Mark} mark */
const kindOf = (mark) => mark.kind ?? "last";

/** @param {Mark} mark */
export const markWords = (mark) => mark.label || WORDS[kindOf(mark)];

/** The pieces on each cell that has any. @param {Piece[]} pieces @returns {Map<string, Piece[]>} */
export function standing(pieces) {
  const pairs = pieces.flatMap((piece) => covered(piece).map((pos) => ({ pos, piece })));
  const cells = grouped(pairs, (/** @type {{pos: Pos}} */ { pos }) => cellOf(pos));
  return new Map(
    [...cells].map((
      [cell, all],
    ) => [cell, all.map((/** @type {{piece: Piece}} */ it) => it.piece)]),
  );
}

/**
 * A game's marks. If none is of the last move, the cells that differ from `before` are added:
 * those whose pieces have changed, or else those whose terrain has.
 * @param {Mark[]} marks
 * @param {{board: Board, pieces: Piece[]}} grid
 * @param {Grid | undefined} before
 * @returns {Mark[]}
 */
export function withLastMove(marks, { board, pieces }, before) {
  if (!before || marks.some((it) => kindOf(it) === "last")) return marks;
  const [now, then] = [standing(pieces), standing(before.pieces)];
  // Ids are left out, because some games number their pieces anew in each state. A stone only
  // comes or goes: marking it as dead is no move on the board.
  const look = (/** @type {Piece[]} */ all = []) =>
    JSON.stringify(
      all.map((it) => [!board.intersections && it.glyph, it.seat, it.color, it.picture, it.count]),
    );
  const moved = [...new Set([...now.keys(), ...then.keys()])]
    .filter((cell) => look(now.get(cell)) !== look(then.get(cell)))
    .map(placeAt);
  const changed = moved.length ? moved : changedTerrain(board, before.board);
  return [...marks, ...changed.map((pos) => ({ pos }))];
}

/** @param {Board} board @param {Board} before */
function changedTerrain(board, before) {
  const [now, then] = [board, before].map(({ terrain = [] }) => [...terrain].map((it) => [...it]));
  return now.flatMap((row, y) =>
    row.flatMap((tile, x) => (tile === (then[y]?.[x] ?? tile) ? [] : [{ x, y }]))
  );
}

/**
 * The drawings of marks: those that go `under` the pieces, and those that go `over` them.
 * @param {Mark[]} marks
 * @param {Board} board
 * @param {Map<string | null, Piece[]>} crowds The pieces on each cell.
 * @param {Facing} at
 */
export function drawMarks(marks, board, crowds, at) {
  const [under, over] = /** @type {SVGElement[][]} */ ([[], []]);
  for (const mark of marks) {
    const [kind, pos] = [kindOf(mark), at(mark.pos)];
    const piece = crowds.get(cellOf(mark.pos))?.at(-1);
    const style = colorOr(mark.color) && { "--mark": mark.color };
    if (kind === "alert") under.push(circle(pos, "alert", 40, style));
    else if (kind === "owned") over.push(owned(pos, style));
    else if (kind !== "last") continue;
    else if (!board.intersections) under.push(square(pos, "recent"));
    else if (piece) over.push(circle(pos, "recent-stone", 25, paint(pieceColor(piece))));
  }
  return { under, over };
}

/** @param {Pos} pos @param {object | undefined} style */
function owned(pos, style) {
  const { x, y } = centre(pos);
  const [half, side] = [OWNED_SIDE / 2, OWNED_SIDE];
  return svg("rect", {
    class: "owned",
    x: x - half,
    y: y - half,
    width: side,
    height: side,
    rx: 4,
    style,
  });
}
