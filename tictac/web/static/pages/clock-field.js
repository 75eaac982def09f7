// @ts-check
// The part of the dialog for a new match that chooses its clock: a usual one, or a custom one.

import { Refused } from "../../client.js";
import { html } from "../dom.js";
import { clockPresets, isOffered } from "../net/client.js";
import { clockName, DAY, HOUR, MINUTE } from "../terms.js";
import { field } from "./options.js";

/** @typedef {Record<string, string | number>} Options */
/** @typedef {{label: string, options: () => Options, fields?: HTMLElement}} Choice */
/** @typedef {{label: string, kind: string, options: Options}} Preset */

const MOST_SECONDS = 30 * DAY;
const SLOW = "A slow match: you can close the page, and come back for your move.";
const USUAL_CLOCKS = new Map([
  ["chess", "10+0"],
  ["go", "20 min + 5×30 s"],
]);

/** The preset that a game's players expect, if they expect one. @param {string} gameID */
export const usualClock = (gameID) => USUAL_CLOCKS.get(gameID);

/**
 * @param {{clock?: number}} game
 * @param {string} [chosen] A preset's label, or `none`. By default, the game's own clock.
 * @returns {{element: HTMLElement, options: () => Options}}
 */
export function clockField({ clock = 0 }, chosen) {
  /** @type {Record<string, Record<string, Choice | false>>} */
  const groups = {
    Simple: {
      usual: clock > 0 && { label: clockName({ move: clock }), options: () => ({}) },
      none: { label: "No clock", options: () => (clock ? moveOptions(0) : {}) },
    },
    "In one sitting": presetChoices((kind) => kind !== "slow"),
    "Over days": presetChoices((kind) => kind === "slow"),
    Custom: {
      bank: isOffered("clock.bank") && bankChoice(),
      move: moveChoice(clock),
      days: isOffered("match.slow") && daysChoice(),
    },
  };
  /** @type {Map<string, Choice>} */
  const choices = new Map();
  const list = html("select");
  for (const [label, group] of Object.entries(groups)) {
    const entries = Object.entries(group).map(([value, choice]) => {
      if (choice) choices.set(value, choice);
      return choice && html("option", { value, selected: value === chosen }, choice.label);
    });
    if (entries.some(Boolean)) list.append(html("optgroup", { label }, entries));
  }

  const current = () => /** @type {Choice} */ (choices.get(list.value));
  const custom = html("div");
  const show = () => {
    const { fields } = current();
    const slow = !fields && "match.slow" in current().options();
    custom.hidden = !fields && !slow;
    custom.replaceChildren(fields ?? hint(SLOW));
  };
  list.addEventListener("change", show);
  show();
  const element = html("div", { class: "fields" }, field("Clock", list), custom);
  return { element, options: () => current().options() };
}

/** @param {(kind: string) => boolean} wanted @returns {Record<string, Choice>} */
function presetChoices(wanted) {
  /** @type {Preset[]} */
  const presets = clockPresets().filter((/** @type {Preset} */ it) => wanted(it.kind));
  return Object.fromEntries(presets.map(({ label, kind, options }) => [
    label,
    { label: kind === "slow" ? label : `${label} (${kind})`, options: () => options },
  ]));
}

/** @returns {Choice} */
function bankChoice() {
  const minutes = numberInput(10, 0, MOST_SECONDS / MINUTE);
  const increment = numberInput(0, 0, MOST_SECONDS);
  const periods = numberInput(0, 0, 100, 1);
  const period = numberInput(30, 0, MOST_SECONDS);
  const fields = html(
    "div",
    { class: "fields paired" },
    field("Minutes each", minutes),
    field("Increment (s)", increment),
    field("Overtime periods", periods),
    field("Each period (s)", period),
    hint(`From ${HOUR / MINUTE} minutes each, the match is slow: you can leave and come back.`),
  );
  const options = () => {
    const [bank, added, count] = [seconds(minutes, MINUTE), seconds(increment), seconds(periods)];
    if (!bank && (added || !count)) throw unusable("Give each player some minutes.");
    if (count && !seconds(period)) throw unusable("Give each period of overtime some seconds.");
    return {
      "clock.bank": bank || "",
      "clock.increment": added || "",
      "clock.periods": count ? `${count}x${seconds(period)}` : "",
    };
  };
  return { label: "Minutes, increment and overtime…", fields, options };
}

/** @param {number} usual @returns {Choice} */
function moveChoice(usual) {
  const input = numberInput(usual || 60, 0);
  const fields = field("Seconds for a move", input, "0 for no limit.");
  return { label: "Seconds a move…", fields, options: () => moveOptions(seconds(input)) };
}

/** Quick match takes only the dotted spelling, and the first release only the plain one.
 * @param {number} limit */
const moveOptions = (limit) => ({ [isOffered("clock.move") ? "clock.move" : "clock"]: limit });

/** @returns {Choice} */
function daysChoice() {
  const input = numberInput(2, 0.5, MOST_SECONDS / DAY);
  input.required = true;
  const options = () => ({ "clock.move": seconds(input, DAY), "match.slow": "yes" });
  return { label: "Days a move…", fields: field("Days for a move", input, SLOW), options };
}

/** @param {number} value @param {number} min @param {number} [max] @param {number} [step] */
const numberInput = (value, min, max, step) =>
  html("input", { type: "number", inputmode: "decimal", value, min, max, step: step ?? "any" });

/** An empty field counts as 0. @param {HTMLInputElement} input @param {number} unit */
const seconds = (input, unit = 1) => Math.round(Number(input.value) * unit * 1000) / 1000;

/** @param {string} text */
const hint = (text) => html("small", { class: "muted" }, text);

/** @param {string} sentence */
const unusable = (sentence) => new Refused("bad_argument", sentence);
