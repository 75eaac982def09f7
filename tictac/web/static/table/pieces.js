// The pieces on a board. Each keeps its element, and so slides when it moves.

import { redraw, setStyle, svg } from "../dom.js";
import { cellOf, grouped, pieces } from "./choosing.js";
import { brightness, paint, pieceColor } from "./colors.js";
import { UNIT } from "./ground.js";

const STROKES = {
  X: "M-24-24L24 24M24-24L-24 24",
  O: "M0-27a27 27 0 1 0 0 54a27 27 0 1 0 0-54z",
};

/** A hollow chessman takes the colour of its square, so a light one is drawn solid. */
const solid = (glyph) => glyph.replace(/[♔-♙]/, (it) => String.fromCharCode(it.charCodeAt(0) + 6));

/** Keeps phones from drawing a pawn as an emoji, which would ignore its colour. */
const asText = (glyph) => glyph.replace("♟", "♟\ufe0e");

export class Pieces {
  element = svg("g", { class: "pieces", "aria-hidden": "true" });
  #shown = new Map();

  show(state) {
    for (const [id, element] of this.#shown) {
      if (Object.hasOwn(state.currentBoard, id)) continue;
      element.remove();
      this.#shown.delete(id);
    }
    const own = pieces(state).filter((piece) => piece.seat === state.seat);
    for (const crowd of grouped(pieces(state), (piece) => cellOf(piece.pos)).values()) {
      crowd.forEach((piece, at) => {
        const element = this.#elementOf(piece);
        // On a map, one's own piece is hard to find without a ring around it.
        const ringed = Boolean(state.board.terrain) && own.length === 1 && own[0] === piece;
        setStyle(element, {
          ...paint(pieceColor(piece)),
          transform: placing(piece.pos, at, crowd.length),
        });
        redraw(element, [{ ...piece, pos: null }, ringed], () => figure(piece, ringed));
      });
    }
  }

  #elementOf({ id }) {
    if (!this.#shown.has(id)) {
      this.#shown.set(id, this.element.appendChild(svg("g", { class: "piece", "data-piece": id })));
    }
    return this.#shown.get(id);
  }
}

/** Pieces that share a cell stand in a circle, smaller, so that none hides another. */
function placing({ x, y }, at, crowd) {
  const angle = (2 * Math.PI * at) / crowd - 0.75 * Math.PI;
  const [reach, scale] =
    crowd === 1 ? [0, 1] : crowd === 2 ? [0.22, 0.66] : [0.29, crowd < 5 ? 0.52 : 0.44];
  const [left, top] = [x + 0.5 + reach * Math.cos(angle), y + 0.5 + reach * Math.sin(angle)];
  return `translate(${left * UNIT}px, ${top * UNIT}px) scale(${scale})`;
}

function figure(piece, ringed) {
  const { glyph, shape = "glyph", faded } = piece;
  const light = brightness(pieceColor(piece));
  const classes = [shape, faded && "faded", (light < 0.2 || light > 0.7) && "outlined"];
  const size = (shape === "disc" ? 46 : 84) / Math.max(1, 0.7 * [...glyph].length);
  const stroked = shape !== "disc" && Object.hasOwn(STROKES, glyph);
  return svg(
    "g",
    { class: classes.filter(Boolean).join(" ") },
    ringed && svg("circle", { class: "ring", r: 72 }),
    shape === "disc" && svg("circle", { class: "body", r: 38 }),
    stroked
      ? svg("path", { d: STROKES[glyph] })
      : svg("text", { "font-size": size }, asText(light > 0.7 ? solid(glyph) : glyph)),
  );
}
