// @ts-check
// One seat: its heading, and the real page's table, scaled to fit the room that it gets.

import { completed } from "../../web/client.js";
import { button, html, redraw, setStyle, setText } from "../../web/static/dom.js";
import { Players } from "../../web/static/pages/players.js";
import { paint, seatMark } from "../../web/static/table/colors.js";
import { Table } from "../../web/static/table/table.js";
import { mood, situation } from "../../web/static/table/words.js";

const PLAYERS = { "": "You", random: "Random bot", strong: "Strong bot" };
const NOTICES = 3;

export class Seat {
  #leaving = new AbortController();
  #moving = false;
  #name;
  #send;
  #table;
  #opener;
  #bot;
  #players = new Players(this.#leaving.signal);
  #chip = html("span", { class: "chip", "aria-hidden": "true" });
  #role = html("span", { class: "tag" });
  #headline = html("p", { class: "headline" });
  #notices = html("ul", { class: "dev-notices" });
  #telnet = html("pre", { class: "dev-code" });
  #typed = html("input", { autocomplete: "off", placeholder: "Type a move" });
  #sheet;
  #window;

  /**
   * @param {string} name Empty for the observer.
   * @param {import("./connection.js").Send} send
   * @param {() => void} choose
   */
  constructor(name, send, choose) {
    const called = name || "Observer";
    this.#name = name;
    this.#send = send;
    this.#table = new Table(this.#leaving.signal, name ? this.#play.bind(this) : null, {
      apart: true,
    });
    const enter = () => {
      choose();
      if (!this.hasFocus) this.focus();
    };
    this.#opener = button(called, enter, { class: "quiet" });
    const options = Object.entries(PLAYERS).map(([value, text]) => html("option", { value }, text));
    const onchange = () => send("bot", { name, level: this.#bot.value || null });
    this.#bot = html("select", { "aria-label": `Who plays ${name}`, onchange }, options);
    this.#typed.ariaLabel = `A move by ${name}`;
    const onsubmit = async (/** @type {Event} */ event) => {
      event.preventDefault();
      if (this.#typed.value.trim() && await this.#play(this.#typed.value)) this.#typed.value = "";
    };
    const prompt = html(
      "form",
      { class: "row joined", onsubmit },
      this.#typed,
      html("button", {}, "Send"),
    );
    this.#sheet = html(
      "div",
      { class: "dev-sheet" },
      html(
        "div",
        { class: "dev-page" },
        this.#players.element,
        this.#table.element,
        this.#table.notes,
      ),
      html("div", { class: "dev-terminal" }, this.#telnet, name && prompt),
      this.#notices,
    );
    this.#window = html("div", { class: "dev-window" }, this.#sheet);
    const heading = html(
      "header",
      {},
      name && this.#chip,
      html("h2", {}, this.#opener),
      this.#role,
      this.#headline,
      name && this.#bot,
    );
    this.element = html(
      "section",
      { class: "dev-seat", "aria-label": called },
      heading,
      this.#window,
    );
    this.#window.addEventListener("click", enter);
    this.#window.addEventListener("focusin", choose);
    const fitting = new ResizeObserver(() => this.#fit());
    fitting.observe(this.#window);
    fitting.observe(this.#sheet);
    this.#leaving.signal.addEventListener("abort", () => fitting.disconnect());
  }

  get hasFocus() {
    return this.#window.contains(document.activeElement);
  }

  /** Keys go to the table that has the focus. */
  focus() {
    if (this.#typed.checkVisibility()) this.#typed.focus();
    else this.#table.focus();
  }

  /** @param {boolean} chosen @param {boolean} equal Whether all seats are the same size. */
  place(chosen, equal) {
    this.element.classList.toggle("chosen", chosen);
    this.#opener.setAttribute("aria-pressed", chosen);
    this.#sheet.inert = !chosen && !equal;
  }

  /**
   * @param {import("./connection.js").SeatScene} scene
   * @param {import("./connection.js").Game} game
   * @param {string} bot
   */
  show({ state: sent, telnet, notices }, game, bot) {
    const state = completed(sent);
    const { color, glyph } = seatMark(state, state.seat);
    setStyle(this.#chip, paint(color));
    setText(this.#chip, glyph);
    setText(this.#role, state.playerRoles?.[this.#name] ?? "");
    setText(this.#headline, situation(state, game));
    this.element.dataset.mood = this.#headline.dataset.mood = mood(state);
    this.#bot.value = bot;
    this.#players.show(state, 0, game);
    this.#table.show(state);
    setText(this.#telnet, telnet);
    const last = notices.slice(-NOTICES);
    redraw(this.#notices, last, () => last.map((text) => html("li", {}, text)));
  }

  close() {
    this.#leaving.abort();
  }

  /** Gives whether the move was accepted. @param {string} move */
  async #play(move) {
    if (this.#moving) return false;
    this.#moving = true;
    const refusal = await this.#send("step", { step: { kind: "play", name: this.#name, move } });
    this.#moving = false;
    return !refusal;
  }

  #fit() {
    const [room, sheet] = [this.#window, this.#sheet];
    const scale = Math.min(
      1,
      room.clientWidth / sheet.offsetWidth,
      room.clientHeight / sheet.offsetHeight,
    );
    setStyle(sheet, { "--scale": String(scale || 1) });
  }
}
