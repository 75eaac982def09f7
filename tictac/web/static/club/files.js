// @ts-check
// Saving text as a file.

import { html } from "../dom.js";

const KEPT_MS = 60_000;

/** @param {{name: string, mediaType: string, text: string}} file */
export function saveFile({ name, mediaType, text }) {
  const href = URL.createObjectURL(new Blob([text], { type: mediaType }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}
