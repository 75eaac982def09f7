// @ts-check
// The large cards at the top of the lobby, each with a grid of clocks for a quick match.

import { quickOptions } from "../club/rated.js";
import { button, html, redraw } from "../dom.js";
import { matches, quickMatch } from "../net/client.js";
import { guarded } from "../shell.js";
import { banner } from "./banners.js";
import { offerOptions } from "./create.js";
import { emblem } from "./emblem.js";
import { enter } from "./games.js";
import { presetsOf, seekFor, toggleSeek } from "./seeks.js";

/** @typedef {import("../../client.js").Json} Json */
/** @typedef {import("./seeks.js").Preset} Preset */

const press = guarded(toggleSeek);

/** @param {Json} game @param {AbortSignal} signal */
export function featuredCard(game, signal) {
  const presets = presetsOf(game.gameID);
  const grid = html("div", { class: "presets", role: "group", "aria-label": "Quick match" });
  const draw = () => {
    const sought = presets.map((preset) => Boolean(seekFor(game.gameID, preset)));
    redraw(grid, sought, () => [
      presets.map((preset, index) => tile(game, preset, sought[index])),
      presets.length === 0 &&
      button("Quick match", () => enter(() => quickMatch(game, quickOptions()))),
      button("Custom", () => offerOptions(game)),
    ]);
  };
  matches.addEventListener("change", draw, { signal });
  draw();

  /** @param {string} label @param {string} against @param {string} [kind] */
  const way = (label, against, kind) =>
    button(label, () => offerOptions(game, { against }), { class: kind });
  return html(
    "section",
    { class: "panel game", "aria-label": game.title },
    html(
      "div",
      { class: "cover" },
      banner(game.gameID) ?? emblem(game),
      html("h2", {}, game.title),
    ),
    html(
      "div",
      { class: "ways" },
      way("Play a bot", "bot", "primary"),
      way("Invite a friend", "friends"),
    ),
    presets.length > 0 && html("p", { class: "muted" }, "Quick match: pick a clock."),
    grid,
  );
}

/** @param {Json} game @param {Preset} preset @param {boolean} sought */
function tile(game, preset, sought) {
  // "20 min + 5×30 s" and "3 days a move" go on two lines.
  const [, main, rest] = /^(.+?) (\+ .+|a move)$/.exec(preset.label) ?? [];
  const attributes = {
    type: "button",
    "data-key": preset.label,
    "aria-pressed": String(sought),
    onclick: () => press(game, preset),
  };
  return html(
    "button",
    attributes,
    html("strong", {}, main ?? preset.label),
    " ",
    sought
      ? html("small", {}, html("span", { class: "spinner" }), "Cancel")
      : html("small", { class: !rest && "kind" }, rest ?? preset.kind),
  );
}
