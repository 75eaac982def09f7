// A board that can be played by pointer, by keyboard and by screen reader.

import { fill, html, redraw, setStyle, setText, svg } from "../dom.js";
import { Aim, SURE_TAP_PIXELS } from "./aim.js";
import { placeAt, square, UNIT } from "./cells.js";
import { Chooser, fitsChooser } from "./chooser.js";
import * as choosing from "./choosing.js";
import { seatMark } from "./colors.js";
import { cellUnder, Dragging, pointOf } from "./dragging.js";
import { facedPieces, facing, isTurned } from "./facing.js";
import { extent, ground, places } from "./ground.js";
import { drawHints } from "./hints.js";
import { stoneShine } from "./intersections.js";
import { drawMarks, markWords, standing, withLastMove } from "./marks.js";
import { Pieces, placedOnGrid } from "./pieces.js";
import { cellSpot } from "./scene.js";
import { cellName, describe, describeMap } from "./spoken.js";

const { ARROWS, cellOf } = choosing;

let boardsMade = 0;

export class Board {
  #id = `board-${(boardsMade += 1)}`;
  #ground = svg("g", { "aria-hidden": "true" });
  #marks = svg("g", { class: "marks", "aria-hidden": "true" });
  #overlay = svg("g", { class: "marks", "aria-hidden": "true" });
  #cells = svg("g");
  #pieces = new Pieces();
  #aim = new Aim();
  #chooser = new Chooser();
  #svg = svg(
    "svg",
    { class: "board", tabindex: 0, style: { "--shine": `url(#${this.#id}-shine)` } },
    svg("defs", {}, stoneShine(`${this.#id}-shine`)),
    this.#ground,
    this.#marks,
    this.#pieces.element,
    this.#overlay,
    this.#aim.element,
    this.#cells,
  );
  #dragging = new Dragging(this.#svg, {
    pieceAt: (drawn) => this.#movablePiece(this.#at(drawn)),
    lift: (drawn) => this.#select(this.#at(drawn)),
    drop: (from, to) => this.#drop(this.#at(from), this.#at(to)),
  });
  #spoken = html("p", { class: "unseen", "aria-live": "polite" });
  element = html("div", { class: "frame" }, this.#svg, this.#chooser.element, this.#spoken);
  #state = null;
  #name = "";
  #choices = new Map();
  #targets = new Map();
  #signs = [];
  #turned = false;
  #selected = null;
  #cursor = null;
  /** The cell that a finger has tapped once. */
  #aimed = null;
  #byTouch = false;
  #choose;
  #propose;

  /** `choose` gets the legal moves that a click or a key may mean. `propose` gets a move that a tap
   * may have meant, and the name of its cell. */
  constructor(choose, propose) {
    [this.#choose, this.#propose] = [choose, propose];
    const on = (type, listener) => this.#svg.addEventListener(type, listener);
    this.#svg.append(this.#dragging.element);
    on("click", (event) => this.#onClick(event));
    on("keydown", (event) => this.#onKey(event));
    // Focus that comes by script should show no cursor until a key is pressed.
    on("keyup", ({ key }) => (key === "Tab" || !this.#isPointed) && this.#useKeys());
    on("focus", () => this.#svg.classList.toggle("pointed", !this.#svg.matches(":focus-visible")));
    on("pointerdown", ({ pointerType }) => {
      this.#byTouch = pointerType === "touch";
      this.#svg.classList.remove("keyed");
      this.#svg.classList.add("pointed");
    });
    on("pointermove", (event) => {
      if (!this.#svg.classList.contains("keyed")) this.#svg.classList.add("pointed");
      if (event.pointerType !== "touch") this.#hover(this.#placeOf(event));
    });
    on("pointerleave", () => this.#hover(null));
  }

  /** `choices` are the spots that fill a blank, and `before` the grid before the last move. */
  show(state, { name, choices, before, flipped }) {
    const { board } = state;
    [this.#name, this.#choices] = [name, choices];
    const roamed = this.#isRoamed(board);
    // Arrows that steer a piece would point the wrong way on a board that is turned.
    const turned = !roamed && !choosing.isSteered(state) && isTurned(board, state.seat, flipped);
    const changed = state.seq !== this.#state?.seq;
    const stale = changed || turned !== this.#turned || !state.actions.length;
    if (changed) this.#advance(state);
    [this.#state, this.#turned] = [state, turned];
    const pieces = choosing.pieces(state);
    this.#signs = withLastMove(state.marks, { board, pieces }, roamed ? undefined : before);
    this.#cursor ??= { x: Math.floor(board.cols / 2), y: Math.floor(board.rows / 2) };
    const box = extent(board);
    this.#svg.setAttribute("viewBox", box.join(" "));
    const style = board.intersections ? "wood" : board.terrain ? "tiled" : (board.style ?? "lines");
    this.element.dataset.style = roamed ? "map" : style;
    setStyle(this.element, { "--cols": board.cols, "--ratio": box[2] / box[3] });
    redraw(this.#ground, [board, turned], () => ground(board, state.gameID, !roamed, this.#at));
    const faced = { ...state, currentBoard: facedPieces(state.currentBoard, this.#at) };
    // On a map, one's own piece is hard to find without a ring around it.
    this.#pieces.show(placedOnGrid(faced, roamed), state.gameID);
    if (stale) this.#forgetGestures();
    this.#offer();
    if (choosing.isSteered(state)) this.#follow();
  }

  /** From a cell to where it is drawn, and equally back. */
  get #at() {
    return facing(this.#state.board, this.#turned);
  }

  /** Whether the board is in use by mouse or finger. The page may then have the arrow keys. */
  get #isPointed() {
    return this.#svg.classList.contains("pointed");
  }

  #useKeys() {
    this.#svg.classList.add("keyed");
    this.#svg.classList.remove("pointed");
  }

  #forgetGestures() {
    this.#dragging.end();
    this.#chooser.close();
    this.#aimed = null;
    this.#aim.clear();
  }

  /** Put the cursor on the first cell that can be picked, and the focus on the board. */
  focusChoice() {
    this.#cursor = placeAt(this.#cells.querySelector(".choice").dataset.cell);
    this.#showCursor();
    this.#svg.focus();
    this.#useKeys();
  }

  /** Whether a board is a landscape to walk about in, whose cells nobody calls by name. */
  #isRoamed({ terrain, colNames, firstNumber }) {
    return Boolean(terrain) && !this.#name && !colNames.length && firstNumber == null;
  }

  #choiceAt(place) {
    return this.#choices.get(cellSpot(this.#name, place));
  }

  #advance(state) {
    const before = this.#state?.currentBoard;
    const moved = choosing
      .pieces(state)
      .filter((it) => before && !it.faded && cellOf(before[it.id]?.pos) !== cellOf(it.pos));
    const said = moved.map((it) => `${describe(state, it)} on ${cellName(state.board, it.pos)}`);
    // The page reads out a move that the state names.
    if (!this.#isRoamed(state.board)) setText(this.#spoken, state.played ? "" : said.join("; "));
    if (!choosing.origins(state).has(this.#selected)) this.#selected = null;
  }

  /** Mark what can be played, and describe the board. A landscape is one picture, not a grid. */
  #offer() {
    const state = this.#state;
    const [targets, origins] = [choosing.targets(state, this.#selected), choosing.origins(state)];
    this.#targets = targets;
    const picks = this.#choices.size ? places(state.board).filter((it) => this.#choiceAt(it)) : [];
    const isGrid = !this.#isRoamed(state.board) || targets.size + origins.size + picks.length > 0;
    this.#svg.setAttribute("role", isGrid ? "grid" : "img");
    this.#svg.setAttribute("aria-label", isGrid ? this.#name || "Board" : describeMap(state));
    redraw(
      this.#cells,
      [isGrid, state.board.cols, state.board.rows, this.#turned],
      () => isGrid && grid(state.board, this.#id, this.#at),
    );
    const crowds = standing(choosing.pieces(state));
    const signs = choosing.grouped(this.#signs, ({ pos }) => cellOf(pos));
    const terrain = state.board.terrain?.map((row) => [...row]);
    for (const element of this.#cells.querySelectorAll(".cell")) {
      const [cell, place] = [element.dataset.cell, placeAt(element.dataset.cell)];
      const choice = this.#choiceAt(place);
      const move = targets.has(cell) ? "legal move" : origins.has(cell) && "can move";
      const offer = choice ? (choice.picked ? "picked" : "can be picked") : move;
      const tile = state.board.tiles?.[terrain?.[place.y]?.[place.x]]?.label;
      const there = crowds.get(cell)?.map((it) => describe(state, it)) ?? [!tile && "empty"];
      const marked = signs.get(cell)?.filter((it) => it.kind && it.kind !== "last").map(markWords);
      const words = [element.dataset.name, tile, ...there, ...(marked ?? []), offer];
      element.setAttribute("aria-label", words.filter(Boolean).join(", "));
      element.setAttribute("aria-selected", choice?.picked ?? cell === this.#selected);
      element.classList.toggle("playable", Boolean(offer));
      element.classList.toggle("choice", Boolean(choice));
    }
    const { under, over } = drawMarks(this.#signs, state.board, crowds, this.#at);
    const picked = picks.map((place) => ({ place, picked: this.#choiceAt(place).picked }));
    const offer = { origins, selected: this.#selected, targets, picks: picked };
    fill(this.#marks, under, drawHints(offer, state.board, crowds, this.#at));
    fill(this.#overlay, over);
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
    return this.#at(cellUnder(pointOf(this.#svg, event)));
  }

  /** The move that puts a new piece on an empty cell, if a click there can mean no other. */
  #placing(place) {
    const [move, other] = this.#targets.get(cellOf(place)) ?? [];
    const taken = choosing.pieces(this.#state).some(({ pos }) => cellOf(pos) === cellOf(place));
    return move && !other && !move.origin && !move.blanks && !taken ? move : undefined;
  }

  get #ownColor() {
    return seatMark(this.#state, this.#state.seat).color;
  }

  #hover(place) {
    if (this.#aimed || !this.#state.board.intersections) return;
    if (place && this.#placing(place)) this.#aim.hover(this.#at(place), this.#ownColor);
    else this.#aim.clear();
  }

  /** On small cells, a first tap only aims. A second on the same cell plays the move. */
  #onClick(event) {
    if (this.#dragging.hasDragged && event.detail) return;
    const [place, { board }] = [this.#placeOf(event), this.#state];
    const unsure = this.#byTouch && this.#svg.getScreenCTM().a * UNIT < SURE_TAP_PIXELS;
    const move = unsure && cellOf(place) !== this.#aimed && this.#placing(place);
    this.#aimed = move ? cellOf(place) : null;
    if (!move) return (this.#aim.clear(), this.#activate(place));
    this.#aim.fix(this.#at(place), this.#ownColor, board);
    this.#propose(move, cellName(board, place));
  }

  #movesFrom(place) {
    return this.#state.actions.filter(
      (it) => it.to && cellOf(it.origin) === cellOf(place) && !choosing.arrowOf(it),
    );
  }

  #movablePiece(place) {
    if (this.#choices.size || !this.#movesFrom(place).length) return undefined;
    return this.#pieces.find(standing(choosing.pieces(this.#state)).get(cellOf(place))?.at(-1).id);
  }

  #select(place) {
    this.#selected = choosing.origins(this.#state).has(cellOf(place)) ? cellOf(place) : null;
    this.#offer();
  }

  /** A piece that is put back stays selected, as after a click with an unsteady hand. */
  #drop(from, to) {
    if (cellOf(from) === cellOf(to)) return undefined;
    this.#select(null);
    return this.#take(this.#movesFrom(from).filter((it) => cellOf(it.to) === cellOf(to)));
  }

  async #take(moves) {
    if (!fitsChooser(moves)) return this.#choose(moves);
    const { gameID, board } = this.#state;
    const chosen = await this.#chooser.ask(moves, gameID, this.#at(moves[0].to), extent(board));
    return chosen && this.#choose([chosen]);
  }

  #activate(place) {
    const [state, cell] = [this.#state, cellOf(place)];
    if (this.#choiceAt(place)) {
      this.#cursor = place;
      return this.#choiceAt(place).toggle();
    }
    const moves = choosing.targets(state, this.#selected).get(cell);
    if (!moves && choosing.isSteered(state))
      return this.#choose([choosing.toward(state, place)].filter(Boolean));
    this.#cursor = place;
    this.#select(!moves && cell !== this.#selected ? place : null);
    this.#take(moves ?? choosing.dropped(state, place));
  }

  #onKey(event) {
    const name = choosing.keyName(event);
    if (event.altKey || event.ctrlKey || event.metaKey || choosing.byKey(this.#state, name)) return;
    if (Object.hasOwn(ARROWS, name)) this.#moveCursor(ARROWS[name]);
    else if (name === "Enter" || name === "space")
      choosing.isSteered(this.#state) || this.#activate(this.#cursor);
    else if (name === "Escape") ((this.#selected = null), this.#offer());
    else return;
    if (name !== "Escape") this.#useKeys();
    event.preventDefault();
  }

  #moveCursor([across, down]) {
    const { cols, rows } = this.#state.board;
    const within = (value, count) => Math.max(0, Math.min(value, count - 1));
    const { x, y } = this.#at(this.#cursor);
    this.#cursor = this.#at({ x: within(x + across, cols), y: within(y + down, rows) });
    this.#showCursor();
  }
}

/** The cells are in the order in which they are drawn. */
function grid(board, id, at) {
  const cell = (drawn) => {
    const [element, place] = [square(drawn, "cell"), at(drawn)];
    Object.assign(element.dataset, { cell: cellOf(place), name: cellName(board, place) });
    element.id = `${id}-cell-${place.x}-${place.y}`;
    element.setAttribute("role", "gridcell");
    return element;
  };
  const rows = choosing.grouped(places(board), ({ y }) => y);
  return [...rows.values()].map((row) => svg("g", { role: "row" }, row.map(cell)));
}
