// @ts-check
// Keeps one tournament up to date, by asking for the pairings that have changed.

import { optionWords } from "../../client.js";
import { learnGame, session } from "../net/client.js";
import { ignoreRefusal } from "../net/link.js";
import { poll } from "../time.js";

/** @import { Refused } from "../../client.js" */
/** @import { Pairing, Tournament } from "./types.js" */

const POLL_MS = 1000;
/** A finished tournament changes only if a result is corrected. */
const FINISHED_MS = 10_000;

export class TournamentFeed {
  /** @type {Tournament | null} */
  latest = null;
  /** Why the last question got no answer, if it got none. @type {Refused | null} */
  failure = null;
  /** @type {Map<number, Pairing>} */
  #pairings = new Map();
  #cursor = "0";
  #asking = false;
  #askAgain = false;
  #page;

  /**
   * @param {{id: string, code: string}} route
   * @param {{signal: AbortSignal, rows: () => number, changed: () => void}} page `rows` says how
   *   many of the standings it needs.
   */
  constructor({ id, code }, page) {
    this.id = id;
    this.code = code;
    this.#page = page;
  }

  start() {
    poll(this.#page.signal, POLL_MS, async () => {
      const { phase, received = 0 } = this.latest ?? {};
      if (phase !== "finished" || performance.now() > received + FINISHED_MS) await this.refresh();
    });
  }

  /** One question is under way at a time, so that an older answer never replaces a newer one. */
  async refresh() {
    this.#askAgain = true;
    if (this.#asking) return;
    this.#asking = true;
    try {
      while (this.#askAgain && !this.#page.signal.aborted) await this.#ask();
      this.failure = null;
    } catch (error) {
      ignoreRefusal(error);
      this.failure = /** @type {Refused} */ (error);
    } finally {
      this.#asking = false;
    }
    if (!this.#page.signal.aborted) this.#page.changed();
  }

  /** Send one of TRN's actions, and show what it has changed.
   * @param {string} action @param {(string | number)[]} words */
  async order(action, ...words) {
    // A second `start` could end the next pause too, and a second `end` would be refused.
    const retry = ["start", "end"].includes(action) ? "safe" : "always";
    const code = optionWords({ code: this.code });
    await session.send(["TRN", action, this.id, ...words, ...code], { retry });
    await this.refresh();
  }

  async #ask() {
    this.#askAgain = false;
    const options = optionWords({ code: this.code, after: this.#cursor, top: this.#page.rows() });
    const reply = await session.once("TRN", "show", this.id, ...options);
    const received = performance.now();
    for (const it of [...reply.matches, ...reply.unplayed]) this.#pairings.set(it.number, it);
    this.#cursor = reply.cursor;
    this.code = reply.code;
    if (reply.next) return void (this.#askAgain = true);
    if (!this.latest) await learnGame(reply.gameID);
    const pairings = [...this.#pairings.values()].sort((a, b) => a.number - b.number);
    this.latest = /** @type {Tournament} */ ({ ...reply, pairings, received });
  }
}
