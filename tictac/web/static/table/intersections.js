// @ts-check
// A wooden board whose pieces are stones on the crossings of its lines, as in go.

import { svg } from "../dom.js";
import { centre, UNIT } from "./cells.js";

/** @import { Facing } from "./facing.js" */
/** @import { Board } from "./types.js" */

const STONE_RADIUS = 48;
const GRAIN_LINES = 60;

/** The room for the names on each side. @param {Board} board */
export const woodMargin = ({ cols, rows, colNames, rowNames }) =>
  colNames.length || rowNames.length ? 22 + 1.9 * Math.max(cols, rows) : 10;

/** @param {Board} board @param {Facing} at */
export function wood(board, at) {
  const { cols, rows, stars = [] } = board;
  const margin = woodMargin(board);
  const [width, height] = [cols * UNIT + 2 * margin, rows * UNIT + 2 * margin];
  const [first, last] = [centre({ x: 0, y: 0 }), centre({ x: cols - 1, y: rows - 1 })];
  const d = [
    ...Array.from({ length: cols }, (_, x) => `M${first.x + x * UNIT} ${first.y}V${last.y}`),
    ...Array.from({ length: rows }, (_, y) => `M${first.x} ${first.y + y * UNIT}H${last.x}`),
  ].join("");
  const rim = `M${first.x} ${first.y}H${last.x}V${last.y}H${first.x}z`;
  const star = (/** @type {{x: number, y: number}} */ { x, y }) =>
    svg("circle", { class: "star", cx: x, cy: y, r: 5 + cols / 3 });
  return [
    svg(
      "g",
      { transform: `translate(${-margin} ${-margin})` },
      svg("rect", { class: "floor", width, height }),
      grain(width, height),
    ),
    svg("path", { class: "lines", d }),
    svg("path", { class: "lines rim", d: rim }),
    stars.map(at).map(centre).map(star),
    names(board, at, margin),
  ];
}

/** Faint, slightly bent stripes. They are the same at every drawing.
 * @param {number} width @param {number} height */
const grain = (width, height) =>
  Array.from({ length: GRAIN_LINES }, (_, line) => {
    const x = width * ((line + Math.sin(line * line)) / GRAIN_LINES);
    const bend = (width / 70) * Math.sin(line / 5);
    return svg("path", {
      class: "grain",
      d: `M${x} 0q${bend} ${height / 4} 0 ${height / 2}t${bend / 2} ${height / 2}`,
      "stroke-width": (width / 400) * (1.4 + Math.sin(line * 2.4)),
    });
  });

/** @param {Board} board @param {Facing} at @param {number} margin */
function names({ cols, rows, colNames, rowNames }, at, margin) {
  const out = 0.42 * margin;
  /** @param {string} text @param {number} x @param {number} y */
  const name = (text, x, y) =>
    svg("text", { class: "edge", x, y, "font-size": 0.68 * margin }, text);
  return [
    colNames.map((text, x) =>
      [-out, rows * UNIT + out].map((y) => name(text, centre(at({ x, y: 0 })).x, y))
    ),
    rowNames.map((text, y) =>
      [-out, cols * UNIT + out].map((x) => name(text, x, centre(at({ x: 0, y })).y))
    ),
  ];
}

/** The light and shade that make a disc of any colour look round. @param {string} id */
export function stoneShine(id) {
  const stops = [[0, "#fff", 0.42], [0.38, "#fff", 0.08], [0.62, "#000", 0.03], [1, "#000", 0.3]];
  return svg(
    "radialGradient",
    { id, cx: 0.36, cy: 0.3, r: 0.78 },
    stops.map(([offset, color, opacity]) =>
      svg("stop", { offset, "stop-color": color, "stop-opacity": opacity })
    ),
  );
}

export const stone = () => [
  svg("circle", { class: "stone-shadow", cx: 3, cy: 5, r: STONE_RADIUS }),
  svg("circle", { class: "stone-body", r: STONE_RADIUS }),
  svg("circle", { class: "stone-shine", r: STONE_RADIUS }),
];
