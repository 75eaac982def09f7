// What never changes on a board: its squares, lines, terrain and numbers.

import { svg } from "../dom.js";
import { grouped } from "./choosing.js";
import { colorOr } from "./colors.js";

/** The side of a cell, in the drawing's units. */
export const UNIT = 100;

export const places = ({ cols, rows }) =>
  Array.from({ length: cols * rows }, (_, at) => ({ x: at % cols, y: Math.floor(at / cols) }));

export const numberOf = ({ firstNumber, cols }, { x, y }) =>
  firstNumber == null ? null : firstNumber + y * cols + x;

export function ground(board) {
  const style = board.style ?? "lines";
  return [
    svg("rect", { class: "floor", width: board.cols * UNIT, height: board.rows * UNIT }),
    style === "checkered" &&
      squares(
        places(board).filter(({ x, y }) => (x + y) % 2),
        { class: "dark" },
      ),
    board.terrain && terrain(board),
    style === "lines" && lines(board),
    numberOf(board, { x: 0, y: 0 }) !== null && places(board).map((place) => number(board, place)),
    edgeNames(board),
  ];
}

const squares = (cells, attributes) =>
  svg("path", {
    ...attributes,
    d: cells.map(({ x, y }) => `M${x * UNIT} ${y * UNIT}h${UNIT}v${UNIT}h-${UNIT}z`).join(""),
  });

/** A tile with a colour is a square of it, and one with only a glyph is that glyph. */
function terrain(board) {
  const rows = board.terrain.map((row) => [...row]);
  return [...grouped(places(board), ({ x, y }) => rows[y]?.[x] ?? " ")].map(([kind, cells]) => {
    const { color, glyph = " " } = board.tiles?.[kind] ?? { glyph: kind };
    if (colorOr(color)) return squares(cells, { fill: color });
    const letter = ({ x, y }) =>
      svg("text", { class: "tile", x: (x + 0.5) * UNIT, y: (y + 0.5) * UNIT }, glyph);
    return glyph.trim() && cells.map(letter);
  });
}

function lines({ cols, rows }) {
  const inner = (count, draw) =>
    Array.from({ length: count - 1 }, (_, at) => draw((at + 1) * UNIT)).join("");
  const d =
    inner(cols, (x) => `M${x} 0V${rows * UNIT}`) + inner(rows, (y) => `M0 ${y}H${cols * UNIT}`);
  return svg("path", { class: "lines", d });
}

function number(board, place) {
  const size = Math.min(26, 2 + 2.2 * Math.max(board.cols, board.rows));
  const at = { x: place.x * UNIT + 6, y: place.y * UNIT + 3 + size, "font-size": size };
  return svg("text", { class: "number", ...at }, numberOf(board, place));
}

const marginOf = ({ cols, rows }) => Math.min(72, 14 + 3 * Math.max(cols, rows));

/** The drawing's left, top, width and height, with margins for the names of rows and columns. */
export function extent(board) {
  const [left, bottom] = [board.rowNames, board.colNames].map((it) =>
    it.length ? marginOf(board) : 0,
  );
  return [-left, 0, board.cols * UNIT + left, board.rows * UNIT + bottom];
}

function edgeNames(board) {
  const margin = marginOf(board);
  const name = (text, x, y) =>
    svg("text", { class: "edge", x, y, "font-size": 0.55 * margin }, text);
  return [
    board.colNames.map((text, x) => name(text, (x + 0.5) * UNIT, board.rows * UNIT + margin / 2)),
    board.rowNames.map((text, y) => name(text, -margin / 2, (y + 0.5) * UNIT)),
  ];
}
