// @ts-check
// The list of a match's moves, with the buttons and keys that step through it.

import { html, icon, isTyping, redraw } from "../dom.js";
import { deed, nameAt } from "../table/words.js";
import { spentText } from "../time.js";

/** @import { Step } from "./timeline.js" */

const LISTED_STEPS = 400;
/** @type {Record<string, string>} */
export const ICONS = {
  First: "M6 6v12M18 6l-7 6 7 6",
  Previous: "M15 6l-7 6 7 6",
  Play: "M8 5v14l11-7z",
  Pause: "M9 6v12M15 6v12",
  Next: "M9 6l7 6-7 6",
  Last: "M18 6v12M6 6l7 6-7 6",
  "Flip the board": "M8 19V5M4 9l4-4 4 4M16 5v14M12 15l4 4 4-4",
};

/** @param {string} name @param {() => void} onclick */
export const control = (name, onclick) =>
  html(
    "button",
    { type: "button", class: "icon quiet", "aria-label": name, title: name, onclick },
    icon(ICONS[name]),
  );

export class MoveList {
  #list = html("ol", { class: "steps", tabindex: 0, "aria-label": "Moves so far" });
  #first = control("First", () => this.jump(0));
  #previous = control("Previous", () => this.jump(this.index - 1));
  #next = control("Next", () => this.jump(this.index + 1));
  #last = control("Last", () => this.jump(Infinity));
  /** @type {Step[]} */
  #line = [];
  /** The seq of the step that is shown, or null to follow the latest. @type {number | null} */
  #chosen = null;
  /** @type {HTMLElement | undefined} */
  #current;
  #page;

  /**
   * @param {AbortSignal} signal
   * @param {object} page
   * @param {() => void} page.stepped Asks for everything to be shown again.
   * @param {(event: KeyboardEvent) => boolean} [page.keeps] Whether the game has a use for a key.
   * @param {HTMLElement} [page.middle] A button to put among the others.
   * @param {boolean} [page.replay] A replay starts at the first step, and shows each move's time.
   */
  constructor(signal, page) {
    this.#page = page;
    if (page.replay) this.#chosen = -1;
    this.#first.classList.add("end");
    this.#last.classList.add("end");
    this.#previous.classList.add("earlier");
    const all = [this.#first, this.#previous, page.middle, this.#next, this.#last];
    this.buttons = html("div", { class: "stepping" }, all);
    this.element = html(
      "section",
      { class: "panel history", "aria-label": "History" },
      this.buttons,
      this.#list,
    );
    addEventListener("keydown", (event) => this.#onKey(event), { capture: true, signal });
    const resizing = new ResizeObserver(() => this.#scroll());
    resizing.observe(this.#list);
    signal.addEventListener("abort", () => resizing.disconnect());
  }

  get index() {
    const chosen = this.#chosen ?? Infinity;
    return Math.max(0, this.#line.findLastIndex(({ seq }) => seq <= chosen));
  }

  get isAtEnd() {
    return this.index >= this.#line.length - 1;
  }

  /** @param {number} index */
  jump(index) {
    const following = index >= this.#line.length - 1 && !this.#page.replay;
    const step = this.#line[Math.max(0, Math.min(index, this.#line.length - 1))];
    this.#chosen = following || !step ? null : step.seq;
    this.#page.stepped();
  }

  /** Only the steps around the chosen one are in the document, however long the match.
   * @param {Step[]} line */
  show(line) {
    this.#line = line;
    const [index, { replay }] = [this.index, this.#page];
    // After a takeback, the step that was chosen may be the latest again.
    if (this.isAtEnd && !replay) this.#chosen = null;
    for (const it of [this.#first, this.#previous]) it.setAttribute("aria-disabled", index === 0);
    for (const it of [this.#next, this.#last]) it.setAttribute("aria-disabled", this.isAtEnd);

    const block = Math.floor(index / LISTED_STEPS) * LISTED_STEPS;
    const entries = listed(line, Math.max(replay ? 0 : 1, block - 2), block + LISTED_STEPS + 2);
    redraw(this.#list, entries, () => entries.map((entry) => this.#draw(entry)));
    const current = this.#list.querySelector(`[data-index="${index}"]`) ?? undefined;
    if (current === this.#current && current) return;
    this.#current?.removeAttribute("aria-current");
    (this.#current = current)?.setAttribute("aria-current", "step");
    requestAnimationFrame(() => this.#scroll());
  }

  /** Bring the chosen step to the middle of the list. */
  #scroll() {
    const { offsetTop = 0, offsetLeft = 0, offsetWidth = 0 } = this.#current ?? {};
    this.#list.scrollTo(
      offsetLeft + (offsetWidth - this.#list.clientWidth) / 2,
      offsetTop - this.#list.clientHeight / 2,
    );
  }

  /** @param {ReturnType<typeof listed>[number]} entry */
  #draw({ index, kind, number, text, said, spent }) {
    const time = this.#page.replay && spent !== null && spentText(spent);
    const attributes = {
      type: "button",
      tabindex: -1,
      title: said,
      onclick: () => this.jump(index),
    };
    return html(
      "li",
      { class: kind, "data-index": index },
      number > 0 && html("span", { class: "ordinal" }, number),
      html("button", attributes, html("bdi", {}, text), time && [" ", html("small", {}, time)]),
    );
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { index } = this;
    const to = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: Infinity }[event.key];
    if (to === undefined || isTyping(event) || this.#page.keeps?.(event)) return;
    if (!this.element.checkVisibility()) return;
    // On the table, the arrows belong to whoever plays or reads it by keyboard.
    const target = /** @type {Element} */ (event.target);
    if (target.matches(".board:not(.pointed), .frame :not(.board), .drafts *")) return;
    event.preventDefault();
    event.stopPropagation();
    this.jump(to);
  }
}

/**
 * What to list for some of the steps. Two players' open moves stand in two columns, numbered by the
 * row as in chess or, on a board of intersections, by the move as in go.
 * @param {Step[]} line
 * @param {number} from
 * @param {number} to
 */
function listed(line, from, to) {
  const paired = line.at(-1)?.state.capacity === 2;
  const byMove = !paired || line.at(-1)?.state.board?.intersections;
  let [moves, rows, rowIsOpen] = [0, 0, false];
  return line.slice(0, to).map((step, index) => {
    const [said, before] = [deed(step), line[index - 1]];
    const spent = step.change === "played" && step.at && before?.at ? step.at - before.at : null;
    if (step.change !== "played") {
      rowIsOpen = false;
      return { index, kind: "happening", number: 0, text: said, said, spent };
    }
    // While stones are counted, both may move, and what they do is no move of the record.
    if (step.state.board?.intersections && before?.state.turn.length > 1) {
      rowIsOpen = false;
      const text = `${step.name}: ${step.move}`;
      return { index, kind: "happening", number: 0, text: step.move ? text : said, said, spent };
    }
    const second = step.name === nameAt(step.state, 1);
    const opens = !(second && rowIsOpen);
    [moves, rows, rowIsOpen] = [moves + 1, rows + Number(opens), !second];
    const number = byMove ? moves : opens ? rows : 0;
    const kind = !paired ? "whole" : second ? "second" : "first";
    return { index, kind, number, text: paired ? step.move ?? said : said, said, spent };
  }).slice(from);
}
