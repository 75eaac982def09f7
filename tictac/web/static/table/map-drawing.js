// @ts-check
// The ground of a map: its hexes, links and places, from the bottom up.

import { svg } from "../dom.js";
import { colorOr, inkOn, seatMark } from "./colors.js";
import { labelSize } from "./map-labels.js";
import { pictured } from "./pictures.js";

/** @import { LaidLink, LaidPlace, Layout } from "./map-layout.js" */
/** @import { PlaceMap, State } from "./types.js" */

const PLAIN = "#fffdf8";
const PLAIN_HEX = "#e4dcc9";

/** @param {PlaceMap} map @param {Layout} layout @param {State} state */
export function drawMap(map, layout, state) {
  const [x, y, width, height] = layout.pictureBox;
  const places = [...layout.places.values()];
  const [hexes, others] = [true, false].map((it) =>
    places.filter(({ place }) => it === (place.shape === "hex"))
  );
  const [held, free] = [true, false].map((it) =>
    layout.links.filter(({ link }) => it === (link.seat != null))
  );
  const colors = new Map(
    [...new Set(held.map(({ link }) => link.seat))].map((it) => [it, seatMark(state, it).color]),
  );
  const { radius } = layout;
  return [
    pictured(state.gameID, map.picture, { x, y, width, height, preserveAspectRatio: "none" }),
    hexes.map((it) => hex(it, state.gameID)),
    free.map((it) => {
      const color = colorOr(it.link.color);
      return line(it, color ? "link colored" : "link", (color ? 0.3 : 0.14) * radius, color);
    }),
    held.map((it) => line(it, "casing", (layout.hexed ? 0.58 : 0.72) * radius)),
    held.map((it) =>
      line(it, "held", (layout.hexed ? 0.42 : 0.54) * radius, colors.get(it.link.seat))
    ),
    others.map((it) => place(it, state.gameID)),
  ];
}

/** @param {LaidLink} link @param {string} kind @param {number} width @param {string} [color] */
export const line = ({ from, to }, kind, width, color) =>
  svg("path", {
    class: kind,
    d: `M${from}L${to}`,
    "stroke-width": width,
    style: color && { stroke: color },
  });

/**
 * The shape of a place.
 * @param {Omit<LaidPlace, "caption">} place
 * @param {number} r
 * @param {Record<string, unknown>} attributes
 */
export function outline({ place, x, y }, r, attributes) {
  if (place.shape === "square") {
    return svg("rect", {
      x: x - r,
      y: y - r,
      width: 2 * r,
      height: 2 * r,
      rx: r / 4,
      ...attributes,
    });
  }
  if (place.shape !== "hex") return svg("circle", { cx: x, cy: y, r, ...attributes });
  const corners = [0, 1, 2, 3, 4, 5].map((at) => (at * Math.PI) / 3);
  const points = corners.map((it) => `${x + r * Math.sin(it)},${y - r * Math.cos(it)}`).join(" ");
  return svg("polygon", { points, ...attributes });
}

/**
 * Words that are made smaller until they fit a width.
 * @param {string} text
 * @param {{x: number, y: number, size: number, width: number, fill: string}} where
 */
const words = (text, { x, y, size, width, fill }) =>
  svg("text", { x, y, fill, "font-size": Math.min(size, width / (0.62 * [...text].length)) }, text);

/** @param {LaidPlace} laid @param {string} game */
function hex(laid, game) {
  const { place: { id, label, badge, color, picture }, x, y, r } = laid;
  const fill = colorOr(color, PLAIN_HEX);
  const name = label || (badge ? "" : id);
  const below = badge ? 0.5 * r : 0;
  const box = {
    x: x - 0.87 * r,
    y: y - r,
    width: 1.74 * r,
    height: 2 * r,
    class: "in-hex",
    preserveAspectRatio: "xMidYMid slice",
  };
  return [
    outline(laid, r, { class: "hex", fill, "stroke-width": 0.05 * r }),
    pictured(
      game,
      picture,
      box,
      name && words(name, { x, y: y + below, size: 0.25 * r, width: 1.3 * r, fill: inkOn(fill) }),
    ),
    badge && [
      svg("circle", { class: "token", cx: x, cy: y - 0.06 * r, r: 0.35 * r }),
      words(badge, { x, y: y - 0.05 * r, size: 0.4 * r, width: 0.56 * r, fill: inkOn(PLAIN) }),
    ],
  ];
}

/** @param {LaidPlace} laid @param {string} game */
function place(laid, game) {
  const { place: { id, badge, color, shape, picture }, x, y, r, caption } = laid;
  const fill = colorOr(color, PLAIN);
  const inside = badge || (shape === "dot" || caption ? "" : id);
  const drawn = [
    outline(laid, r, { class: shape === "dot" ? "dot" : "place", fill, "stroke-width": 0.08 * r }),
    inside && words(inside, { x, y, size: 0.95 * r, width: 1.6 * r, fill: inkOn(fill) }),
  ];
  return pictured(game, picture, { x: x - r, y: y - r, width: 2 * r, height: 2 * r }, drawn);
}

/** @param {Layout} layout The links' labels and the places' captions, which lie above all else. */
export const drawWords = ({ links, captions, font }) => [
  links.map((it) => linkLabel(it, font)),
  captions.map(({ text, x, y }) => svg("text", { class: "name", x, y, "font-size": font }, text)),
];

/** @param {LaidLink} laid @param {number} font */
function linkLabel(laid, font) {
  const { link: { label, color }, x, y } = laid;
  if (!label) return null;
  const [fill, { size, width }] = [colorOr(color, PLAIN), labelSize(label, font)];
  return [
    labelOutline(laid, font, { class: "token", style: { fill } }),
    words(label, { x, y, size, width, fill: inkOn(fill) }),
  ];
}

/**
 * The shape of a link's label, if it has one.
 * @param {LaidLink} laid
 * @param {number} font
 * @param {Record<string, unknown>} attributes
 */
export function labelOutline({ link, x, y }, font, attributes) {
  if (!link.label) return null;
  const { width, height } = labelSize(link.label, font);
  const box = { x: x - width / 2, y: y - height / 2, width, height, rx: height / 2 };
  return svg("rect", { ...box, ...attributes });
}
