// @ts-check
// The top tables, drawn live. A match that has ended stays until another needs its room.

import { fill, html, redraw } from "../dom.js";
import { session } from "../net/client.js";
import { ignoreRefusal } from "../net/link.js";
import { currentRoute } from "../routes.js";
import { Table } from "../table/table.js";
import { matchAddress, nameOf } from "./parts.js";
import { scoreOf } from "./words.js";

/** @import { State } from "../../client.js" */
/** @import { Pairing, Tournament } from "./types.js" */

const MOST_BOARDS = 6;
/** A match that has been silent for so long is asked for again, in case its node was lost. */
const QUIET_MS = 15_000;

/** @param {AbortSignal} signal */
export function boardsPanel(signal) {
  const element = html("section", { class: "live-boards", "aria-label": "Boards" });
  /** @type {Map<string, LiveBoard>} */
  let boards = new Map();
  session.on("state", (state) => boards.get(state.instanceID)?.draw(state), { signal });
  signal.addEventListener("abort", () => boards.forEach((it) => it.close()));

  const show = (/** @type {Tournament} */ tournament) => {
    const before = boards;
    boards = new Map();
    for (const pairing of topTables(tournament)) {
      const id = /** @type {string} */ (pairing.instanceID);
      const board = before.get(id) ?? new LiveBoard(id);
      boards.set(id, board);
      board.show(pairing, tournament);
    }
    for (const [id, board] of before) if (!boards.has(id)) board.close();
    element.hidden = !boards.size;
    element.dataset.count = boards.size;
    redraw(element, [...boards.keys()], () => [...boards.values()].map((it) => it.element));
  };
  return { element, show };
}

/** @param {Tournament} tournament */
function topTables({ phase, round, pairings }) {
  if (phase !== "playing") return [];
  /** @param {Pairing} a @param {Pairing} b */
  const byTable = (a, b) => a.round - b.round || a.table - b.table;
  const running = pairings.filter((it) => it.phase === "playing").sort(byTable);
  const over = pairings.filter((it) =>
    it.round === round && it.phase === "finished" && it.instanceID
  );
  return [...running, ...over.sort(byTable)].slice(0, MOST_BOARDS).sort(byTable);
}

class LiveBoard {
  #closing = new AbortController();
  #table = new Table(this.#closing.signal, null, { apart: true });
  #label = html("div", {});
  /** The table is only a picture here. Its label leads to the match, where it can be explored. */
  #picture = html("div", { class: "miniature", inert: true });
  element = html("div", { class: "panel live-board" }, this.#label, this.#picture);
  #heard = -Infinity;
  #asking = false;
  #isOver = false;
  #id;

  /** @param {string} id */
  constructor(id) {
    this.#id = id;
  }

  /** @param {Pairing} pairing @param {Tournament} tournament */
  show(pairing, { code }) {
    const line = (/** @type {string} */ name) =>
      html("span", {}, nameOf(name), " ", pairing.phase === "finished" && scoreOf(pairing, name));
    const link = { href: matchAddress(pairing, code), "data-key": this.#id };
    redraw(this.#label, pairing, () => html("a", link, pairing.players.map(line)));
    if (!this.#isOver && performance.now() > this.#heard + QUIET_MS) this.#watch(code);
  }

  /** @param {State} state */
  draw(state) {
    this.#heard = performance.now();
    this.#isOver = state.phase === "finished";
    if (!this.#picture.firstChild) fill(this.#picture, this.#table.element);
    this.#table.show({ ...state, actions: [] });
  }

  close() {
    this.#closing.abort();
    if (!this.#asking) session.unwatch(this.#id);
  }

  /** @param {string} code */
  async #watch(code) {
    if (this.#asking) return;
    this.#asking = true;
    await session.watch(this.#id, { code }).catch(ignoreRefusal);
    this.#asking = false;
    // The match's own page may have been opened meanwhile, and it needs the updates.
    if (this.#closing.signal.aborted && currentRoute().id !== this.#id) session.unwatch(this.#id);
  }
}
