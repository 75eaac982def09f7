// @ts-check
// The faces of the standard deck and of dice, drawn with no pictures.

import { svg } from "../dom.js";

/** Each suit in a box from -10 to 10. @type {Record<string, string>} */
const SUITS = {
  H: "M0 9.5C-3 5-9.5 1-9.5-4A4.9 4.9 0 0 1 0-5.5 4.9 4.9 0 0 1 9.5-4C9.5 1 3 5 0 9.5z",
  D: "M0-10Q3.5-4.5 8 0 3.5 4.5 0 10-3.5 4.5-8 0-3.5-4.5 0-10z",
  S: "M0-10C3-5.5 9-2.5 9 2A4.2 4.2 0 0 1 1 4Q1.3 8 3.8 10H-3.8Q-1.3 8-1 4A4.2 4.2 0 0 1-9 2C-9-2.5-3-5.5 0-10z",
  C: "M-2.6-1.5A4.6 4.6 0 1 1 2.6-1.5 4.6 4.6 0 1 1 1 4Q1.3 8 3.8 10H-3.8Q-1.3 8-1 4A4.6 4.6 0 1 1-2.6-1.5z",
};
/** The emblem above a court card's suit. @type {Record<string, string>} */
const COURTS = {
  K: "M-10 7-12-5l6.5 5L0-9l5.5 9L12-5 10 7z",
  Q: "M-9 7-12-3l5.5 4-.5-8 4.5 7L0-9l2.5 9L7-7l-.5 8L12-3 9 7z",
  J: "M-9-8Q-4-7 0-10 4-7 9-8V0Q9 6 0 10-9 6-9 0z",
};
/** The heights of a number card's pips, from -1 to 1: in each side column, and between those. */
const PIPS = [
  [[], [-1, 1]],
  [[], [-1, 0, 1]],
  [[-1, 1], []],
  [[-1, 1], [0]],
  [[-1, 0, 1], []],
  [[-1, 0, 1], [-0.5]],
  [[-1, 0, 1], [-0.5, 0.5]],
  [[-1, -0.33, 0.33, 1], [0]],
  [[-1, -0.33, 0.33, 1], [-0.67, 0.67]],
];
/** Which of a die's nine positions have a pip, in reading order. */
const DIE_PIPS = [
  "",
  "4",
  "26",
  "246",
  "0268",
  "02468",
  "023568",
  "0234568",
  "01235678",
  "012345678",
];

/** @param {string} [face] */
export const isDie = (face = "") => /^die-?\d+$/.test(face);

/** @param {string} [face] The drawing of a face, or undefined if it is none that we know. */
export function drawFace(face = "") {
  if (isDie(face)) return die(Number(face.slice(3)));
  const [, rank, suit] = /^([2-9AJQK]|10)([SHDC])$/.exec(face) ?? [];
  return rank && playingCard(rank, suit);
}

/** @param {string} rank @param {string} suit */
function playingCard(rank, suit) {
  /** @param {number} x @param {number} y @param {number} scale */
  const pip = (x, y, scale) =>
    svg("path", { d: SUITS[suit], transform: `translate(${x} ${y}) scale(${scale})` });
  const narrow = rank === "10" && { textLength: 15, lengthAdjust: "spacingAndGlyphs" };
  const index = [
    svg("text", { x: 10, y: 11, "font-size": 16, ...narrow }, rank),
    pip(10, 26, 0.58),
  ];
  /** @type {unknown[]} */
  let middle = [pip(34, 48, 1.6)];
  if (rank in COURTS) {
    middle = [
      svg("rect", { class: "court", x: 20, y: 20, width: 34, height: 58, rx: 3 }),
      svg("path", { class: "crown", d: COURTS[rank], transform: "translate(37 37)" }),
      pip(37, 60, 1.1),
    ];
  } else if (rank !== "A") {
    const [sides, between] = PIPS[Number(rank) - 2];
    middle = [
      sides.map((y) => [pip(26, 47 + 25 * y, 0.6), pip(48, 47 + 25 * y, 0.6)]),
      between.map((y) => pip(37, 47 + 25 * y, 0.6)),
    ];
  }
  return svg("g", { fill: "HD".includes(suit) ? "#c81e1e" : "#18181b" }, index, middle);
}

/** @param {number} value */
function die(value) {
  const pips = [...(DIE_PIPS[value] ?? "")].map(Number);
  /** @param {number} at */
  const pip = (at) =>
    svg("circle", { cx: 15 + 15 * (at % 3), cy: 15 + 15 * Math.floor(at / 3), r: 5.5 });
  const size = Math.min(34, 80 / String(value).length);
  return svg(
    "g",
    { fill: "#18181b" },
    pips.length ? pips.map(pip) : svg("text", { x: 30, y: 31, "font-size": size }, value),
  );
}
