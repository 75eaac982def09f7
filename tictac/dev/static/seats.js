// @ts-check
// Every seat and the observer: side by side, or one of them large and the others small.

import { fill, setStyle } from "../../web/static/dom.js";
import { Seat } from "./seat.js";

export class Seats {
  /** By name. The observer's is "". @type {Map<string, Seat>} */
  #seats = new Map();
  /** The seat that is large. @type {string | null} */
  #chosen = null;
  #layout = "follow";
  #match = "";
  #step = -1;
  #element;
  #send;

  /** @param {HTMLElement} element @param {import("./connection.js").Send} send */
  constructor(element, send) {
    this.#element = element;
    this.#send = send;
  }

  /** @param {string} layout @param {boolean} telnet */
  arrange(layout, telnet) {
    this.#layout = layout;
    this.#element.className = `${layout === "all" ? "dev-all" : "dev-one"} ${
      telnet ? "dev-telnet" : ""
    }`;
    this.#choose(this.#chosen);
  }

  /** @param {import("./connection.js").Snapshot} snapshot */
  show({ scene, bots, loads, matches }) {
    // While the game can't be shown, the last tables stay, faded.
    this.#element.inert = !scene.seats.length;
    if (!scene.game || !scene.seats.length) return;
    const names = scene.seats.map(({ name }) => name);
    // A table takes some things for fixed within a match, which new rules may have changed.
    const match = JSON.stringify([loads, matches, names]);
    const focused = [...this.#seats.values()].some((seat) => seat.hasFocus);
    if (match !== this.#match) this.#build(names, match);
    for (const seat of scene.seats) {
      this.#seats.get(seat.name)?.show(seat, scene.game, bots[seat.name] ?? "");
    }
    const people = scene.turn.filter((name) => !bots[name]);
    const moved = scene.position !== this.#step && this.#layout !== "stay";
    const gone = this.#chosen === null || !this.#seats.has(this.#chosen);
    const follows = moved && people.length > 0 && !people.includes(this.#chosen ?? "");
    this.#choose(gone || follows ? people[0] ?? names[0] : this.#chosen);
    this.#step = scene.position;
    // The keyboard follows the turn, unless it is in use elsewhere on the page.
    const chosen = this.#seats.get(this.#chosen ?? "");
    if ((focused || document.activeElement === document.body) && !chosen?.hasFocus) chosen?.focus();
  }

  /** @param {string[]} names @param {string} match */
  #build(names, match) {
    for (const seat of this.#seats.values()) seat.close();
    this.#match = match;
    this.#seats = new Map(
      names.map((name) => [name, new Seat(name, this.#send, () => this.#choose(name))]),
    );
    fill(this.#element, [...this.#seats.values()].map((seat) => seat.element));
    const columns = names.length <= 4 ? 2 : names.length <= 9 ? 3 : 4;
    setStyle(this.#element, { "--others": String(names.length - 1), "--columns": String(columns) });
  }

  /** @param {string | null} chosen */
  #choose(chosen) {
    this.#chosen = chosen;
    for (const [name, seat] of this.#seats) seat.place(name === chosen, this.#layout === "all");
  }
}
