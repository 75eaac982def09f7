// @ts-check
// Looking back at earlier moves while a match goes on.

import { ignoreRefusal } from "../net/link.js";
import { byKey, keyName } from "../table/choosing.js";
import { MoveList } from "./move-list.js";
import { beforeLastMove, hasStaleCaption, Timeline } from "./timeline.js";

/** @import { State } from "../../client.js" */

export class Past {
  #timeline;
  #redraw;
  #signal;
  /** @type {State | undefined} */
  #state;
  #reading = false;
  /** Whether HIS has to be read, once any reading that is under way has ended. */
  #wanted = false;
  /** Whether the history was last read from its start after the match had ended. */
  #revealed = false;

  /** @param {string} id @param {AbortSignal} signal @param {() => void} redraw */
  constructor(id, signal, redraw) {
    this.#timeline = new Timeline(id);
    this.#signal = signal;
    this.#redraw = redraw;
    this.moves = new MoveList(signal, {
      keeps: (event) => Boolean(this.#state && byKey(this.#state, keyName(event))),
      stepped: () => {
        // A game with secrets names no moves in its states, so they are read only when wanted.
        if ((this.#timeline.hasGuesses || this.#canReveal) && !this.moves.isAtEnd) this.#read();
        redraw();
      },
    });
  }

  /**
   * Take in the latest state. Gives the earlier `step` that is being looked at, if any, the
   * state to be `shown` on the table, and the state `before` the last move there.
   * @param {State} state
   */
  follow(state) {
    this.#state = state;
    if (this.#timeline.add(state) || (this.#wanted && !this.#reading)) this.#read();
    const line = this.#timeline.line.filter((step) => step.state.phase !== "waiting");
    this.moves.show(line);
    const { index, isAtEnd } = this.moves;
    const step = isAtEnd ? null : line[index];
    const present = hasStaleCaption(line, index) ? { ...state, caption: "" } : state;
    const shown = step ? { ...step.state, turn: [], awaited: [] } : present;
    return { step, shown, before: beforeLastMove(line, index) };
  }

  get #canReveal() {
    return this.#state?.phase === "finished" && this.#timeline.hasSecrets && !this.#revealed;
  }

  /** A reading that fails is tried again at the next state. */
  async #read() {
    this.#wanted = true;
    if (this.#reading) return;
    [this.#reading, this.#wanted] = [true, false];
    const anew = this.#canReveal;
    try {
      for await (const _ of this.#timeline.read({ anew })) if (this.#signal.aborted) return;
      this.#revealed ||= anew;
    } catch (error) {
      this.#wanted = true;
      return ignoreRefusal(error);
    } finally {
      this.#reading = false;
    }
    this.#redraw();
  }
}
