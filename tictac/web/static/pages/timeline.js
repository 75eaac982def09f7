// @ts-check
// The steps of a match: read with HIS, and then extended by each state that arrives.

import { completed } from "../../client.js";
import { codeWord, session } from "../net/client.js";
import { nameAt, ownId } from "../table/words.js";

/** @import { State } from "../../client.js" */

/**
 * @typedef {object} Step
 * @property {number} seq
 * @property {string} change As HIS names it, or else `ended` or `changed`.
 * @property {string | null} name
 * @property {string | null} move Null also where the viewer may not know it.
 * @property {State} state
 * @property {number | null} [at] Seconds since 1970.
 * @property {string} [agreed] `draw` or `takeback`.
 * @property {number} [to] The seq that a takeback returned to.
 * @property {boolean} [guessed] Whether it comes from a state that did not say what had happened.
 */

const MOST_STEPS = 20_000;

export class Timeline {
  /** @type {Map<number, Step>} */
  #steps = new Map();
  /** @type {Step[] | null} */
  #line = null;
  /** What asks HIS for the last page that was read. */
  #cursor = "";
  #id;

  /** @param {string} id */
  constructor(id) {
    this.#id = id;
  }

  /** The steps that led to the latest state, without those that were taken back. */
  get line() {
    if (this.#line) return this.#line;
    /** @type {Step[]} */
    let line = [];
    for (const step of [...this.#steps.values()].sort((a, b) => a.seq - b.seq)) {
      if (step.agreed === "takeback") line = line.filter(({ seq }) => seq <= (step.to ?? seq));
      else if (!(step.guessed && allowsTakebacks(step.state))) line.push(step);
    }
    return (this.#line = line);
  }

  get hasGuesses() {
    return this.line.some((step) => step.guessed);
  }

  get hasSecrets() {
    return this.line.some(({ change, move }) => change === "played" && move === null);
  }

  /**
   * Take in a live state. Gives whether HIS is needed to make sense of it.
   * @param {State} state
   */
  add(state) {
    const { seq, played, phase } = state;
    if (this.#steps.has(seq)) return false;
    const before = this.#steps.get(seq - 1)?.state;
    const what = played
      ? { change: "played", name: nameAt(state, played.seat) ?? null, move: played.move }
      : guess(before, state);
    this.#keep({ seq, ...what, state: { ...state, actions: [] } });
    if (phase === "waiting") return false;
    return !before || Boolean(this.#steps.get(seq)?.guessed && allowsTakebacks(state));
  }

  /**
   * Read the history from where the last reading ended, and yield after each page.
   * @param {{anew?: boolean}} [settings] `anew` reads it all, for what an ending reveals.
   */
  async *read({ anew = false } = {}) {
    let after = anew ? "" : this.#cursor;
    do {
      const words = [codeWord(this.#id), "limit=500", after && `after=${after}`];
      const page = await session.insist("HIS", this.#id, ...words);
      /** @type {State | undefined} */
      let earlier;
      for (const step of page.steps) {
        earlier = completed(step.state, earlier ?? this.#steps.get(step.seq - 1)?.state);
        this.#keep({ ...step, state: earlier });
      }
      [this.#cursor, after] = [after, page.next];
      yield;
    } while (after && this.#steps.size < MOST_STEPS);
  }

  /** @param {Step} step */
  #keep(step) {
    this.#steps.set(step.seq, step);
    if (this.#steps.size > MOST_STEPS) this.#steps.delete(this.#steps.keys().next().value ?? 0);
    this.#line = null;
  }
}

/** In such a game every move is named, so a state that names none is something else.
 * @param {State} state */
const allowsTakebacks = (state) => Boolean(state.offerKinds?.includes("takeback"));

/** @param {State | undefined} before @param {State} state */
function guess(before, state) {
  if (state.phase === "waiting" || before?.phase === "waiting") {
    return { change: "begun", name: null, move: null };
  }
  if (state.ending || ["resign", "timeout", "abandoned"].includes(state.reason ?? "")) {
    return { change: "ended", name: null, move: null };
  }
  const moved = before?.seats.length === state.seats.length;
  const [change, name] = moved ? ["played", before && mover(before, state)] : ["changed", null];
  return { change, name: name ?? null, move: null, guessed: true };
}

/** The name of whoever made a move that a state does not name, if only one player can have.
 * @param {State} before @param {State & {event?: string}} state */
function mover({ turn }, state) {
  // The viewer's own move comes as a reply, and the others' as updates.
  const others = turn.filter((id) => (id === ownId(state)) === !state.event);
  const done = turn.filter((id) => !state.turn.includes(id));
  const [id] = [turn, others, done].find((it) => it.length === 1) ?? [];
  return id && state.players[id];
}

/**
 * Whether a step ends the match with no move, and leaves a caption such as "Black to play".
 * @param {Step[]} line
 * @param {number} index
 */
export function hasStaleCaption(line, index) {
  const { change, state } = line[index] ?? {};
  return state?.phase === "finished" && change !== "played" &&
    state.caption === line[index - 1]?.state.caption;
}

/**
 * The state before the last move that was made at or before a step, if there is one.
 * @param {Step[]} line
 * @param {number} index
 */
export function beforeLastMove(line, index) {
  const last = line.slice(0, index + 1).findLastIndex(({ change, state }) =>
    change === "played" || (change === "timedOut" && state.phase === "playing")
  );
  return line[last - 1]?.state ?? null;
}
