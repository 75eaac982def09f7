// Who sits at the table, whose turn it is, and their clocks.

import { html, redraw, setText } from "../dom.js";
import { paint, seatMark } from "../table/colors.js";
import { plural } from "../table/words.js";

const TICK_MS = 200;
const HURRY_SECONDS = 10;

export class Players {
  element = html("ul", { class: "players", "aria-label": "Players" });
  #clock = null;

  constructor(signal) {
    const ticking = setInterval(() => this.#tick(), TICK_MS);
    signal.addEventListener("abort", () => clearInterval(ticking));
  }

  /** `heard` is when the state arrived. Without it, as in a replay, no clock runs. */
  show(state, heard, game) {
    this.#clock = heard && state.clock && { ...state.clock, ends: heard + 1000 * state.clock.left };
    const rows = state.seats.map((id) => ({
      name: state.players[id],
      ...seatMark(state, state.seatNumbers[id]),
      tag: state.seatNumbers[id] === state.seat ? "you" : state.bots[id] && `${state.bots[id]} bot`,
      moving: state.turn.includes(id) && game.pacing !== "free",
      won: state.winners.includes(id),
    }));
    const free = state.open ? state.capacity - rows.length : 0;
    const timed = Boolean(this.#clock);
    redraw(this.element, [rows, free, timed], () => [
      rows.map((row) => playerRow(row, timed)),
      free > 0 &&
        html("li", { class: "free" }, html("span", { class: "chip" }), plural(free, "free seat")),
    ]);
    this.#tick();
  }

  #tick() {
    if (!this.#clock) return;
    const left = Math.max(0, (this.#clock.ends - performance.now()) / 1000);
    this.element.style.setProperty("--left", left / this.#clock.seconds);
    for (const clock of this.element.querySelectorAll(".clock")) {
      setText(clock, duration(Math.ceil(left)));
      clock.classList.toggle("hurry", left < HURRY_SECONDS);
    }
  }
}

const playerRow = ({ name, color, glyph, tag, moving, won }, timed) =>
  html(
    "li",
    { class: moving && (timed ? "moving timed" : "moving"), style: paint(color) },
    html("span", { class: "chip", "aria-hidden": "true" }, glyph),
    html("bdi", { class: "name" }, name),
    tag && html("span", { class: tag === "you" ? "tag" : "tag bot" }, tag),
    won && html("span", { class: "tag won" }, "winner"),
    moving && html("span", { class: timed ? "unseen" : "tag turn" }, "to move"),
    moving && timed && html("span", { class: "clock", role: "timer" }),
  );

function duration(seconds) {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  if (hours >= 24) return `${Math.floor(hours / 24)} d ${hours % 24} h`;
  if (hours) return `${hours} h ${minutes} min`;
  return `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
}
