// The pieces of a board or the markers of a map. Each keeps its element, and so slides as it moves.

import { redraw, setStyle, svg } from "../dom.js";
import { UNIT } from "./cells.js";
import { cellOf, grouped, pieces } from "./choosing.js";
import { brightness, paint, pieceColor, SHAPED } from "./colors.js";
import { stone } from "./intersections.js";
import { pictured } from "./pictures.js";
import { covered } from "./scene.js";

const STROKES = {
  X: "M-24-24L24 24M24-24L-24 24",
  O: "M0-27a27 27 0 1 0 0 54a27 27 0 1 0 0-54z",
};
const BODIES = {
  square: "M-34-34h68v68h-68z",
  house: "M0-42 40-6H31V34H-31V-6H-40z",
  tower: "M0-56 22-38H14v14h10v9H16L28 42H-28L-16-15h-8v-9h10v-14h-8z",
  pawn: "M-10-10a19 19 0 1 1 20 0Q14 16 31 28V40H-31V28Q-14 16-10-10z",
};
const MOST_STACKED = 4;

/** A hollow chessman takes the colour of its square, so a light one is drawn solid. */
const solid = (glyph) => glyph.replace(/[♔-♙]/, (it) => String.fromCharCode(it.charCodeAt(0) + 6));

/** Keeps phones from drawing a pawn as an emoji, which would ignore its colour. */
const asText = (glyph) => glyph.replace("♟", "♟\ufe0e");

export class Pieces {
  element = svg("g", { class: "pieces", "aria-hidden": "true" });
  #shown = new Map();

  /** Each of `placed` has a `piece`, the `x` and `y` of its centre, its `scale`, and `ringed`. */
  show(placed, game) {
    const ids = new Set(placed.map(({ piece }) => piece.id));
    for (const [id, element] of this.#shown) {
      if (ids.has(id)) continue;
      element.remove();
      this.#shown.delete(id);
    }
    let below = null;
    for (const { piece, x, y, scale, ringed, covers } of placed) {
      const element = this.#elementOf(piece);
      // An element that is put elsewhere in the document jumps, so that is done only for a stack.
      const under = below?.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_PRECEDING;
      if (covers && under) below.after(element);
      if (piece.span?.length && element.previousSibling?.dataset.spans === "false")
        this.element.prepend(element);
      element.dataset.spans = Boolean(piece.span?.length);
      setStyle(element, {
        ...paint(pieceColor(piece)),
        transform: `translate(${x}px, ${y}px) scale(${scale})`,
      });
      const span = piece.span?.map((it) => ({ x: it.x - piece.pos.x, y: it.y - piece.pos.y }));
      const look = { ...piece, pos: { x: 0, y: 0 }, at: null, span };
      redraw(element, [look, ringed], () => figure(look, ringed, game));
      below = element;
    }
  }

  find(id) {
    return this.#shown.get(id);
  }

  #elementOf({ id }) {
    if (!this.#shown.has(id)) {
      this.#shown.set(id, this.element.appendChild(svg("g", { class: "piece", "data-piece": id })));
    }
    return this.#shown.get(id);
  }
}

/** Where each piece of a grid stands. Those that span cells lie under the rest. */
export function placedOnGrid(state, ringOwn) {
  const own = pieces(state).filter((piece) => piece.seat === state.seat);
  const [long, short] = [true, false].map((spans) =>
    pieces(state).filter((it) => Boolean(it.span?.length) === spans),
  );
  const crowds = [...long.map((it) => [it]), ...grouped(short, (it) => cellOf(it.pos)).values()];
  return crowds.flatMap((crowd) =>
    gathered(crowd, (crowd[0].pos.x + 0.5) * UNIT, (crowd[0].pos.y + 0.5) * UNIT, 1).map((it) => ({
      ...it,
      piece: state.board.intersections ? asStone(it.piece) : it.piece,
      ringed: ringOwn && own.length === 1 && own[0] === it.piece,
    })),
  );
}

const asStone = (piece) => (piece.shape === "disc" ? { ...piece, shape: "stone" } : piece);

