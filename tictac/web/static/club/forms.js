// @ts-check
// Forms that send a command, and show its refusal in place.

import { button, html, setText } from "../dom.js";
import { session } from "../net/client.js";
import { ignoreRefusal } from "../net/link.js";
import { field } from "../pages/options.js";
import { openDialog } from "../shell.js";

export const VERBATIM = { autocapitalize: "off", autocorrect: "off", spellcheck: "false" };

/**
 * @param {unknown[]} fields
 * @param {string} verb The button's label.
 * @param {(form: HTMLFormElement) => Promise<unknown>} task
 * @param {{kind?: string, beside?: HTMLElement, long?: boolean}} [look] The button's class, and
 *   another button. In a `long` dialog, they stay in sight while it scrolls.
 * @returns {HTMLFormElement}
 */
export function commandForm(fields, verb, task, { kind = "primary", beside, long } = {}) {
  const problem = html("p", { class: "problem", role: "alert" });
  const spinner = html("span", { class: "spinner", hidden: true });
  const submit = html("button", { class: kind }, spinner, verb);
  const setBusy = (/** @type {boolean} */ busy) => {
    spinner.hidden = !busy;
    submit.setAttribute("aria-disabled", String(busy));
  };
  const onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    if (!spinner.hidden) return;
    setText(problem, "");
    setBusy(true);
    try {
      await task(form);
    } catch (error) {
      ignoreRefusal(error);
      setText(problem, /** @type {Error} */ (error).message);
    } finally {
      setBusy(false);
    }
  };
  const buttons = html("div", { class: "row end" }, beside, submit);
  const form = html(
    "form",
    { class: "command", method: "post", onsubmit },
    fields,
    long ? html("div", { class: "foot" }, problem, buttons) : [problem, buttons],
  );
  return form;
}

/** A dialog with such a form, which closes when the task is done.
 * @param {string} title @param {unknown[]} fields @param {string} verb
 * @param {() => Promise<unknown>} task @param {string} [kind] */
export function commandDialog(title, fields, verb, task, kind) {
  const run = async () => {
    await task();
    dialog.close();
  };
  const beside = button("Cancel", () => dialog.close());
  const dialog = openDialog(title, commandForm(fields, verb, run, { kind, beside }));
}

/** @param {string} text */
export const explanation = (text) => html("p", { class: "muted" }, text);

/** A member's name, marked so that a password manager files the password under it.
 * @param {string} value @param {Record<string, unknown>} [more] @returns {HTMLInputElement} */
export const usernameInput = (value, more = {}) =>
  html("input", {
    name: "username",
    autocomplete: "username",
    maxlength: 24,
    required: true,
    value,
    ...VERBATIM,
    ...more,
  });

/** @param {string} label @param {"current" | "new"} age */
export function passwordField(label, age) {
  const isNew = age === "new";
  /** @type {HTMLInputElement} */
  const input = html("input", {
    type: "password",
    name: `${age}-password`,
    autocomplete: `${age}-password`,
    required: true,
    minlength: isNew && 8,
    ...VERBATIM,
  });
  const reveal = button("Show", () => {
    const shown = input.type === "password";
    input.type = shown ? "text" : "password";
    setText(reveal, shown ? "Hide" : "Show");
  }, { class: "quiet" });
  const labelled = field(label, input, isNew ? "At least 8 characters." : "");
  return { input, element: html("div", { class: "password" }, labelled, reveal) };
}

/** It belongs above every field for a password. */
export const exposureWarning = () =>
  session.isExposed &&
  html(
    "p",
    { class: "warning", role: "alert" },
    html("strong", {}, "This connection is not encrypted. "),
    "Others on the network can read your password. Use one that you use nowhere else, " +
      "and ask your host for an https address.",
  );
