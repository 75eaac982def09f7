// @ts-check
// A game's own pictures. The text that stands for one is shown until it has loaded.

import { svg } from "../dom.js";

const FOLDER = new URL("../../pictures/", import.meta.url);
const MOST_REMEMBERED = 2000;

/** Whether each picture loaded, so that a second drawing neither flickers nor asks again. */
const loaded = new Map();

/**
 * An SVG group with a picture in a box, or with `fallback` if the picture can't be shown.
 * @param {string} game
 * @param {string | undefined} name
 * @param {Record<string, string | number>} box The attributes of the image.
 * @param {unknown} [fallback]
 */
export function pictured(game, name, box, fallback) {
  const parts = [game, ...(name ?? "").split("/")];
  if (parts.some((it) => !it || it.startsWith("."))) return fallback;
  const { href } = new URL(parts.map(encodeURIComponent).join("/"), FOLDER);
  if (loaded.get(href) === false) return fallback;
  /** @param {boolean} worked */
  const settle = (worked) => {
    if (loaded.size >= MOST_REMEMBERED) loaded.clear();
    loaded.set(href, worked);
    group.classList.toggle("loaded", worked);
    if (!worked) image.remove();
  };
  const image = svg("image", {
    ...box,
    href,
    onload: () => settle(true),
    onerror: () => settle(false),
  });
  const group = svg(
    "g",
    { class: loaded.get(href) && "loaded" },
    svg("g", { class: "fallback" }, fallback),
    image,
  );
  return group;
}
