// @ts-check
// Who is online. Each other player's name is a button that challenges them.

import { button, html, redraw } from "../dom.js";
import { isOffered, session } from "../net/client.js";
import { plural } from "../table/words.js";
import { remark } from "./match-rows.js";

/**
 * @param {HTMLElement} element
 * @param {import("../../client.js").Lobby} lobby
 * @param {(name: string) => void} challenge
 */
export function drawOnline(element, { players, online, total }, challenge) {
  const own = session.player?.name;
  const names = players.map(({ name }) => name).sort((a, b) => a.localeCompare(b));
  const challenging = isOffered("match.for");
  const entry = (/** @type {string} */ name) => {
    if (name === own) return html("span", { class: "muted" }, html("bdi", {}, name), " (you)");
    if (!challenging) return html("bdi", {}, name);
    const label = `Challenge ${name}`;
    return button(name, () => challenge(name), { "aria-label": label, title: label });
  };
  const census = `${plural(online, "player")} · ${plural(total, "live match", "live matches")}`;
  redraw(element, [names, census, challenging], () => [
    html("div", { class: "heading" }, html("h2", {}, "Online"), html("small", {}, census)),
    html("ul", { class: "people" }, names.map((name) => html("li", {}, entry(name)))),
    online > names.length && remark(`And ${(online - names.length).toLocaleString("en")} more.`),
    challenging && names.length > 1 && remark("Pick a name to challenge them."),
  ]);
}
