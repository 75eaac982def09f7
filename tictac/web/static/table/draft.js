// @ts-check
// A move with blanks while it is being filled in. It has no elements: form.js draws it.

import { pickable } from "./scene.js";

/** @import { Action, Blank, Choices, PickBlank, State } from "./types.js" */

/**
 * @typedef {object} Field One blank, as the earlier ones have settled it.
 * @property {string} name
 * @property {string} label
 * @property {Blank | undefined} blank Undefined until the blanks that it depends on are filled.
 * @property {string} typed What a text or a number holds.
 * @property {Map<string, number>} taken How often each choice of a pick is taken.
 * @property {Map<string, {name: string, spots: string[]}>} onTable The choices on the table.
 * @property {string} word What goes into the move.
 * @property {string} problem What is still to do, or "" if the word will do.
 */

/** @param {Map<string, number>} taken */
export const total = (taken) => [...taken.values()].reduce((sum, it) => sum + it, 0);

/** @param {PickBlank} pick The fewest and the most that may be picked. */
export const sizes = ({ count = 1, most = count }) => [count, most];

/** @param {PickBlank} pick */
export function howMany(pick) {
  const [fewest, most] = sizes(pick);
  if (fewest === most) return most === 1 ? "one" : String(most);
  return fewest ? `${fewest} to ${most}` : `up to ${most}`;
}

/** @template T @param {Record<string, T> | undefined} record @param {string} key */
export const own = (
  record,
  key,
) => (record && Object.hasOwn(record, key) ? record[key] : undefined);

export class Draft {
  /** What was entered stays here even while it does not fit. @type {Map<string, string>} */
  #typed = new Map();
  /** @type {Map<string, Map<string, number>>} */
  #taken = new Map();
  /** The blank that the player has chosen to fill on the table. */
  #aimed = "";

  /** @param {Action} action @param {State} state @returns {Field[]} */
  fields(action, state) {
    /** @type {Map<string, Field>} */
    const fields = new Map();
    for (const word of action.move.split(/\s+/)) {
      const name = word.slice(1, -1);
      const given = word === `{${name}}` && own(action.blanks, name);
      if (given) fields.set(name, this.#field(name, given, fields, state));
    }
    return [...fields.values()];
  }

  /** @param {Field} field @param {string} text */
  type({ name }, text) {
    this.#typed.set(name, text);
  }

  /** @param {Field} field @param {string} choice @param {number} amount */
  take({ name, taken }, choice, amount) {
    this.#taken.set(name, new Map(taken).set(choice, amount));
  }

  /**
   * Pick a choice, or put it back. One too many takes the place of the earliest.
   * @param {Field} field
   * @param {string} choice
   */
  toggle({ name, blank, taken }, choice) {
    if (blank?.kind !== "pick") return;
    const [, most] = sizes(blank);
    const others = [...taken].filter(([it]) => it !== choice);
    if (!taken.has(choice)) others.push([choice, 1]);
    this.#taken.set(name, new Map(others.slice(-most)));
    if (others.length >= most) this.#aimed = "";
  }

  /** @param {Field} field */
  aim({ name }) {
    this.#aimed = name;
  }

  /** @param {Field[]} fields The field that a click on the table fills. */
  active(fields) {
    const there = fields.filter((it) => it.onTable.size);
    /** @param {Field} field */
    const hasRoom = ({ blank, taken }) => blank?.kind === "pick" && taken.size < sizes(blank)[1];
    return there.find((it) => it.name === this.#aimed) ?? there.find(hasRoom) ?? there.at(-1);
  }

  /**
   * What can be clicked on the table: the active field's choices, and whatever is picked.
   * @param {Field[]} fields
   * @param {() => void} changed
   * @returns {Choices}
   */
  choices(fields, changed) {
    const active = this.active(fields);
    /** @type {Choices} */
    const choices = new Map();
    for (const field of fields) {
      for (const [choice, { spots }] of field.onTable) {
        const picked = field.taken.has(choice);
        const toggle = () => (this.toggle(field, choice), changed());
        for (const spot of spots) {
          if (field === active || (picked && !choices.has(spot))) {
            choices.set(spot, { picked, toggle });
          }
        }
      }
    }
    return choices;
  }

  /**
   * @param {string} name
   * @param {Blank} given
   * @param {Map<string, Field>} earlier
   * @param {State} state
   * @returns {Field}
   */
  #field(name, given, earlier, state) {
    /** @type {Blank | undefined} */
    let blank = given;
    /** @type {Field | undefined} */
    let needed;
    while (blank?.on) {
      needed = earlier.get(blank.on);
      blank = needed && !needed.problem ? own(blank.cases, needed.word) : undefined;
    }
    const label = given.label || blank?.label || name.replaceAll("_", " ");
    const field = { name, label, blank, typed: "", taken: new Map(), onTable: new Map(), word: "" };
    if (!blank) {
      const what = needed?.label.toLowerCase();
      const problem = needed?.problem ? `Choose the ${what} first` : `Nothing fits that ${what}`;
      return { ...field, problem };
    }
    if (blank.kind === "pick") return { ...field, ...this.#picked(name, blank, state) };
    if (blank.kind === "text") {
      const typed = this.#typed.get(name) ?? "";
      const word = typed.trim().replace(/\s+/g, " ");
      return { ...field, typed, word, problem: word ? "" : "Type something" };
    }
    const { low, high } = blank;
    const typed = this.#typed.get(name) ?? String(Math.max(low, Math.min(0, high)));
    const fits = /^[-+]?\d+$/.test(typed) && low <= Number(typed) && Number(typed) <= high;
    const problem = fits ? "" : `Give a number from ${low} to ${high}`;
    return { ...field, typed, word: fits ? String(BigInt(typed)) : "", problem };
  }

  /** @param {string} name @param {PickBlank} pick @param {State} state */
  #picked(name, pick, state) {
    const [choices, [fewest, most]] = [[...pick.choices], sizes(pick)];
    const taken = new Map();
    for (const [choice, amount] of this.#taken.get(name) ?? []) {
      const kept = Math.min(amount, own(pick.limits, choice) ?? 1);
      if (kept > 0 && choices.includes(choice)) taken.set(choice, kept);
    }
    if (choices.length === 1 && fewest === 1 && most === 1) taken.set(choices[0], 1);
    const word = pick.limits
      ? choices.flatMap((it) => (taken.has(it) ? `${it}:${taken.get(it)}` : [])).join(",")
      : [...taken.keys()].join(" ");
    const fits = fewest <= total(taken) && total(taken) <= most;
    return {
      taken,
      onTable: pick.limits ? new Map() : onTable(choices, pickable(state, pick.board ?? "")),
      word: word || "nothing",
      problem: fits ? "" : `Choose ${howMany(pick)}`,
    };
  }
}

/**
 * The choices that a click can tell apart. Two pieces on one cell can't be, so they are left out.
 * @param {string[]} choices
 * @param {Field["onTable"]} things
 */
function onTable(choices, things) {
  const claims = new Map();
  for (const spot of choices.flatMap((it) => things.get(it)?.spots ?? [])) {
    claims.set(spot, (claims.get(spot) ?? 0) + 1);
  }
  const wanted = new Set(choices);
  return new Map(
    [...things].filter(([id, { spots }]) =>
      wanted.has(id) && spots.every((it) => claims.get(it) === 1)
    ),
  );
}
