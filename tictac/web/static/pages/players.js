// Who sits at the table, whose turn it is, and their teams, scores and clocks.

import { changeMark, ratingMark } from "../club/marks.js";
import { html, redraw, setText } from "../dom.js";
import { colorOr, paint, seatMark } from "../table/colors.js";
import { drawScore } from "../table/notes.js";
import { awaited, plural } from "../table/words.js";
import { levelName, timeLeft } from "../terms.js";
import { readClock } from "./seat-clock.js";

const TICK_MS = 100;

export class Players {
  element = html("ul", { class: "players", role: "list", "aria-label": "Players" });
  /** A copy of the viewer's clock, for a page on which the list may be out of sight. */
  ownClock = html("span", { class: "clock own-clock", "aria-hidden": "true" });
  #state = null;
  #heard = 0;
  #near = null;
  #wasLow = false;
  #onLow;

  /** `onLow` is called when the viewer's own time becomes low. */
  constructor(signal, onLow = () => {}) {
    this.#onLow = onLow;
    const ticking = setInterval(() => this.#tick(), TICK_MS);
    signal.addEventListener("abort", () => clearInterval(ticking));
  }

  /** `heard` is when the state arrived. Without it, as in a replay, no clock runs.
   * `members` has, by id, a member's profile `href`, and perhaps their `rating` and its `change`. */
  show(state, heard, game, members = {}) {
    [this.#state, this.#heard] = [state, heard];
    const rows = state.seats.map((id) => ({
      id,
      seat: state.seatNumbers[id],
      name: state.players[id],
      member: members[id],
      part: partOf(state, id),
      scores: (state.scores ?? []).filter(({ seat }) => seat === state.seatNumbers[id]),
      ...seatMark(state, state.seatNumbers[id]),
      tag: tagOf(state, id),
      moving: awaited(state).includes(id) && game.pacing !== "free",
      won: state.winners.includes(id),
      timed: Boolean(readClock(state, id, this.#age) && (state.banks || game.pacing !== "free")),
      away: Boolean(heard) && state.phase !== "finished" && Object.hasOwn(state.away ?? {}, id),
    }));
    rows.sort((a, b) => a.part.order - b.part.order);
    const free = state.open ? state.capacity - rows.length : 0;
    const vacant = { class: "free", "data-seat": rows[0]?.seat === 0 ? 1 : 0 };
    redraw(this.element, [rows, free], () => [
      rows.map(playerRow),
      free > 0 && html("li", vacant, html("span", { class: "chip" }), plural(free, "free seat")),
    ]);
    this.element.classList.toggle("banked", Boolean(state.banks));
    this.face(this.#near);
    this.#tick();
  }

  /** Say which of two seats is at the near end of the board, or null if they are only listed. */
  face(near) {
    this.#near = near;
    for (const row of this.element.children)
      row.dataset.end = near === null ? "" : Number(row.dataset.seat) === near ? "near" : "far";
  }

  get #age() {
    return this.#heard ? (performance.now() - this.#heard) / 1000 : null;
  }

  #tick() {
    const own = this.element.querySelector(".you .clock");
    this.ownClock.hidden = !own;
    for (const clock of this.element.querySelectorAll(".clock")) {
      const row = clock.closest("li");
      const reading = readClock(this.#state, row.dataset.player, this.#age);
      const { text, note, share, running, low } = reading;
      row.style.setProperty("--left", share);
      row.classList.toggle("running", running);
      row.classList.toggle("low", low);
      setText(clock, text);
      setText(clock.nextSibling, note);
      if (clock !== own) continue;
      setText(this.ownClock, text);
      this.ownClock.classList.toggle("low", low);
      if (running && low && !this.#wasLow) this.#onLow();
      if (running) this.#wasLow = low;
    }
    for (const element of this.element.querySelectorAll(".away")) {
      const kept = this.#state.away[element.closest("li").dataset.player];
      const left = kept !== null && timeLeft(kept - this.#age);
      element.classList.toggle("dropped", Boolean(left));
      setText(element, left ? `Offline, ${left} to return` : "Away");
    }
  }
}

function tagOf({ seat, seatNumbers, bots, botLevels }, id) {
  if (seatNumbers[id] === seat) return "you";
  return bots[id] && `${levelName(botLevels?.[id] ?? bots[id]).toLowerCase()} bot`;
}

/** A player's team and role. Teammates are listed together, in the `order` of their teams. */
function partOf({ teams = [], playerRoles, seatNumbers }, id) {
  const order = teams.findIndex(({ seats }) => seats.includes(seatNumbers[id]));
  const [team, role = ""] = [teams[order], playerRoles?.[id]];
  const words = team && !role.includes(team.name) ? `${team.name} ${role}`.trim() : role;
  return { order, words, color: colorOr(team?.color) };
}

const memberName = (name, { href, rating, change }) => [
  html("a", { class: "name", href, "data-key": href }, html("bdi", {}, name)),
  rating && ratingMark(rating),
  change !== undefined && changeMark(change),
];

const playerRow = (
  { id, seat, name, member, part, scores, color, glyph, tag, moving, won, timed, away },
) =>
  html(
    "li",
    {
      class: [moving && "moving", tag === "you" && "you"].filter(Boolean).join(" "),
      "data-player": id,
      "data-seat": seat,
      style: paint(color),
    },
    html("span", { class: "chip", "aria-hidden": "true" }, glyph),
    html(
      "span",
      { class: "who" },
      member ? memberName(name, member) : html("bdi", { class: "name" }, name),
      tag && html("span", { class: tag === "you" ? "tag" : "tag bot" }, tag),
      won && html("span", { class: "tag won" }, "winner"),
    ),
    moving && html("span", { class: timed ? "unseen" : "tag turn" }, "to move"),
    timed &&
      html(
        "span",
        { class: "time" },
        html("span", { class: "clock", role: "timer" }),
        html("small", {}),
      ),
    (part.words || scores.length > 0 || away) &&
      html(
        "span",
        { class: "standing" },
        away && html("span", { class: "away" }),
        part.words &&
          html(
            "span",
            { class: "score" },
            part.color &&
              part.color !== color &&
              html("span", { class: "swatch", style: paint(part.color) }),
            part.words,
          ),
        scores.map(drawScore),
      ),
  );
