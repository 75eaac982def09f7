// What lies under the pieces of a board: its squares, lines, terrain and numbers.

import { svg } from "../dom.js";
import { centre, UNIT } from "./cells.js";
import { grouped } from "./choosing.js";
import { colorOr, inkOn } from "./colors.js";
import { wood, woodMargin } from "./intersections.js";
import { pictured } from "./pictures.js";

export const places = ({ cols, rows }) =>
  Array.from({ length: cols * rows }, (_, at) => ({ x: at % cols, y: Math.floor(at / cols) }));

export const numberOf = ({ firstNumber, cols }, { x, y }) =>
  firstNumber == null ? null : firstNumber + y * cols + x;

/** `lettered` draws the glyphs of tiles that have a colour, too. `at` gives a cell's place. */
export function ground(board, game, lettered, at) {
  if (board.intersections) return wood(board, at);
  const style = board.style ?? "lines";
  return [
    svg("rect", { class: "floor", width: board.cols * UNIT, height: board.rows * UNIT }),
    style === "checkered" && squares(places(board).filter(isDark).map(at), { class: "dark" }),
    board.terrain && terrain(board, game, lettered, at),
    style === "lines" && lines(board),
    numberOf(board, { x: 0, y: 0 }) !== null &&
      places(board).map((place) => number(board, place, at(place))),
    hasNamesInside(board) ? cornerNames(board, at) : edgeNames(board, at),
  ];
}

const isDark = ({ x, y }) => (x + y) % 2 === 1;

const hasNamesInside = ({ style, terrain, firstNumber }) =>
  style === "checkered" && !terrain && firstNumber == null;

const squares = (cells, attributes) =>
  svg("path", {
    ...attributes,
    d: cells.map(({ x, y }) => `M${x * UNIT} ${y * UNIT}h${UNIT}v${UNIT}h-${UNIT}z`).join(""),
  });

/** A tile with a colour is a square of it, and one with only a glyph is that glyph. */
function terrain(board, game, lettered, drawnAt) {
  const rows = board.terrain.map((row) => [...row]);
  return [...grouped(places(board), ({ x, y }) => rows[y]?.[x] ?? " ")].map(([kind, cells]) => {
    const { color, glyph = " ", picture } = board.tiles?.[kind] ?? { glyph: kind };
    const style = colorOr(color) && { fill: inkOn(color) };
    const draw = ({ x, y }) => {
      const at = { class: "tile", style, x: (x + 0.5) * UNIT, y: (y + 0.5) * UNIT };
      // A dot only fills the cell in a terminal, where a tile may have no colour.
      const telling = !style || (lettered && !".·".includes(glyph));
      const letter = glyph.trim() && telling && svg("text", at, glyph);
      const box = { x: x * UNIT, y: y * UNIT, width: UNIT, height: UNIT };
      return pictured(game, picture, box, letter);
    };
    const drawn = cells.map(drawnAt);
    return [style && squares(drawn, { fill: color }), drawn.map(draw)];
  });
}

function lines({ cols, rows }) {
  const inner = (count, draw) =>
    Array.from({ length: count - 1 }, (_, at) => draw((at + 1) * UNIT)).join("");
  const d =
    inner(cols, (x) => `M${x} 0V${rows * UNIT}`) + inner(rows, (y) => `M0 ${y}H${cols * UNIT}`);
  return svg("path", { class: "lines", d });
}

function number(board, place, drawn) {
  const size = Math.min(26, 2 + 2.2 * Math.max(board.cols, board.rows));
  const at = { x: drawn.x * UNIT + 6, y: drawn.y * UNIT + 3 + size, "font-size": size };
  return svg("text", { class: "number", ...at }, numberOf(board, place));
}

const marginOf = ({ cols, rows }) => Math.min(72, 14 + 3 * Math.max(cols, rows));

/** The drawing's left, top, width and height, with margins for the names of rows and columns. */
export function extent(board) {
  if (board.intersections) {
    const margin = woodMargin(board);
    return [-margin, -margin, board.cols * UNIT + 2 * margin, board.rows * UNIT + 2 * margin];
  }
  const [left, bottom] = [board.rowNames, board.colNames].map((it) =>
    it.length && !hasNamesInside(board) ? marginOf(board) : 0,
  );
  return [-left, 0, board.cols * UNIT + left, board.rows * UNIT + bottom];
}

function edgeNames(board, at) {
  const margin = marginOf(board);
  const name = (text, x, y) =>
    svg("text", { class: "edge", x, y, "font-size": 0.55 * margin }, text);
  const below = board.rows * UNIT + margin / 2;
  return [
    board.colNames.map((text, x) => name(text, centre(at({ x, y: 0 })).x, below)),
    board.rowNames.map((text, y) => name(text, -margin / 2, centre(at({ x: 0, y })).y)),
  ];
}

/** Names in the corners of the bottom and the left cells, which leaves the board all the room. */
function cornerNames(board, at) {
  const name = (text, drawn, kind, across, down) => {
    const shade = isDark(at(drawn)) ? "on-dark" : "on-light";
    const [x, y] = [drawn.x * UNIT + across, drawn.y * UNIT + down];
    return svg("text", { class: `corner ${kind} ${shade}`, x, y }, text);
  };
  return [
    board.colNames.map((text, x) =>
      name(text, { x: at({ x, y: 0 }).x, y: board.rows - 1 }, "of-column", 97, 87),
    ),
    board.rowNames.map((text, y) => name(text, { x: 0, y: at({ x: 0, y }).y }, "of-row", 3, 13)),
  ];
}
