// @ts-check
// Stepping back and forth: the buttons in the bar, and the list of steps.

import { button, html, icon, isTyping, redraw, setText } from "../../web/static/dom.js";

/** @typedef {import("./connection.js").Snapshot} Snapshot */
/** @typedef {import("./connection.js").Send} Send */

const LISTED = 150;

/** @param {import("./connection.js").Step} step */
export function told({ kind, name, move }) {
  return { play: `${name}: ${move}`, join: `${name} joins`, timeOut: "the clock runs out" }[kind];
}

/**
 * Fill the element with the controls, and give the function that brings them up to date.
 * @param {HTMLElement} element
 * @param {Send} send
 */
export function stepper(element, send) {
  let [wanted, last, asking] = [0, 0, false];
  // While one position is fetched, a held key or a dragged slider changes only the next.
  const go = async (/** @type {number} */ position) => {
    wanted = Math.max(0, Math.min(position, last));
    if (asking) return;
    asking = true;
    for (let asked = -1; asked !== wanted;) await send("goTo", { position: asked = wanted });
    asking = false;
  };
  /** @param {string} name @param {string} path @param {() => number} target */
  const control = (name, path, target, title = name) =>
    html(
      "button",
      { class: "quiet icon", "aria-label": name, title, onclick: () => go(target()) },
      icon(path),
    );
  const slider = html("input", { type: "range", min: 0, max: 0, "aria-label": "Step" });
  slider.addEventListener("input", () => go(slider.valueAsNumber));
  const count = html("span", { class: "dev-count" });
  element.append(
    control("First", "M6 6v12M18 6l-7 6 7 6", () => 0),
    control("Back", "M15 6l-7 6 7 6", () => wanted - 1, "Back (Page Up)"),
    slider,
    control("Forward", "M9 6l7 6-7 6", () => wanted + 1, "Forward (Page Down)"),
    control("Last", "M18 6v12M6 6l7 6-7 6", () => last),
    count,
  );
  addEventListener("keydown", (event) => {
    const by = { PageUp: -1, PageDown: 1 }[event.key];
    if (!by || isTyping(event)) return;
    event.preventDefault();
    go(wanted + by);
  });
  return (/** @type {Snapshot} */ { scene, steps }) => {
    if (!scene.game) return;
    // Asking for more than plays is remembered, and a save that mends the rules goes there.
    slider.max = last = steps.length;
    if (!asking) wanted = scene.position;
    slider.value = wanted;
    setText(count, `${scene.position} of ${steps.length}`);
  };
}

/** The steps around the one that is shown, under the buttons that add one. @param {Send} send */
export function stepList(send) {
  const actions = html("div", { class: "dev-actions" });
  const list = html("ol", { class: "dev-steps", "aria-label": "Steps so far" });
  let marked = "";
  const draw = (/** @type {Snapshot} */ snapshot) => {
    const { scene, steps } = snapshot;
    drawActions(actions, snapshot, send);
    const position = scene.game ? scene.position : steps.length;
    const playable = scene.game ? scene.playable : steps.length;
    const texts = ["The start", ...steps.map(told)];
    const first = Math.max(0, position - LISTED);
    const rows = texts.slice(first, position + LISTED).map((text, index) => {
      const at = first + index;
      const failing = at === playable + 1 && scene.problem?.step === playable;
      return { at, text, kind: failing ? "failing" : at > position ? "later" : "" };
    });
    redraw(list, [rows, position], () =>
      rows.map(({ at, text, kind }) =>
        html(
          "li",
          { class: kind, "aria-current": at === position && "step" },
          html(
            "button",
            { "data-key": at, onclick: () => send("goTo", { position: at }) },
            html("span", {}, at),
            text,
          ),
        )
      ));
    const mark = `${position} ${steps.length} ${list.offsetHeight}`;
    const current = list.querySelector("[aria-current]");
    if (current && mark !== marked) list.scrollTop = current.offsetTop - list.clientHeight / 2;
    marked = mark;
  };
  return { element: html("div", {}, actions, list), draw };
}

/** @param {HTMLElement} element @param {Snapshot} snapshot @param {Send} send */
function drawActions(element, { scene, steps, bots, paused }, send) {
  const state = scene.seats.at(-1)?.state;
  const playing = state?.phase === "playing";
  const gone = steps.slice(0, scene.position).map((step) => step.name);
  const taken = [...scene.seats.map((seat) => seat.name), ...gone];
  const free = scene.game?.names.find((name) => !taken.includes(name));
  const newcomer = state?.open && (free ?? `player${steps.length + taken.length}`);
  const timed = playing && scene.game?.pacing !== "free";
  const behind = Boolean(state) && scene.position < steps.length;
  const botted = scene.seats.some(({ name }) => bots[name]);
  redraw(element, [playing, newcomer, timed, behind, botted, paused], () => [
    button("Random move", () => send("anyStep"), { disabled: !playing }),
    timed && button("Time out", () => send("step", { step: { kind: "timeOut" } })),
    newcomer &&
    button("Add a player", () => send("step", { step: { kind: "join", name: newcomer } })),
    botted &&
    button(paused ? "Resume bots" : "Pause bots", () => send("pause", { paused: !paused }), {
      "data-key": "pause",
    }),
    behind && button("Drop later steps", () => send("dropLater")),
  ]);
}
