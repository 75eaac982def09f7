// Four arrows on the screen, for games that are steered. Holding one repeats it.

import { html, icon } from "../dom.js";

const FIRST_REPEAT_MS = 280;
const REPEAT_MS = 110;
const PATHS = {
  up: "M6 15l6-7 6 7",
  left: "M15 6l-7 6 7 6",
  down: "M6 9l6 7 6-7",
  right: "M9 6l7 6-7 6",
};

/** `press` gets the arrow's name, and whether it is a repeat. */
export function pad(signal, press) {
  let timer;
  const release = () => clearTimeout(timer);
  const hold = (name, repeating) => {
    release();
    press(name, repeating);
    timer = setTimeout(() => hold(name, true), repeating ? REPEAT_MS : FIRST_REPEAT_MS);
  };
  for (const ending of ["pointerup", "pointercancel", "blur"])
    addEventListener(ending, release, { signal });
  signal.addEventListener("abort", release);

  const arrow = ([name, path]) => {
    const handlers = {
      onpointerdown: (event) => event.button === 0 && hold(name, false),
      onpointerleave: release,
      oncontextmenu: (event) => event.preventDefault(),
      // A click that no pointer made comes from a keyboard or a screen reader.
      onclick: (event) => event.detail === 0 && !event.pointerType && press(name, false),
    };
    return html(
      "button",
      { type: "button", class: `icon ${name}`, "aria-label": `Move ${name}`, ...handlers },
      icon(path),
    );
  };
  return html(
    "div",
    { class: "pad", role: "group", "aria-label": "Arrows" },
    Object.entries(PATHS).map(arrow),
  );
}
