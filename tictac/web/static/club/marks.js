// @ts-check
// How ratings, their changes and dates are written.

import { html } from "../dom.js";

/** @typedef {{rating: number, provisional: boolean}} Rating */

/** @param {Rating} rating */
export const ratingMark = ({ rating, provisional }) =>
  html(
    "span",
    { class: "rating", title: provisional ? "Provisional rating" : "Rating" },
    String(rating),
    provisional && [html("span", { "aria-hidden": "true" }, "?"), unseen(" provisional")],
  );

/** @param {number} change */
export const changeMark = (change) =>
  html(
    "span",
    {
      class: `change ${change > 0 ? "gain" : change < 0 ? "loss" : ""}`,
      title: "Change of rating",
    },
    `${change > 0 ? "+" : change < 0 ? "−" : "±"}${Math.abs(change)}`,
  );

/** @param {string} text */
export const unseen = (text) => html("span", { class: "unseen" }, text);

/** @param {string} text @param {string} [kind] */
export const tag = (text, kind = "") => html("span", { class: `tag ${kind}` }, text);

/** @param {number} seconds Since 1970. */
export const day = (seconds) =>
  new Date(1000 * seconds).toLocaleDateString("en-GB", { dateStyle: "medium" });

/** @param {number} seconds Since 1970. */
export const moment = (seconds) =>
  new Date(1000 * seconds).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
