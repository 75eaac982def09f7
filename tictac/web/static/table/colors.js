// The colours of seats and pieces. A game's own count only if they are #rrggbb.

import { figuresOf } from "./scene.js";

export const SEAT_COLORS = [
  "#2f6fe4",
  "#d43551",
  "#178548",
  "#8b4fe0",
  "#c2570c",
  "#0e8080",
  "#c0368c",
];
const STONE_COLORS = ["#1c1c1e", "#f6f5f0"];
const NEUTRAL = "#78716c";
/** The shapes of markers that are drawn without their glyph. */
export const SHAPED = ["house", "tower", "pawn"];

export const colorOr = (color, otherwise) => (/^#[0-9a-f]{6}$/i.test(color) ? color : otherwise);

const seatColor = (seat) => (seat == null ? NEUTRAL : SEAT_COLORS[seat % SEAT_COLORS.length]);

export const pieceColor = (piece) => colorOr(piece.color, seatColor(piece.seat));

/** How a seat's pieces look: their colour, and their glyph if they all have the same. */
export function seatMark(state, seat) {
  const all = figuresOf(state);
  const own = all.filter((piece) => piece.seat === seat);
  const team = state.teams?.find(({ seats }) => seats.includes(seat));
  if (!state.board && !state.boards && colorOr(team?.color))
    return { color: team.color, glyph: "" };
  // A player of stones has a colour before the first of them is on the board.
  if (state.board?.intersections && all.every((it) => it.color && it.shape === "disc"))
    return { color: colorOr(own[0]?.color, STONE_COLORS[seat] ?? NEUTRAL), glyph: "" };
  const alike =
    own.length > 0 &&
    own.every((it) => it.glyph === own[0].glyph && !it.span && !SHAPED.includes(it.shape));
  // Where a game colours its seats, ours for a seat with no piece in sight could be another's.
  const colored = all.some((it) => it.color && it.seat != null);
  return {
    color: pieceColor(own[0] ?? (colored ? {} : { seat })),
    glyph: alike ? own[0].glyph : "",
  };
}

const channels = (color) => [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16) / 255);

/** From 0 for black to 1 for white. */
export function brightness(color) {
  const [red, green, blue] = channels(color);
  return 0.299 * red + 0.587 * green + 0.114 * blue;
}

/** Black or white, whichever has more contrast with a colour, as WCAG reckons it. */
export function inkOn(color) {
  const [red, green, blue] = channels(color).map((it) => ((it + 0.055) / 1.055) ** 2.4);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.183 ? "#000000" : "#ffffff";
}

/** The style properties of something in a colour, with an ink that can be read on it. */
export const paint = (color) => ({ "--color": color, "--on-color": inkOn(color) });
