// @ts-check
// Which of a match's players are members, with their ratings and what the match did to them.

import { session } from "../net/client.js";
import { ignoreRefusal } from "../net/link.js";
import { sleep } from "../time.js";
import { clubAddress } from "./addresses.js";
import { profileOf, ratingIn } from "./profiles.js";

/** @import { Json, State } from "../../client.js" */

const MOST_SEATS = 16;
/** The archive has a match a moment after its end. */
const PAUSES_MS = [0, 300, 1000, 3000, 10_000];

export class SeatedMembers {
  /** By player id; null for a guest. @type {Map<string, Json | null>} */
  #profiles = new Map();
  /** By name. @type {Map<string, number>} */
  #changes = new Map();
  /** @type {State | undefined} */
  #state;
  #askedForChanges = false;
  #signal;
  #onChange;
  #ratings;

  /** @param {AbortSignal} signal @param {() => void} onChange */
  constructor(signal, onChange, { ratings = true } = {}) {
    this.#signal = signal;
    this.#onChange = () => signal.aborted || onChange();
    this.#ratings = ratings;
    session.on("player", () => this.#refresh(), { signal });
    session.on("update", ({ event, instanceID, change }) => {
      if (event !== "ratingChanged" || instanceID !== this.#state?.instanceID) return;
      this.#changes.set(session.player?.name ?? "", change);
      this.#refresh();
    }, { signal });
  }

  /** What the list of players shows of each member, by id. It asks for what is missing.
   * @param {State} state */
  of(state) {
    this.#state = state;
    for (const id of state.seats.slice(0, MOST_SEATS)) {
      if (this.#profiles.has(id) || state.bots[id]) continue;
      this.#profiles.set(id, null);
      this.#learn(id, state.players[id], Boolean(state.terms?.rated));
    }
    const rated = state.terms?.rated && this.#ratings;
    if (rated && state.phase === "finished" && !this.#askedForChanges) this.#learnChanges(state);
    const members = [...this.#profiles.values()].filter((it) => it !== null);
    return Object.fromEntries(members.map((profile) => [profile.id, {
      href: clubAddress("player", profile.name),
      rating: this.#ratings && (rated || Object.hasOwn(profile.ratings, state.gameID)) &&
        ratingIn(profile, state.gameID),
      change: this.#changes.get(profile.name),
    }]));
  }

  /** @param {string} id @param {string} name @param {boolean} fresh */
  async #learn(id, name, fresh) {
    const profile = await profileOf(name, { fresh });
    // By now, the name may be somebody else's.
    if (profile?.id !== id) return;
    this.#profiles.set(id, profile);
    this.#onChange();
  }

  #refresh() {
    for (const id of this.#profiles.keys()) {
      const name = this.#state?.players[id];
      if (name) this.#learn(id, name, true);
    }
  }

  /** An event tells only the player's own change, and only once. @param {State} state */
  async #learnChanges({ instanceID, gameID, players, seats, ending }) {
    this.#askedForChanges = true;
    if (ending && ending !== "agreed") return;
    const words = [`player=${players[seats[0]]}`, `game=${gameID}`, "limit=20"];
    for (const pause of PAUSES_MS) {
      await sleep(pause);
      if (this.#signal.aborted) return;
      const page = await session.once("ARC", ...words).catch(ignoreRefusal);
      const found = page?.matches.find((/** @type {Json} */ it) => it.instanceID === instanceID);
      if (!found?.rated) continue;
      this.#changes = new Map(Object.entries(found.ratingChanges));
      return this.#refresh();
    }
  }
}
