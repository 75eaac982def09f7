// Stepping through a match's history.

import { SeatedMembers } from "../club/seated-members.js";
import { fill, html, icon, redraw } from "../dom.js";
import { gameCalled, learnGame, matches } from "../net/client.js";
import { ignoreRefusal } from "../net/link.js";
import { address, shareable } from "../routes.js";
import { complain, linkField, notice, setTitle } from "../shell.js";
import { Table } from "../table/table.js";
import { deed, mood, situation } from "../table/words.js";
import { downloadLink } from "./match-buttons.js";
import { MatchLayout } from "./match-layout.js";
import { termsList } from "./match-terms.js";
import { control, ICONS, MoveList } from "./move-list.js";
import { Players } from "./players.js";
import { beforeLastMove, hasStaleCaption, Timeline } from "./timeline.js";

const PACE_MS = { turns: 800, rounds: 500, free: 90 };

export async function replayPage(root, signal, { id, code }) {
  matches.record(id).code ||= code;
  const timeline = new Timeline(id);
  let replay = null;
  try {
    for await (const _ of timeline.read()) {
      if (!timeline.line.length) continue;
      await learnGame(timeline.line[0].state.gameID);
      if (signal.aborted) return;
      if (!replay) fill(root, (replay = new Replay(id, timeline, signal)).element);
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

class Replay {
  #playing = null;
  #timeline;
  #game;
  #table;
  #players;
  #members;
  #moves;
  #layout;
  #download;
  #terms = html("div", {});
  #slider = html("input", { type: "range", min: 0, value: 0, "aria-label": "Step" });
  #toggle = control("Play", () => this.#play(!this.#playing));
  #advancing = false;

  constructor(id, timeline, signal) {
    const { code } = matches.record(id);
    this.#timeline = timeline;
    this.#game = gameCalled(timeline.line[0].state.gameID);
    this.#table = new Table(signal, null, { apart: true });
    this.#players = new Players(signal);
    this.#members = new SeatedMembers(signal, () => this.show(), { ratings: false });
    const stepped = () => {
      if (!this.#advancing || this.#moves.isAtEnd) this.#play(false);
      this.show();
    };
    this.#moves = new MoveList(signal, { stepped, middle: this.#toggle, replay: true });
    this.#download = downloadLink(id, code);
    this.#toggle.classList.replace("quiet", "primary");
    this.#slider.addEventListener("input", () => this.#moves.jump(this.#slider.valueAsNumber));
    signal.addEventListener("abort", () => clearInterval(this.#playing));
    setTitle("Replay", this.#game.title);

    const title = html("h1", {}, this.#game.title, html("span", { class: "tag" }, "replay"));
    const share = linkField("Replay link", shareable(address("replay", id, code)));
    const controls = html("div", { class: "controls" }, this.#slider, share, this.#download);
    this.#layout = new MatchLayout(signal, {
      about: html("div", { class: "about" }, title, this.#terms),
      doings: html("section", { class: "panel doings", "aria-label": "Replay" }, controls),
      table: this.#table,
      players: this.#players,
      moves: this.#moves,
    });
    this.element = this.#layout.element;
    this.element.classList.add("replay");
  }

  show() {
    const { line } = this.#timeline;
    this.#moves.show(line);
    const { index } = this.#moves;
    const [step, last] = [line[index], line.at(-1).state];
    // The board faces a player from the first step, before they had taken their seat.
    const state = step.state.phase === "waiting" ? { ...step.state, seat: last.seat } : step.state;
    const over = state.phase === "finished";
    this.#layout.announce(over ? situation(state) : deed(step), over ? mood(state) : "");
    this.#players.show(state, 0, this.#game, this.#members.of(last));
    const caption = hasStaleCaption(line, index) ? "" : state.caption;
    this.#table.show({ ...state, caption }, beforeLastMove(line, index));
    this.#layout.arrange(state, this.#game.pacing);
    redraw(this.#terms, [last.terms, line[0].at], () => termsList(last, line[0].at));
    this.#download.hidden = last.phase !== "finished";
    this.#slider.max = line.length - 1;
    this.#slider.value = index;
    this.#slider.setAttribute("aria-valuetext", `${index}: ${deed(step)}`);
  }

  #play(on) {
    const advance = () => {
      this.#advancing = true;
      this.#moves.jump(this.#moves.index + 1);
      this.#advancing = false;
    };
    if (on && this.#moves.isAtEnd) this.#moves.jump(0);
    clearInterval(this.#playing);
    this.#playing = on ? setInterval(advance, PACE_MS[this.#game.pacing] ?? PACE_MS.turns) : null;
    const name = on ? "Pause" : "Play";
    fill(this.#toggle, icon(ICONS[name])).setAttribute("aria-label", name);
    this.#toggle.title = name;
  }
}
