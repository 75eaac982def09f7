// A board that can be played by pointer, by keyboard and by screen reader.

import { fill, html, redraw, setStyle, setText, svg } from "../dom.js";
import * as choosing from "./choosing.js";
import { extent, ground, places, UNIT } from "./ground.js";
import { Pieces } from "./pieces.js";
import { cellName, describe, describeMap } from "./spoken.js";

const { ARROWS, cellOf } = choosing;

export class Board {
  #ground = svg("g", { "aria-hidden": "true" });
  #marks = svg("g", { class: "marks", "aria-hidden": "true" });
  #cells = svg("g");
  #pieces = new Pieces();
  #svg = svg(
    "svg",
    { class: "board", tabindex: 0 },
    this.#ground,
    this.#marks,
    this.#pieces.element,
    this.#cells,
  );
  #spoken = html("p", { class: "unseen", "aria-live": "polite" });
  element = html("div", { class: "frame" }, this.#svg, this.#spoken);
  #state = null;
  #selected = null;
  #cursor = null;
  #recent = [];
  #choose;

  /** `choose` gets the legal moves that a click or a key may mean. */
  constructor(choose) {
    this.#choose = choose;
    this.#svg.addEventListener("click", (event) => this.#activate(this.#placeOf(event)));
    this.#svg.addEventListener("keydown", (event) => this.#onKey(event));
    // Focus that comes by script should show no cursor until a key is pressed.
    this.#svg.addEventListener("keyup", () => this.#svg.classList.add("keyed"));
    this.#svg.addEventListener("pointerdown", () => this.#svg.classList.remove("keyed"));
  }

  show(state) {
    const { board } = state;
    if (state.seq !== this.#state?.seq) this.#advance(state);
    this.#state = state;
    this.#cursor ??= { x: Math.floor(board.cols / 2), y: Math.floor(board.rows / 2) };
    this.#svg.setAttribute("viewBox", extent(board).join(" "));
    this.element.dataset.style = board.terrain ? "map" : (board.style ?? "lines");
    setStyle(this.element, { "--cols": board.cols, "--rows": board.rows });
    redraw(this.#ground, board, () => ground(board));
    this.#pieces.show(state);
    this.#offer();
    if (choosing.isSteered(state)) this.#follow();
  }

  #advance(state) {
    const before = this.#state?.currentBoard;
    const moved = choosing
      .pieces(state)
      .filter((it) => before && !it.faded && cellOf(before[it.id]?.pos) !== cellOf(it.pos));
    if (moved.length || state.seq < this.#state?.seq)
      this.#recent = moved.map((piece) => piece.pos);
    const said = moved.map((it) => `${describe(state, it)} on ${cellName(state.board, it.pos)}`);
    if (!state.board.terrain) setText(this.#spoken, said.join("; "));
    if (!choosing.origins(state).has(this.#selected)) this.#selected = null;
  }

  /** Mark what can be played, and describe the board. A map is one picture, and not a grid of cells. */
  #offer() {
    const state = this.#state;
    const [targets, origins] = [choosing.targets(state, this.#selected), choosing.origins(state)];
    const isGrid = !state.board.terrain || targets.size + origins.size > 0;
    this.#svg.setAttribute("role", isGrid ? "grid" : "img");
    this.#svg.setAttribute("aria-label", isGrid ? "Board" : describeMap(state));
    redraw(
      this.#cells,
      [isGrid, state.board.cols, state.board.rows],
      () => isGrid && grid(state.board),
    );
    const crowds = choosing.grouped(choosing.pieces(state), (piece) => cellOf(piece.pos));
    for (const element of this.#cells.querySelectorAll(".cell")) {
      const cell = element.dataset.cell;
      const offer = targets.has(cell) ? "legal move" : origins.has(cell) && "can move";
      const words = [
        element.dataset.name,
        ...(crowds.get(cell)?.map((it) => describe(state, it)) ?? ["empty"]),
        offer,
      ];
      element.setAttribute("aria-label", words.filter(Boolean).join(", "));
      element.setAttribute("aria-selected", cell === this.#selected);
      element.classList.toggle("playable", Boolean(offer));
    }
    const dot = Math.min(14, 2 + 1.3 * state.board.cols);
    fill(
      this.#marks,
      isGrid && this.#recent.map((pos) => square(pos, "recent")),
      [...origins].map((cell) =>
        square(placeAt(cell), cell === this.#selected ? "selected" : "origin"),
      ),
      [...targets.keys()].map((cell) => spot(placeAt(cell), crowds.has(cell), dot)),
    );
    this.#showCursor();
  }

  #showCursor() {
    this.#cells.querySelector(".cursor")?.classList.remove("cursor");
    const element = this.#cells.querySelector(`[data-cell="${cellOf(this.#cursor)}"]`);
    element?.classList.add("cursor");
    if (element) this.#svg.setAttribute("aria-activedescendant", element.id);
    else this.#svg.removeAttribute("aria-activedescendant");
  }

  /** Keep the viewer's piece in sight on a map that is wider than the screen. */
  #follow() {
    const own = choosing.pieces(this.#state).find((piece) => piece.seat === this.#state.seat);
    const { scrollWidth, clientWidth } = this.element;
    if (own)
      this.element.scrollLeft =
        ((own.pos.x + 0.5) / this.#state.board.cols) * scrollWidth - clientWidth / 2;
  }

  #placeOf(event) {
    if (event.target.dataset.cell) return placeAt(event.target.dataset.cell);
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(
      this.#svg.getScreenCTM().inverse(),
    );
    return { x: Math.floor(point.x / UNIT), y: Math.floor(point.y / UNIT) };
  }

  #activate(place) {
    const [state, cell] = [this.#state, cellOf(place)];
    const moves = choosing.targets(state, this.#selected).get(cell);
    if (!moves && choosing.isSteered(state))
      return this.#choose([choosing.toward(state, place)].filter(Boolean));
    this.#cursor = place;
    this.#selected =
      !moves && cell !== this.#selected && choosing.origins(state).has(cell) ? cell : null;
    this.#offer();
    this.#choose(moves ?? choosing.dropped(state, place));
  }

  #onKey(event) {
    const name = choosing.keyName(event);
    if (event.altKey || event.ctrlKey || event.metaKey || choosing.byKey(this.#state, name)) return;
    if (Object.hasOwn(ARROWS, name)) this.#moveCursor(ARROWS[name]);
    else if (name === "Enter" || name === "space")
      choosing.isSteered(this.#state) || this.#activate(this.#cursor);
    else if (name === "Escape") ((this.#selected = null), this.#offer());
    else return;
    event.preventDefault();
  }

  #moveCursor([across, down]) {
    const { cols, rows } = this.#state.board;
    const within = (value, count) => Math.max(0, Math.min(value, count - 1));
    this.#cursor = {
      x: within(this.#cursor.x + across, cols),
      y: within(this.#cursor.y + down, rows),
    };
    this.#showCursor();
  }
}

function placeAt(cell) {
  const [x, y] = cell.split(",").map(Number);
  return { x, y };
}

function grid(board) {
  const cell = (place) => {
    const element = square(place, "cell");
    Object.assign(element.dataset, { cell: cellOf(place), name: cellName(board, place) });
    element.id = `cell-${place.x}-${place.y}`;
    element.setAttribute("role", "gridcell");
    return element;
  };
  const rows = choosing.grouped(places(board), ({ y }) => y);
  return [...rows.values()].map((row) => svg("g", { role: "row" }, row.map(cell)));
}

const square = ({ x, y }, kind) =>
  svg("rect", { class: kind, x: x * UNIT, y: y * UNIT, width: UNIT, height: UNIT });

const spot = ({ x, y }, taken, radius) =>
  svg("circle", {
    class: taken ? "target taken" : "target",
    cx: (x + 0.5) * UNIT,
    cy: (y + 0.5) * UNIT,
    r: taken ? 45 : radius,
  });
