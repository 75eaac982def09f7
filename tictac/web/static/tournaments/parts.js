// @ts-check
// What the tables of a tournament's page share.

import { html } from "../dom.js";
import { address } from "../routes.js";
import { outcome, scoreOf } from "./words.js";

/** @import { Pairing } from "./types.js" */

/** @param {string} name */
export const nameOf = (name) => html("bdi", {}, name);

/** A panel with controls beside its title.
 * @param {string} title @param {string} kind @param {unknown} controls @param {unknown[]} parts */
export const section = (title, kind, controls, ...parts) =>
  html(
    "section",
    { class: `panel ${kind}`, "aria-label": title },
    html("div", { class: "heading" }, html("h2", {}, title), controls),
    parts,
  );

/** It holds what may be wider than its panel, and the keyboard can scroll it.
 * @param {string} label @returns {HTMLElement} */
export const sideways = (label) =>
  html("div", { class: "sideways", tabindex: 0, role: "group", "aria-label": label });

/** The address of a pairing's match, or of its replay once it is over.
 * @param {Pairing} pairing @param {string} code */
export const matchAddress = ({ phase, instanceID }, code) =>
  address(phase === "finished" ? "replay" : "match", instanceID, code);

/** What a player got from a pairing, as a link to its match if it has one.
 * @param {Pairing} pairing @param {string} name @param {string} code */
export function scoreLink(pairing, name, code) {
  const text = scoreOf(pairing, name);
  const title = `Round ${pairing.round}, ${pairing.players.join(" – ")}: ${outcome(pairing)}`;
  const look = { class: text === "1" ? "result win" : "result", title };
  if (!pairing.instanceID) return html("span", look, text);
  const named = { "aria-label": `${text}. ${title}`, "data-key": `${pairing.number} ${name}` };
  return html("a", { ...look, ...named, href: matchAddress(pairing, code) }, text);
}

/** @param {number} count */
export const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);
