// @ts-check
// The control for each kind of blank. Each keeps its elements, so that typing is not disturbed.

import { html, icon, redraw, setText } from "../dom.js";
import { howMany, own, sizes, total } from "./draft.js";

/** @import { Draft, Field } from "./draft.js" */
/** @import { NumberBlank, PickBlank, TextBlank } from "./types.js" */
/** @typedef {{element: HTMLElement, show: (field: Field, active: boolean) => void}} Control */
/** @typedef {{draft: Draft, changed: () => void, toTable: () => void}} Owner */

const MOST_CHIPS = 60;

/** @param {Field} field The name of the control that a field needs now. */
export function kindOf({ blank }) {
  if (!blank) return "unsettled";
  return blank.kind === "pick" && blank.limits ? "amounts" : blank.kind;
}

/** @type {Record<ReturnType<typeof kindOf>, (owner: Owner) => Control>} */
export const CONTROLS = { unsettled, text, number, pick, amounts };

/** @returns {Control} */
function unsettled() {
  const element = html("span", { class: "later" });
  return { element, show: ({ problem }) => setText(element, problem) };
}

/** @param {Owner} owner @returns {Control} */
function text({ draft, changed }) {
  const element = html("input", { autocomplete: "off", autocapitalize: "off" });
  return {
    element,
    show(field) {
      element.oninput = () => (draft.type(field, element.value), changed());
      element.setAttribute("aria-label", field.label);
      element.maxLength = /** @type {TextBlank} */ (field.blank).longest ?? 100;
      if (element.value !== field.typed) element.value = field.typed;
    },
  };
}

/** @param {Owner} owner @returns {Control} */
function number({ draft, changed }) {
  const { element, show } = stepper();
  return {
    element,
    show(field) {
      const { low, high } = /** @type {NumberBlank} */ (field.blank);
      show(field.label, field.typed, low, high, (typed) => (draft.type(field, typed), changed()));
    },
  };
}

/** A number between a minus and a plus. Tab skips those two, since Up and Down do the same. */
function stepper() {
  const input = html("input", { type: "number", step: 1 });
  /** @param {string} path */
  const step = (path) =>
    html("button", { type: "button", class: "icon", tabindex: -1 }, icon(path));
  const [less, more] = [step("M6 12h12"), step("M6 12h12M12 6v12")];
  return {
    element: html("span", { class: "stepper" }, less, input, more),
    /**
     * @param {string} label
     * @param {string} typed
     * @param {number} low
     * @param {number} high
     * @param {(typed: string) => void} set
     */
    show(label, typed, low, high, set) {
      const value = Math.round(Number(typed));
      Object.assign(input, { min: low, max: high, oninput: () => set(input.value) });
      input.setAttribute("aria-label", label);
      input.style.setProperty("--digits", Math.max(2, `${low}`.length, `${high}`.length));
      if (input.value !== typed) input.value = typed;
      for (const [button, by, word] of [[less, -1, "Less"], [more, 1, "More"]]) {
        button.onclick = () => set(String(Math.max(low, Math.min(value + by, high))));
        button.setAttribute("aria-label", `${word}: ${label}`);
        button.setAttribute("aria-disabled", by < 0 ? value <= low : value >= high);
      }
    },
  };
}

/** @param {Owner} owner @returns {Control} */
function amounts({ draft, changed }) {
  const element = html("div", { class: "amounts" });
  /** @type {Map<string, ReturnType<typeof stepper>>} */
  let steppers = new Map();
  return {
    element,
    show(field) {
      const blank = /** @type {PickBlank} */ (field.blank);
      const choices = [...blank.choices];
      redraw(element, [choices, blank.names], () => {
        steppers = new Map(choices.map((it) => [it, stepper()]));
        return [...steppers].map(([choice, it]) => {
          it.element.querySelector("input").dataset.key = choice;
          return html("div", {}, html("span", {}, nameOf(field, choice)), it.element);
        });
      });
      const room = Math.max(0, sizes(blank)[1] - total(field.taken));
      for (const [choice, { show }] of steppers) {
        const amount = field.taken.get(choice) ?? 0;
        const high = Math.min(own(blank.limits, choice) ?? 1, amount + room);
        show(`${field.label}: ${nameOf(field, choice)}`, String(amount), 0, high, (typed) => {
          draft.take(field, choice, Math.min(Math.trunc(Number(typed)), high));
          changed();
        });
      }
    },
  };
}

/** @param {Field} field @param {string} choice */
function nameOf({ blank, onTable }, choice) {
  const given = own(/** @type {PickBlank} */ (blank).names, choice);
  return given ?? onTable.get(choice)?.name ?? choice;
}

/**
 * A button that tells what is picked on the table, and a chip for each choice that is not there.
 * @param {Owner} owner
 * @returns {Control}
 */
function pick({ draft, changed, toTable }) {
  const summary = html("button", { type: "button", class: "on-table" });
  const search = html("input", { type: "search", placeholder: "Search" });
  const chips = html("div", { class: "chips" });
  search.addEventListener("input", changed);
  /** @type {Field} */
  let shown;
  summary.addEventListener("click", () => (draft.aim(shown), changed(), toTable()));
  /** @param {string} choice */
  const chip = (choice) => {
    const onclick = () => (draft.toggle(shown, choice), changed());
    const pressed = String(shown.taken.has(choice));
    const attributes = { type: "button", "data-key": choice, "aria-pressed": pressed, onclick };
    return html("button", attributes, nameOf(shown, choice));
  };
  return {
    element: html("div", { class: "pick" }, summary, search, chips),
    show(field, active) {
      shown = field;
      const blank = /** @type {PickBlank} */ (field.blank);
      const picked = [...field.taken.keys()].map((it) => nameOf(field, it)).join(", ");
      const missing = sizes(blank)[0] - field.taken.size;
      const rest = missing > 0 ? `, and ${missing} more` : "";
      summary.hidden = !field.onTable.size;
      summary.classList.toggle("active", active && (missing > 0 || !picked));
      setText(summary, picked ? picked + rest : `Pick ${howMany(blank)} on the table`);

      const words = [...blank.choices].filter((it) => !field.onTable.has(it));
      search.hidden = words.length <= MOST_CHIPS;
      search.setAttribute("aria-label", `Search: ${field.label}`);
      const wanted = search.hidden ? "" : search.value.trim().toLowerCase();
      const found = words.filter((it) => nameOf(field, it).toLowerCase().includes(wanted));
      const first = new Set(found.slice(0, MOST_CHIPS));
      const listed = words.filter((it) => first.has(it) || field.taken.has(it));
      chips.hidden = !words.length;
      redraw(chips, [listed, [...field.taken], blank.names], () => listed.map(chip));
    },
  };
}
