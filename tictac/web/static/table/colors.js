// The colours of seats and pieces. A game's own count only if they are #rrggbb.

export const SEAT_COLORS = [
  "#2f6fe4",
  "#d93a56",
  "#178548",
  "#8b4fe0",
  "#c2570c",
  "#0e8080",
  "#c0368c",
];
const NEUTRAL = "#78716c";

export const colorOr = (color, otherwise) => (/^#[0-9a-f]{6}$/i.test(color) ? color : otherwise);

const seatColor = (seat) => (seat == null ? NEUTRAL : SEAT_COLORS[seat % SEAT_COLORS.length]);

export const pieceColor = (piece) => colorOr(piece.color, seatColor(piece.seat));

/** How a seat's pieces look: their colour, and their glyph if they all have the same. */
export function seatMark(state, seat) {
  const own = Object.values(state.currentBoard).filter((piece) => piece.seat === seat);
  const alike = own.length > 0 && own.every((piece) => piece.glyph === own[0].glyph);
  // Where a game colours its seats, ours for a seat with no piece in sight could be another's.
  const colored = Object.values(state.currentBoard).some((it) => it.color && it.seat != null);
  return {
    color: pieceColor(own[0] ?? (colored ? {} : { seat })),
    glyph: alike ? own[0].glyph : "",
  };
}

/** From 0 for black to 1 for white. */
export function brightness(color) {
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16) / 255);
  return 0.299 * red + 0.587 * green + 0.114 * blue;
}

/** The style properties of something in a colour, with an ink that can be read on it. */
export const paint = (color) => ({
  "--color": color,
  "--on-color": brightness(color) > 0.56 ? "#1c1917" : "#ffffff",
});
