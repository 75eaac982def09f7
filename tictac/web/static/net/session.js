// A login that outlives its connections. It emits `status`, and `update` for each UPD.

import { pauses, sleep } from "../time.js";
import { ignoreRefusal, Link, Refused } from "./link.js";

const PATIENCE_MS = 60_000;
const PASSING = ["lost", "unavailable", "unknown_outcome", "limit", "internal"];

export class Session extends EventTarget {
  /** `out`, `connecting`, `online`, `reconnecting`, or `replaced` by another tab. */
  status = "out";
  /** The name, id and token, once logged in. */
  player = null;
  /** Why the session is `out`, if that was not the player's wish. */
  problem = "";
  #link = null;
  /** Resumptions that we gave up on. Each may yet complete, and replace a later one. */
  #strayLogins = 0;

  /** Log in, and stay so. If the server refuses the name, the status goes back to `out`. */
  async logIn({ name, token }) {
    this.problem = "";
    this.#become("connecting");
    let waits = pauses();
    for (;;) {
      const link = new Link((detail) => this.dispatchEvent(new CustomEvent("update", { detail })));
      try {
        ({ name, token } = await this.#greet(link, name, token));
        this.#link = link;
        this.#become("online");
        await link.closed;
        if (link.reason !== "limit") waits = pauses();
      } catch (error) {
        link.close();
        ignoreRefusal(error);
        if (!PASSING.includes(error.code)) return this.#end(error.message);
      }
      if (link.reason === "bye") return this.#end("");
      if (link.reason === "name_taken") return this.#end("Somebody else has taken that name.");
      if (link.reason === "replaced") {
        if (!this.#strayLogins) return this.#become("replaced");
        this.#strayLogins -= 1;
      }
      this.#become("reconnecting");
      await sleep(waits.next().value);
    }
  }

  /** Resign everything, and free the name. */
  async logOut() {
    const link = await this.#online(performance.now() + PATIENCE_MS);
    link.reason = "bye";
    await link.send("BYE").catch(ignoreRefusal);
    link.close();
  }

  /** Send a command on the present connection, with no waiting and no second try. */
  async once(verb, ...words) {
    if (this.status !== "online") throw new Refused("lost", "You are not connected.");
    return this.#link.send(verb, ...words);
  }

  /** Send a command that must not run twice. It is repeated only if it surely did nothing. */
  ask(verb, ...words) {
    return this.#repeat(["unavailable"], verb, words);
  }

  /** Send a command that is safe to repeat, until it is answered. */
  insist(verb, ...words) {
    return this.#repeat(["unavailable", "unknown_outcome", "lost"], verb, words);
  }

  async #repeat(codes, verb, words) {
    const deadline = performance.now() + PATIENCE_MS;
    for (const pause of pauses()) {
      const link = await this.#online(deadline);
      try {
        return await link.send(verb, ...words);
      } catch (error) {
        if (!codes.includes(error.code) || performance.now() > deadline) throw error;
      }
      await sleep(pause);
    }
  }

  async #online(deadline) {
    while (this.status !== "online") {
      if (["out", "replaced"].includes(this.status) || performance.now() > deadline) {
        throw new Refused("lost", "You are not connected.");
      }
      await sleep(50);
    }
    return this.#link;
  }

  async #greet(link, name, token) {
    await link.opened;
    if (token) this.#strayLogins += 1;
    this.player = await link.send("CON", name, token && `token=${token}`);
    if (token) {
      this.#strayLogins -= 1;
      await link.send("PNG"); // It is answered after the states of all our seats.
    }
    return this.player;
  }

  #end(problem) {
    this.player = null;
    this.problem = problem;
    this.#become("out");
  }

  #become(status) {
    if (status === this.status) return;
    this.status = status;
    this.dispatchEvent(new Event("status"));
  }
}
