// @ts-check
// What lies on the table. A "spot" is a string that names one thing there that can be clicked.

/** @import { Action, Board, Card, Figure, Grid, Piece, PlaceMap, Pos } from "./types.js" */
/** @import { State, Zone } from "./types.js" */

/** @param {string} id */
export const cardSpot = (id) => `card ${id}`;

/** @param {string} board @param {Pos} pos */
export const cellSpot = (board, { x, y }) => `cell ${x},${y} ${board}`;

/** @param {string} board @param {string} id The id of a place, a link or a marker. */
export const mapSpot = (board, id) => `map ${id} ${board}`;

/** @param {Piece} piece */
export const covered = (piece) => [piece.pos, ...(piece.span ?? [])];

/** @param {Zone} zone The cards of a zone that can be seen. */
export const cardsInSight = (
  { cards = [], layout },
) => (layout === "pile" ? cards.slice(-1) : cards);

/** @param {Card} card */
export const cardName = ({ label, text, picture, count }) =>
  ([label, text].filter(Boolean).join(", ") || picture || "Face-down card") +
  (count == null ? "" : ` × ${count}`);

/**
 * The boards to draw, with every list present. The view's own `board` is a grid with no name.
 * @param {State} state
 * @returns {(Grid | PlaceMap)[]}
 */
export function boardsOf({ board, currentBoard, boards = [] }) {
  const replaced = boards.some((it) => it.kind === "map" && it.replacesBoard);
  /** @type {Grid[]} */
  const own = board && !replaced
    ? [{ kind: "grid", name: "", board, pieces: Object.values(currentBoard) }]
    : [];
  return [...own, ...boards].map((it) =>
    it.kind === "map"
      ? { ...it, links: it.links ?? [], markers: it.markers ?? [] }
      : { ...it, board: withNames(it.board), pieces: it.pieces ?? [] }
  );
}

/** @param {Board} board A game in Python may give its names as one string. */
const withNames = (board) => ({
  ...board,
  colNames: [...(board.colNames ?? [])],
  rowNames: [...(board.rowNames ?? [])],
});

/** @param {State} state @returns {Figure[]} The pieces and markers of every board. */
export const figuresOf = (state) =>
  boardsOf(state).flatMap((
    it,
  ) => /** @type {Figure[]} */ (it.kind === "map" ? it.markers : it.pieces));

/**
 * The spot on a map that plays a move: its place or link, or else the marker that it plays.
 * @param {PlaceMap} map
 * @param {Action} action
 */
export function spotOnMap(map, { place, piece, board }) {
  if (board && board !== map.name) return undefined;
  const id = place || piece;
  const among = place ? [...map.places, ...map.links] : map.markers;
  return id && among.some((it) => it.id === id) ? mapSpot(map.name, id) : undefined;
}

/**
 * Everything on the table that a Pick can name, by that name: what people call it, and its spots.
 * @param {State} state
 * @param {string} boardName The board that the Pick names, if any.
 */
export function pickable(state, boardName) {
  /** @type {Map<string, {name: string, spots: string[]}>} */
  const found = new Map();
  /** @param {string | undefined} id @param {string | undefined} name @param {string[]} spots */
  const add = (id, name, spots) => {
    if (id && !found.has(id)) found.set(id, { name: name || id, spots });
  };
  for (const card of boardName ? [] : state.zones.flatMap(cardsInSight)) {
    add(card.id, card.label || cardName(card), [cardSpot(card.id ?? "")]);
  }
  for (const it of boardsOf(state).filter(({ name }) => !boardName || name === boardName)) {
    if (it.kind === "map") {
      for (const { id, label } of it.markers) add(id, label, [mapSpot(it.name, id)]);
      for (const { id, label } of it.places) {
        add(id, label && `${label} (${id})`, [mapSpot(it.name, id)]);
      }
      const names = new Map(it.places.map(({ id, label }) => [id, label || id]));
      for (const { id = "", a, b, label } of it.links) {
        const ends = `${names.get(a) ?? a}–${names.get(b) ?? b}`;
        add(id, label ? `${ends} (${label})` : ends, [mapSpot(it.name, id)]);
      }
      continue;
    }
    for (const piece of it.pieces) {
      add(piece.id, piece.label, covered(piece).map((pos) => cellSpot(it.name, pos)));
    }
    for (let at = 0; it.name === boardName && at < it.board.cols * it.board.rows; at += 1) {
      const pos = { x: at % it.board.cols, y: Math.floor(at / it.board.cols) };
      add(typedName(it.board, pos), "", [cellSpot(it.name, pos)]);
    }
  }
  return found;
}

/** @param {Board} board @param {Pos} pos What a move calls a cell, as `Board.cell_name` does. */
function typedName({ firstNumber, cols, colNames, rowNames }, { x, y }) {
  if (firstNumber != null) return String(firstNumber + y * cols + x);
  return colNames.length && rowNames.length ? colNames[x] + rowNames[y] : `${x},${y}`;
}
