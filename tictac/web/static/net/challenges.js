// @ts-check
// The challenges that wait for this player's answer. It emits `change`, and before that `arrived`
// for a new one and `ended` for one that can no longer be accepted.

import { decline, join, learnGame, matches, session } from "./client.js";
import { ignoreRefusal } from "./link.js";

/** @typedef {import("../../client.js").Json} Json */

/**
 * @typedef {object} Challenge
 * @property {string} id The waiting match's.
 * @property {string} from
 * @property {string} gameID
 * @property {import("../../client.js").Terms} [terms]
 */

const KEPT = 100;
/** Refusals after which there is nothing left to answer. */
const FINAL = ["finished", "no_such_match", "full", "already_seated"];

class Challenges extends EventTarget {
  /** @type {Map<string, Challenge>} */
  #waiting = new Map();

  constructor() {
    super();
    session.on("update", (news) => this.#hear(news));
    session.on("state", ({ instanceID, seat, phase }) => {
      if (seat !== null || phase === "playing") this.#remove(instanceID);
    });
    session.on("status", (status) => {
      if (status === "online") this.#fetch().catch(ignoreRefusal);
      if (status !== "out") return;
      this.#waiting.clear();
      this.#emit("change");
    });
    matches.addEventListener("declined", (/** @type {Json} */ { detail }) => {
      this.#remove(detail.record.id);
    });
  }

  /** The oldest first. */
  all() {
    return [...this.#waiting.values()];
  }

  /** @param {string} id */
  accept(id) {
    return this.#answer(id, join(id));
  }

  /** @param {string} id */
  decline(id) {
    return this.#answer(id, decline(id));
  }

  /** @param {string} id @param {Promise<unknown>} reply */
  async #answer(id, reply) {
    await reply.catch((error) => {
      if (FINAL.includes(error.code)) this.#remove(id);
      throw error;
    });
  }

  /** Ask for those that were made, or have ended, while there was no connection. */
  async #fetch() {
    const earlier = this.all();
    const { matches: all, missing = [] } = await session.insist("MYM");
    const listed = all.filter((/** @type {Json} */ it) => it.challenge);
    const ids = listed.map((/** @type {Json} */ it) => it.instanceID);
    for (const { id } of earlier) if (!ids.includes(id) && !missing.length) this.#end(id, {});
    for (const { instanceID: id, players, gameID, terms } of listed) {
      this.#add({ id, from: players[0], gameID, terms });
    }
  }

  /** @param {Json} news */
  #hear(news) {
    const { event, instanceID: id, from, game: gameID, terms } = news;
    if (event === "challenged") this.#add({ id, from, gameID, terms });
    const known = this.#waiting.get(id);
    if (!known || !["expired", "declined"].includes(event)) return;
    // A match for several may go on without another of its guests.
    if (event === "declined" && from !== known.from) this.#fetch().catch(ignoreRefusal);
    else this.#end(id, news);
  }

  /** @param {Challenge} challenge */
  async #add(challenge) {
    if (this.#waiting.has(challenge.id)) return;
    if (this.#waiting.size >= KEPT) this.#waiting.delete(this.all()[0].id);
    this.#waiting.set(challenge.id, challenge);
    await learnGame(challenge.gameID);
    if (!this.#waiting.has(challenge.id)) return;
    this.#emit("arrived", { challenge });
    this.#emit("change");
  }

  /** @param {string} id @param {Json} news */
  #end(id, news) {
    const challenge = this.#waiting.get(id);
    if (challenge) this.#emit("ended", { challenge, news });
    this.#remove(id);
  }

  /** @param {string} id */
  #remove(id) {
    if (this.#waiting.delete(id)) this.#emit("change");
  }

  /** @param {string} type @param {Json} [detail] */
  #emit(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}

export const challenges = new Challenges();
