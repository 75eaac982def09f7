// From a key, a cell or a card to the legal moves that it may mean. A cell is the string "x,y".

import { boardsOf, cardsInSight, spotOnMap } from "./scene.js";

export const ARROWS = { left: [-1, 0], up: [0, -1], down: [0, 1], right: [1, 0] };

export const cellOf = (pos) => (pos ? `${pos.x},${pos.y}` : null);

/** What games call the key of an event. */
export const keyName = ({ key }) =>
  key === " " ? "space" : key.replace(/^Arrow(.+)/, (_, way) => way.toLowerCase());

export const byKey = (state, name) => state.actions.find((action) => action.keys.includes(name));

export const arrowOf = (action) => action.keys.find((key) => Object.hasOwn(ARROWS, key));

/** Whether the arrow keys make moves, which leaves none for a cursor. */
export const isSteered = (state) => state.actions.some(arrowOf);

export const pieces = (state) => Object.values(state.currentBoard);

/** The cells to choose a piece from. With a single piece to move there is nothing to choose. */
export function origins(state) {
  const found = new Set(
    state.actions.filter((it) => it.to && it.origin).map((it) => cellOf(it.origin)),
  );
  return found.size > 1 ? found : new Set();
}

/** The moves that end on each cell: the selected piece's, or those that need no selection. */
export function targets(state, selected) {
  const choosing = origins(state).size > 0;
  const fits = (it) => it.to && !arrowOf(it) && (!choosing || cellOf(it.origin) === selected);
  return grouped(state.actions.filter(fits), (action) => cellOf(action.to));
}

/** Where pieces fall down columns, any free cell of a column means the move at its foot. */
export function dropped(state, { x, y }) {
  const taken = new Set(pieces(state).map((piece) => cellOf(piece.pos)));
  const rests = ({ to, origin }) =>
    to && !origin && (to.y === state.board.rows - 1 || taken.has(`${to.x},${to.y + 1}`));
  const columns = new Set(state.actions.map((action) => action.to?.x));
  const falling = columns.size === state.actions.length && state.actions.every(rests);
  return falling && !taken.has(`${x},${y}`)
    ? state.actions.filter(({ to }) => to.x === x && to.y > y)
    : [];
}

/** The arrow's move that leads from the viewer's own piece toward a cell. */
export function toward(state, { x, y }) {
  const own = pieces(state).find((piece) => piece.seat === state.seat);
  if (!own || cellOf(own.pos) === `${x},${y}`) return undefined;
  const [across, down] = [x - own.pos.x, y - own.pos.y];
  if (Math.abs(across) > Math.abs(down)) return byKey(state, across < 0 ? "left" : "right");
  return byKey(state, down < 0 ? "up" : "down");
}

/** The moves that need a button: the table does not offer them, or they have a name and a key. */
export function listed(state) {
  const cards = new Set(state.zones.flatMap(cardsInSight).map((card) => card.id));
  const boards = boardsOf(state);
  const isOn = (it, action) =>
    it.kind === "map" ? spotOnMap(it, action) : action.to && it.name === (action.board ?? "");
  const pointed = (action) =>
    boards.some((it) => isOn(it, action)) && !(action.label && action.keys.includes("space"));
  return state.actions.filter(
    (it) => !arrowOf(it) && (it.main || (!pointed(it) && !(it.piece && cards.has(it.piece)))),
  );
}

/** The move whose form is open from the start: the main one, or the only one that there is. */
export function usual(state, buttons) {
  // While a form is open, the table offers its choices in place of the other moves.
  if (buttons.length < state.actions.length) return undefined;
  const first = buttons.length === 1 ? buttons[0] : buttons.find((it) => it.main);
  return first?.blanks && first;
}

export function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}
