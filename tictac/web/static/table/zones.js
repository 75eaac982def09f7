// Hands and piles of cards. The viewer's own lie nearest, and those that can be played are buttons.

import { html, redraw, svg } from "../dom.js";
import { brightness, colorOr } from "./colors.js";
import { nameAt, plural } from "./words.js";

const MOST_BACKS = 8;

export function drawZones(element, state, choose) {
  element.hidden = !state.zones.length;
  redraw(element, [state.zones, state.actions, state.players, state.seat], () => {
    const side = ({ seat }) => (seat == null ? "middle" : seat === state.seat ? "near" : "far");
    return ["far", "middle", "near"].map((name) => {
      const zones = state.zones.filter((zone) => side(zone) === name);
      return (
        zones.length > 0 &&
        html(
          "div",
          { class: name },
          zones.map((it) => zone(it, state, choose)),
        )
      );
    });
  });
}

function zone({ name, seat, cards = [] }, state, choose) {
  const owner = seat == null ? "" : seat === state.seat ? "You" : nameAt(state, seat);
  const title = [owner, name].filter(Boolean).join(" · ");
  const hidden = cards.length > 0 && cards.every((card) => !card.label && !card.id);
  const drawn = (hidden ? cards.slice(0, MOST_BACKS) : cards).map((card) => {
    const moves = state.actions.filter((action) => card.id && action.piece === card.id);
    const label = card.label || "Face-down card";
    if (!moves.length)
      return html("span", { class: "card", role: "img", "aria-label": label }, face(card));
    const attributes = { type: "button", "aria-label": `Play ${label}`, "data-key": card.id };
    return html(
      "button",
      { ...attributes, class: "card", onclick: () => choose(moves) },
      face(card),
    );
  });
  const summary = hidden && {
    role: "img",
    "aria-label": `${plural(cards.length, "card")}, face down`,
  };
  return html(
    "div",
    { class: "zone", role: "group", "aria-label": title },
    html(
      "div",
      { class: hidden ? "cards closed" : "cards", ...summary },
      drawn.length ? drawn : html("span", { class: "card none" }),
    ),
    html("p", {}, title, cards.length > 1 && html("span", { class: "count" }, cards.length)),
  );
}

function face({ label, color }) {
  const frame = { viewBox: "0 0 60 84", "aria-hidden": "true" };
  if (!label)
    return svg(
      "svg",
      { ...frame, class: "back" },
      svg("rect", { x: 5, y: 5, width: 50, height: 74, rx: 4 }),
      svg("path", { d: "M30 28l10 14-10 14-10-14z" }),
    );
  const ink = colorOr(color, "#1c1917");
  const words = label.split(" ");
  const size = Math.min(
    24,
    74 / Math.max(...words.map((word) => [...word].length)),
    60 / words.length,
  );
  const line = (word, at) =>
    svg(
      "text",
      { x: 30, y: 43 + 1.1 * size * (at - (words.length - 1) / 2), "font-size": size },
      word,
    );
  return svg(
    "svg",
    { ...frame, class: brightness(ink) > 0.7 ? "face pale" : "face", fill: ink },
    label.length <= 3 && svg("text", { class: "corner", x: 5, y: 11, "font-size": 11 }, label),
    words.map(line),
  );
}
