// @ts-check
// What is on one card: its back, a standard face, a picture, or its words.

import { svg } from "../dom.js";
import { brightness, colorOr, inkOn } from "./colors.js";
import { drawFace, isDie } from "./faces.js";
import { pictured } from "./pictures.js";

/** @import { Card } from "./types.js" */
/** @typedef {{wide: boolean, label: number, small: number, corners: boolean}} Look */

const PAPER = "#fffdf8";
const DARK_PAPER = "#2b2d33";
/** The width and the height of each shape of card, in the drawing's units. */
const SIZES = { tall: [60, 84], wide: [100, 64], die: [60, 60] };
/** About how wide a bold letter is, as a share of its size. */
const LETTER = 0.64;
/** One card's long words make those of the others no smaller than this. */
const LEAST_SHARED_SIZE = 10;

/** @param {Card} card */
export const isFaceDown = ({ label, text, picture, face, fill }) =>
  !(label || text || picture || face || fill);

/** @param {string} label Whether a label is words, rather than a rank, a number or a symbol. */
const isWords = (label) => [...label].length > 3 || /\p{L}{3}/u.test(label);

/** @param {Card} card Whether the card can still be told when only its left edge shows. */
export const mayOverlap = ({ face, text, picture, label = "" }) =>
  face ? !isDie(face) : !text && !picture && !isWords(label);

/**
 * What the cards of a zone have in common, so that short words are no larger than long ones.
 * @param {Card[]} cards
 * @param {boolean} wide Whether they lie on their sides, which leaves more room for a word.
 * @returns {Look}
 */
export function lookOf(cards, wide) {
  const written = cards.filter((it) => !it.face);
  const wordy = written.some(({ label = "" }) => isWords(label));
  const corners = !wide && cards.every(mayOverlap);
  const largest = { wide, label: wordy ? 15 : 26, small: wordy ? 11 : 12.5, corners };
  const blocks = written.map((it) => textBlocks(it, largest));
  /** @param {"label" | "small"} kind */
  const shared = (kind) =>
    Math.max(
      LEAST_SHARED_SIZE,
      blocks.reduce((least, it) => Math.min(least, it[kind].size), largest[kind]),
    );
  const label = shared("label");
  return { wide, label, small: Math.min(shared("small"), 0.9 * label), corners };
}

/** @param {Card} card @param {string} game @param {Look} look */
export function drawCard(card, game, look) {
  const shape = isDie(card.face) ? "die" : look.wide ? "wide" : "tall";
  const [width, height] = SIZES[shape];
  const pale = brightness(colorOr(card.color, "#000000")) > 0.7;
  const paper = colorOr(card.fill, pale ? DARK_PAPER : PAPER);
  const ink = colorOr(card.color, inkOn(paper));
  const plain = isFaceDown(card)
    ? back(width, height)
    : drawFace(card.face) || words(card, look);
  const box = { width, height, preserveAspectRatio: "xMidYMid slice" };
  return svg(
    "svg",
    {
      viewBox: `0 0 ${width} ${height}`,
      "aria-hidden": "true",
      class: shape,
      fill: ink,
      style: { background: paper },
    },
    pictured(game, card.picture, box, plain),
    card.count != null && tally(card.count, width),
  );
}

/** @param {number} count @param {number} right */
function tally(count, right) {
  const text = `×${count}`;
  const width = 6 + 9 * text.length;
  return svg(
    "g",
    { class: "copies" },
    svg("rect", { x: right - width - 2, y: 2, width, height: 18, rx: 9 }),
    svg("text", { x: right - width / 2 - 2, y: 11, "font-size": 13 }, text),
  );
}

/** @param {number} width @param {number} height */
const back = (width, height) =>
  svg(
    "g",
    { class: "back" },
    svg("rect", { x: 4, y: 4, width: width - 8, height: height - 8, rx: 3 }),
    svg("path", { d: `M${width / 2} ${height / 2 - 14}l10 14-10 14-10-14z` }),
  );

/** @param {Card} card @param {Look} look */
function textBlocks({ label = "", text = "", count }, look) {
  const [width, height] = SIZES[look.wide ? "wide" : "tall"];
  const above = count == null ? 0 : 14;
  const room = height - 12 - above;
  const small = fitted(text, width - 8, label ? room * 0.55 : room, look.small);
  const large = fitted(label, width - 8, room - small.height, look.label);
  return { label: large, small, width, top: (height + above - large.height - small.height) / 2 };
}

/** @param {Card} card @param {Look} look */
function words(card, look) {
  const { label: large, small, width, top } = textBlocks(card, look);
  /** @param {ReturnType<typeof fitted>} block @param {number} from @param {string} kind */
  const draw = ({ lines, size }, from, kind) =>
    lines.map((line, at) =>
      svg("text", {
        class: kind,
        x: width / 2,
        y: from + 1.2 * size * (at + 0.5),
        "font-size": size,
      }, line)
    );
  return [
    look.corners && card.count == null &&
    svg("text", { class: "corner", x: 5, y: 11, "font-size": 11 }, card.label),
    draw(large, top, "label"),
    draw(small, top + large.height, "small"),
  ];
}

/**
 * A text broken into lines, at the largest size at which it fits a box.
 * @param {string} text
 * @param {number} width
 * @param {number} height
 * @param {number} largest
 */
function fitted(text, width, height, largest) {
  for (let size = largest;; size *= 0.94) {
    const most = width / (LETTER * size);
    /** @type {string[]} */
    const lines = [];
    for (const word of text.split(" ").filter(Boolean)) {
      const joined = `${lines.at(-1)} ${word}`;
      if (lines.length && [...joined].length <= most) lines[lines.length - 1] = joined;
      else lines.push(word);
    }
    const needed = 1.2 * size * lines.length;
    const fits = needed <= height && lines.every((it) => [...it].length <= most);
    if (fits || size < 3) return { lines, size, height: needed };
  }
}
