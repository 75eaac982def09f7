// @ts-check
// The fields of the dialog for a new match, one for each of a game's options.

import { html } from "../dom.js";

/**
 * @typedef {object} OptionType The type of its default says which kind of option it is.
 * @property {string} label
 * @property {boolean | number | string} default
 * @property {number} [low]
 * @property {number} [high]
 * @property {string[]} [choices]
 */

/** @param {string} name @param {HTMLElement} control @param {string} [help] */
export const field = (name, control, help) =>
  html(
    "label",
    { class: "field" },
    html("span", {}, name),
    control,
    help && html("small", {}, help),
  );

/** @param {string[][]} choices Each has a value and its text. @param {string} [chosen] */
export const select = (choices, chosen) =>
  html(
    "select",
    {},
    choices.map(([value, text]) => html("option", { value, selected: value === chosen }, text)),
  );

/** @param {string} label @param {boolean} checked */
export function toggle(label, checked) {
  const input = html("input", { type: "checkbox", role: "switch", checked });
  return { input, element: html("label", { class: "switch" }, input, label) };
}

/** A few choices, side by side.
 * @param {string} name @param {string[][]} choices As for `select`. @param {string} chosen */
export function radios(name, choices, chosen) {
  const labels = choices.map(([value, text]) =>
    html(
      "label",
      {},
      html("input", { type: "radio", name, value, checked: value === chosen }),
      text,
    )
  );
  const element = html(
    "fieldset",
    { class: "radios" },
    html("legend", {}, name),
    html("div", {}, labels),
  );
  return { element, value: () => element.querySelector(":checked").value };
}

/**
 * @param {string} key
 * @param {string} help
 * @param {OptionType} [type] An option without one is free text.
 * @returns {{key: string, element: HTMLElement, value: () => string}}
 */
export function optionField(key, help, type) {
  if (!type) {
    const input = html("input", { autocapitalize: "off" });
    return { key, element: field(key, input, help), value: () => input.value.trim() };
  }
  const { label, default: usual, low = 0, high = 1000, choices = [] } = type;
  if (typeof usual === "boolean") {
    const { input, element } = toggle(label || key, usual);
    return { key, element, value: () => (input.checked ? "yes" : "no") };
  }
  if (typeof usual === "number") {
    const input = html("input", { type: "number", min: low, max: high, value: usual });
    return {
      key,
      element: field(label || key, input, `From ${low} to ${high}.`),
      value: () => input.value,
    };
  }
  const list = select([...choices].map((it) => [it, it]), usual);
  return { key, element: field(label || key, list), value: () => list.value };
}
