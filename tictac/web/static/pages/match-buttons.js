// @ts-check
// The buttons and links of a match's controls.

import { saveFile } from "../club/files.js";
import { club } from "../club/settings.js";
import { button, html } from "../dom.js";
import { session } from "../net/client.js";
import { guarded } from "../shell.js";

/** @param {string} label @param {() => Promise<unknown>} task @param {string} [kind] */
export const act = (label, task, kind) => button(label, guarded(task), { class: kind });

/** @param {string} label @param {string} href */
export const link = (label, href, more = {}) =>
  html("a", { class: "button", href, "data-key": label, ...more }, label);

/** @param {unknown[]} children */
export const row = (...children) => html("div", { class: "row spread" }, children);

/** A finished match as a file, from the node that is in use.
 * @param {string} id @param {string} code */
export function downloadLink(id, code) {
  const query = code ? `?code=${encodeURIComponent(code)}` : "";
  const title = "The match as a file: PGN for chess, SGF for go, and otherwise text";
  const save = guarded(async () => saveFile(await session.record(id, { code })));
  if (!club.guests) return button("Download", save, { title });
  // The address is for copying. A click asks through the login, which may know more than it.
  return link("Download", `${session.node}api/matches/${id}/record${query}`, {
    download: true,
    title,
    onclick: (/** @type {Event} */ event) => (event.preventDefault(), save()),
  });
}
