// Building elements. Strings only ever become text nodes and attribute values, never markup.

export const html = (tag, ...rest) => build(document.createElement(tag), ...rest);

export const svg = (tag, ...rest) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), ...rest);

function build(element, attributes = {}, ...children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value == null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") setStyle(element, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

/** The content security policy forbids the style attribute, but not its properties. */
export function setStyle(element, properties) {
  for (const [name, value] of Object.entries(properties)) element.style.setProperty(name, value);
}

/** Replace an element's children. Those that are false, null or empty are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export const button = (label, onclick, attributes = {}) =>
  html("button", { type: "button", "data-key": label, onclick, ...attributes }, label);

export const icon = (path) =>
  svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: path }));

export const panel = (title, ...children) =>
  html("section", { class: "panel", "aria-label": title }, html("h2", {}, title), children);

/** Unchanged text is left alone, so that a screen reader does not say it again. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

const drawn = new WeakMap();

/** Refill an element if `facts` have changed. Focus returns to the same `data-key`, or nearby. */
export function redraw(element, facts, make) {
  const signature = JSON.stringify(facts);
  if (drawn.get(element) === signature) return;
  drawn.set(element, signature);
  const focused = element.contains(document.activeElement) && document.activeElement;
  fill(element, make());
  if (!focused || focused === element) return;
  const keyed = [...element.querySelectorAll("[data-key]")];
  const same = keyed.find((other) => other.dataset.key === focused.dataset.key);
  (same ?? element.closest("[tabindex]"))?.focus({ preventScroll: true });
}

/** Whether a key press is meant for a field, a dialog or the browser. */
export const isTyping = (event) =>
  event.ctrlKey ||
  event.metaKey ||
  event.altKey ||
  Boolean(event.target.closest("input, select, textarea, dialog"));
