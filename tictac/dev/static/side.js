// @ts-check
// The panel beside the seats, with a tab each for the steps, the state, the set-up and the test.

import { button, html, redraw, setText } from "../../web/static/dom.js";
import { toast } from "../../web/static/shell.js";
import { openingForm } from "./opening.js";
import { stepList } from "./steps.js";

/** @typedef {import("./connection.js").Snapshot} Snapshot */
/** @typedef {import("./connection.js").Send} Send */

/**
 * Fill the element, and give the function that brings it up to date.
 * @param {HTMLElement} element
 * @param {Send} send
 * @param {Send} ask Like `send`, but shows no refusal.
 */
export function sidePanel(element, send, ask) {
  const panels = {
    Moves: stepList(send),
    State: statePanel(),
    "Set-up": openingForm(ask),
    Test: scriptPanel(),
  };
  /** @type {Snapshot | null} */
  let latest = null;
  let chosen = sessionStorage.getItem("tab") ?? "Moves";
  const tabs = Object.entries(panels).map(([name, panel]) => {
    const choose = () => {
      sessionStorage.setItem("tab", chosen = name);
      draw(latest);
    };
    panel.element.classList.add("dev-panel");
    return { name, panel, tab: button(name, choose) };
  });
  const draw = (/** @type {Snapshot | null} */ snapshot) => {
    latest = snapshot;
    for (const { name, panel, tab } of tabs) {
      tab.setAttribute("aria-pressed", name === chosen);
      panel.element.hidden = name !== chosen;
      if (snapshot && name === chosen) panel.draw(snapshot);
    }
  };
  element.append(
    html("div", { class: "dev-tabs" }, tabs.map(({ tab }) => tab)),
    ...tabs.map(({ panel }) => panel.element),
  );
  draw(null);
  return draw;
}

const code = (/** @type {string} */ name) =>
  html("pre", { class: "dev-code", tabindex: 0, role: "group", "aria-label": name });

function statePanel() {
  const lines = code("The state");
  lines.classList.add("dev-state");
  const hint = html("p", { class: "muted" }, "The whole state. Marked lines have just changed.");
  const line = (/** @type {[string, boolean]} */ [text, changed]) =>
    html(
      changed ? "mark" : "span",
      { style: { "--indent": `${text.search(/\S/) + 2}ch` } },
      text.trim(),
    );
  const draw = (/** @type {Snapshot} */ { scene }) =>
    redraw(lines, scene.state, () => scene.state.map(line));
  return { element: html("div", {}, hint, lines), draw };
}

function scriptPanel() {
  const script = code("The test");
  const copy = async () => {
    const copied = await navigator.clipboard.writeText(script.textContent).then(
      () => true,
      () => false,
    );
    if (!copied) getSelection()?.selectAllChildren(script);
    toast(copied ? "The test is copied." : "The test is selected. Copy it from there.");
  };
  const copier = button("Copy as a test", copy, { class: "primary" });
  const hint = html("p", { class: "muted" }, "The moves up to here, for pytest or python.");
  const draw = (/** @type {Snapshot} */ { scene }) => {
    copier.disabled = !scene.script;
    setText(script, scene.script);
  };
  return { element: html("div", {}, hint, copier, script), draw };
}
