// A picture for a game's card, made from its name and pacing, so that every game has one.

import { svg } from "../dom.js";

const COLS = 15;
const ROWS = 4;
const SIDE = 24;

export function emblem(game) {
  let seed = [...game.gameID].reduce((sum, it) => (sum * 31 + it.codePointAt(0)) % 65521, 7);
  const hue = seed % 360;
  const roll = () => (seed = (seed * 75 + 74) % 65537) / 65537;
  const motif = game.gameID === "tictactoe" ? marks : (MOTIFS[game.pacing] ?? MOTIFS.turns);
  const cells = Array.from({ length: COLS * ROWS }, (_, at) => {
    const [x, y] = [at % COLS, Math.floor(at / COLS)];
    const transform = `translate(${x * SIDE} ${y * SIDE})`;
    return svg("g", { transform }, motif(roll(), x + y));
  });
  const frame = {
    viewBox: `0 0 ${COLS * SIDE} ${ROWS * SIDE}`,
    preserveAspectRatio: "xMidYMid slice",
  };
  return svg(
    "svg",
    { ...frame, class: "emblem", "aria-hidden": "true", style: { "--hue": hue } },
    cells,
  );
}

const square = (kind) => svg("rect", { class: kind, width: SIDE, height: SIDE });
const disc = (kind, r) => svg("circle", { class: kind, cx: SIDE / 2, cy: SIDE / 2, r });

const marks = (luck) => [
  square("ruled"),
  luck < 0.18 && svg("path", { class: "drawn", d: "M7 7l10 10m0-10L7 17" }),
  luck > 0.82 && disc("drawn gilt", 5.5),
];

const MOTIFS = {
  turns: (luck) => disc(luck < 0.14 ? "plain" : luck > 0.86 ? "gilt" : "shaded", 8.5),
  rounds: (luck, diagonal) => [
    diagonal % 2 === 1 && square("shaded"),
    luck < 0.1 && disc("plain", 7),
    luck > 0.95 && disc("gilt", 7),
  ],
  free: (luck) => [
    luck < 0.4 && square("shaded"),
    luck > 0.88 && disc("gilt", 5),
    luck > 0.4 && luck < 0.44 && disc("plain", 7),
  ],
};
