// Stepping through a match's history.

import { fill, html, icon, isTyping, redraw, setText } from "../dom.js";
import { codeWord, gameCalled, learnGame, matches, session } from "../net/client.js";
import { ignoreRefusal } from "../net/link.js";
import { completed } from "../net/matches.js";
import { address, shareable } from "../routes.js";
import { complain, linkField, notice, setTitle } from "../shell.js";
import { Table } from "../table/table.js";
import { deed, mood, situation } from "../table/words.js";
import { Players } from "./players.js";

const MOST_STEPS = 20_000;
const LISTED_STEPS = 100;
const PACE_MS = { turns: 800, rounds: 500, free: 90 };
const ICONS = {
  First: "M6 6v12M18 6l-7 6 7 6",
  Previous: "M15 6l-7 6 7 6",
  Play: "M8 5v14l11-7z",
  Pause: "M9 6v12M15 6v12",
  Next: "M9 6l7 6-7 6",
  Last: "M18 6v12M6 6l7 6-7 6",
};

export async function replayPage(root, signal, { id, code }) {
  matches.record(id).code ||= code;
  let replay = null;
  try {
    for await (const steps of history(id, signal)) {
      if (!replay) fill(root, (replay = new Replay(id, steps, signal)).element);
      replay.show();
    }
  } catch (error) {
    ignoreRefusal(error);
    const missing = error.code === "no_such_match";
    const why = missing
      ? "The match is gone, or it is private and the link lacks its code."
      : error.message;
    if (replay) complain(error);
    else fill(root, notice("There is no replay", why));
  }
}

/** Yields the same list of steps, longer by a page each time. */
async function* history(id, signal) {
  const steps = [];
  let after = "";
  do {
    const page = await session.insist(
      "HIS",
      id,
      codeWord(id),
      "limit=500",
      after && `after=${after}`,
    );
    if (page.steps.length) await learnGame(page.steps[0].state.gameID);
    if (signal.aborted) return;
    for (const step of page.steps)
      steps.push({ ...step, state: completed(step.state, steps.at(-1)?.state) });
    if (steps.length) yield steps;
    after = page.next;
  } while (after && steps.length < MOST_STEPS);
}

class Replay {
  #at = 0;
  #playing = null;
  #steps;
  #game;
  #table;
  #players;
  #headline = html("p", { class: "headline", role: "status" });
  #list = html("ol", { class: "steps" });
  #slider = html("input", { type: "range", min: 0, value: 0, "aria-label": "Step" });
  #toggle = control("Play", () => this.#play(!this.#playing));

  constructor(id, steps, signal) {
    this.#steps = steps;
    this.#game = gameCalled(steps[0].state.gameID);
    this.#table = new Table(signal, null);
    this.#players = new Players(signal);
    this.#slider.addEventListener("input", () => this.#jump(this.#slider.valueAsNumber));
    addEventListener("keydown", (event) => this.#onKey(event), { capture: true, signal });
    signal.addEventListener("abort", () => clearInterval(this.#playing));
    setTitle("Replay", this.#game.title);
    this.element = this.#layOut(shareable(address("replay", id, matches.record(id).code)));
  }

  show() {
    const step = this.#steps[this.#at];
    const over = step.state.phase === "finished";
    setText(this.#headline, over ? situation(step.state) : deed(step));
    this.#headline.dataset.mood = over ? mood(step.state) : "";
    this.#players.show(step.state, 0, this.#game);
    this.#table.show(step.state);
    this.#slider.max = this.#steps.length - 1;
    this.#slider.value = this.#at;
    this.#slider.setAttribute("aria-valuetext", `${step.seq}: ${deed(step)}`);
    this.#listSteps();
  }

  #layOut(url) {
    const buttons = html(
      "div",
      { class: "row spread" },
      control("First", () => this.#jump(0)),
      control("Previous", () => this.#jump(this.#at - 1)),
      this.#toggle,
      control("Next", () => this.#jump(this.#at + 1)),
      control("Last", () => this.#jump(Infinity)),
    );
    this.#toggle.classList.add("primary");
    const title = html("h1", {}, this.#game.title, html("span", { class: "tag" }, "replay"));
    const controls = html(
      "div",
      { class: "controls" },
      buttons,
      this.#slider,
      linkField("Replay link", url),
    );
    return html(
      "div",
      { class: "match" },
      html("section", { class: "panel seats" }, title, this.#players.element),
      html("div", { class: "stage" }, this.#headline, this.#table.element),
      html("section", { class: "panel doings", "aria-label": "Replay" }, controls),
      html(
        "section",
        { class: "panel chat", "aria-label": "Steps" },
        html("h2", {}, "Steps"),
        this.#list,
      ),
    );
  }

  /** Only the steps around the present one are in the document, however long the match. */
  #listSteps() {
    const block = Math.floor(this.#at / LISTED_STEPS) * LISTED_STEPS;
    const first = Math.max(0, block - 1);
    const near = this.#steps.slice(first, block + LISTED_STEPS + 1);
    const item = (step, index) => {
      const attributes = { type: "button", tabindex: -1, onclick: () => this.#jump(first + index) };
      return html("li", {}, html("button", attributes, html("span", {}, step.seq), deed(step)));
    };
    redraw(this.#list, [first, near.length], () => near.map(item));
    this.#list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const current = this.#list.children[this.#at - first];
    current.setAttribute("aria-current", "step");
    this.#list.scrollTop = current.offsetTop - this.#list.clientHeight / 2;
  }

  #onKey(event) {
    const to = { ArrowLeft: this.#at - 1, ArrowRight: this.#at + 1, Home: 0, End: Infinity }[
      event.key
    ];
    // Within the board, the arrows belong to whoever reads it cell by cell.
    if (to === undefined || isTyping(event) || event.target.matches(".board:focus-visible")) return;
    event.preventDefault();
    event.stopPropagation();
    this.#jump(to);
  }

  #jump(to) {
    this.#play(false);
    this.#at = Math.max(0, Math.min(to, this.#steps.length - 1));
    this.show();
  }

  #play(on) {
    const atEnd = () => this.#at === this.#steps.length - 1;
    const advance = () => {
      if (!atEnd()) this.#at += 1;
      if (atEnd()) this.#play(false);
      this.show();
    };
    if (on && atEnd()) this.#jump(0);
    clearInterval(this.#playing);
    this.#playing = on ? setInterval(advance, PACE_MS[this.#game.pacing] ?? PACE_MS.turns) : null;
    fill(this.#toggle, icon(ICONS[on ? "Pause" : "Play"])).setAttribute(
      "aria-label",
      on ? "Pause" : "Play",
    );
  }
}

const control = (name, onclick) =>
  html("button", { type: "button", class: "icon", "aria-label": name, onclick }, icon(ICONS[name]));