/** Pieces that share a spot. Like ones are stacked; others stand in a circle, all in sight. */
export function gathered(crowd, x, y, scale) {
  const look = (it) => JSON.stringify([it.glyph, pieceColor(it), it.shape, it.picture, it.count]);
  if (crowd.length > 1 && crowd.every((it) => look(it) === look(crowd[0]) && it.count == null)) {
    const height = Math.min(crowd.length, MOST_STACKED) - 1;
    return crowd.map((piece, at) => ({
      piece: at === crowd.length - 1 ? { ...piece, count: crowd.length } : piece,
      x,
      y: y + 9 * scale * (height / 2 - Math.min(at, height)),
      scale: 0.86 * scale,
      covers: at > 0,
    }));
  }
  const size = crowd.length;
  const [reach, shrink] =
    size === 1 ? [0, 1] : size === 2 ? [22, 0.66] : [29, size < 5 ? 0.52 : 0.44];
  return crowd.map((piece, at) => {
    const angle = (2 * Math.PI * at) / size - 0.75 * Math.PI;
    const [across, down] = [Math.cos(angle), Math.sin(angle)].map((it) => it * reach * scale);
    return { piece, x: x + across, y: y + down, scale: scale * shrink, covers: at > 0 };
  });
}

function figure(piece, ringed, game) {
  const { glyph, faded, count } = piece;
  const shape = piece.span?.length ? "long" : (piece.shape ?? "glyph");
  const light = brightness(pieceColor(piece));
  const bodied = shape !== "glyph";
  const classes = [
    bodied ? "disc" : "glyph",
    faded && "faded",
    (light < 0.2 || light > 0.7) && "outlined",
  ];
  const size = (bodied ? 46 : 84) / Math.max(1, 0.7 * [...glyph].length);
  const drawn = [
    shape === "disc" && svg("circle", { class: "body", r: 38 }),
    shape === "stone" && stone(),
    shape === "long" && hull(piece),
    Object.hasOwn(BODIES, shape) && svg("path", { class: "body shaped", d: BODIES[shape] }),
    !bodied && Object.hasOwn(STROKES, glyph)
      ? svg("path", { class: "stroked", d: STROKES[glyph] })
      : !SHAPED.includes(shape) &&
        shape !== "stone" &&
        svg("text", { "font-size": size }, asText(light > 0.7 ? solid(glyph) : glyph)),
  ];
  return svg(
    "g",
    { class: classes.filter(Boolean).join(" ") },
    ringed && svg("circle", { class: "ring", r: 72 }),
    pictured(game, piece.picture, boxAround(covered(piece)), drawn),
    count != null && tally(String(count)),
  );
}

/** The body of a piece that spans cells: a thick line between each two that touch. */
function hull(piece) {
  const cells = covered(piece);
  const all = new Set(cells.map(cellOf));
  const strokes = cells.flatMap(({ x, y }) => {
    const has = (across, down) => all.has(`${x + across},${y + down}`);
    const ends = [[0, 0], [1, 0], [0, 1], ...(has(1, 0) && has(0, 1) ? [[1, 1]] : [])];
    return ends
      .filter((end) => has(...end))
      .map(([across, down]) => `M${x * UNIT} ${y * UNIT}l${across * UNIT} ${down * UNIT}`);
  });
  const layer = (kind) => svg("path", { class: kind, d: strokes.join("") });
  return svg("g", { class: "hull" }, layer("rim"), layer("deck"));
}

function boxAround(cells) {
  const [xs, ys] = [cells.map(({ x }) => x), cells.map(({ y }) => y)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return {
    x: left * UNIT - 45,
    y: top * UNIT - 45,
    width: (Math.max(...xs) - left) * UNIT + 90,
    height: (Math.max(...ys) - top) * UNIT + 90,
  };
}

function tally(text) {
  const width = 22 + 17 * text.length;
  return svg(
    "g",
    { class: "tally" },
    svg("rect", { x: 49 - width, y: 10, width, height: 39, rx: 19.5 }),
    svg("text", { x: 49 - width / 2, y: 30, "font-size": 29 }, text),
  );
}
