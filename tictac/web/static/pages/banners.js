// @ts-check
// The pictures of chess and go at the top of the lobby. The left of each is free for a title.

import { svg } from "../dom.js";

const [WIDTH, HEIGHT] = [640, 96];

/** Each piece stands on y = 0, with its middle at x = 0, on the same foot. */
const FOOT = "M-17 0v-4q0-4 4-5h26q4 1 4 5v4z";
const PIECES = {
  pawn: "M-11-9q7-8 7-21h-5v-4h5a8.5 8.5 0 1 1 8 0h5v4h-5q0 13 7 21z",
  rook: "M-12-9q4-10 4-30l-5-4v-12h6v5h4v-5h6v5h4v-5h6v12l-5 4q0 20 4 30z",
  knight: "M-12-9q0-9 6-15t5-13q-4 4-9 4l-5 4q-5 0-6-6l9-15q3-4 7-5l2-7 5 6q18 5 15 30l-3 17z",
  bishop: "M-11-9q7-8 7-23h-6v-4h4q-11-10 4-23a3.5 3.5 0 1 1 4 0l3 3-6 9 2 2 7-8q5 10-2 17" +
    "h4v4h-6q0 15 7 23z",
  queen: "M-12-9q7-12 7-31h-6v-4h5l-9-19 8 6 1-10 5 8-1-8a3 3 0 1 1 4 0l-1 8 5-8 1 10 8-6-9 19" +
    "h5v4h-6q0 19 7 31z",
  king: "M-12-9q7-12 7-32h-6v-4h5l-6-14q3-4 10-5v-4h-4v-4h4v-4h4v4h4v4h-4v4q7 1 10 5l-6 14" +
    "h5v4h-6q0 20 7 32z",
};

/** Columns end at the right edge. `x` is a black stone, and `o` a white one. */
const STONES = ["....o.ox..", ".x..oxx.x.", "..o.oox...", "x....xo.o."];

function chess() {
  const [side, floor] = [42, 84];
  const squares = Array.from({ length: Math.ceil(WIDTH / side) }, (_, at) =>
    svg("rect", {
      class: at % 2 ? "dark" : "light",
      x: WIDTH - side * (at + 1),
      y: floor,
      width: side,
      height: HEIGHT - floor,
    }));
  const { pawn, rook, knight, bishop, queen, king } = PIECES;
  const pieces = [rook, knight, king, queen, bishop, pawn].map((shape, at) =>
    svg("path", {
      class: at < 3 ? "black" : "white",
      d: FOOT + shape,
      transform: `translate(${WIDTH - side * (at + 0.5)} ${floor})`,
    })
  );
  return [squares, pieces];
}

function go() {
  const side = HEIGHT / STONES.length;
  const left = WIDTH - side * STONES[0].length;
  const middle = (/** @type {number} */ index) => side * (index + 0.5);
  const lines = [
    ...STONES.map((_, y) => `M${left + middle(-1)} ${middle(y)}H${WIDTH}`),
    ...[...STONES[0], ""].map((_, x) => `M${left + middle(x - 1)} 0V${HEIGHT}`),
  ];
  const stones = STONES.map((row, y) =>
    [...row].map((it, x) =>
      it !== "." && svg("circle", {
        class: it === "x" ? "black" : "white",
        cx: left + middle(x),
        cy: middle(y),
        r: side * 0.47,
      })
    )
  );
  return [svg("path", { class: "lines", d: lines.join("") }), stones];
}

const BANNERS = new Map([["chess", chess], ["go", go]]);

/** A game's own picture, if it has one. @param {string} name */
export function banner(name) {
  const draw = BANNERS.get(name);
  const frame = { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "xMaxYMax slice" };
  return draw &&
    svg("svg", { ...frame, class: `emblem of-${name}`, "aria-hidden": "true" }, draw());
}
