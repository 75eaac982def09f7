// @ts-check
// What the club's pages share: their frame, their waiting, and lists that come a page at a time.

import { button, fill, html, setText } from "../dom.js";
import { gameCalled, loadGames, session } from "../net/client.js";
import { ignoreRefusal } from "../net/link.js";
import { inShelfOrder } from "../pages/games.js";
import { remark } from "../pages/match-rows.js";
import { guarded, setTitle } from "../shell.js";
import { unseen } from "./marks.js";

/** @import { Json } from "../../client.js" */

/**
 * @param {HTMLElement} root
 * @param {string} title
 * @param {unknown} beside
 * @param {unknown[]} parts
 */
export function frame(root, title, beside, ...parts) {
  if (root.isConnected) setTitle(title);
  const top = html("div", { class: "club-top" }, html("h1", {}, html("bdi", {}, title)), beside);
  fill(root, html("div", { class: "club" }, top, parts));
}

/** Run a task that fills an element. If it is refused, the element says why, and can try again.
 * @param {HTMLElement} element @param {() => Promise<unknown>} task */
export async function loading(element, task) {
  if (!element.hasChildNodes()) {
    fill(element, html("p", { class: "muted remark late" }, "Loading…"));
  }
  try {
    await task();
  } catch (error) {
    ignoreRefusal(error);
    const why = html(
      "p",
      { class: "problem", role: "alert" },
      /** @type {Error} */ (error).message,
    );
    const again = button("Try again", () => loading(element, task));
    fill(element, html("div", { class: "failure" }, why, again));
  }
}

/**
 * @typedef {object} Listing
 * @property {string[]} words The command, without `after`.
 * @property {string} key Of the rows in its reply.
 * @property {string} empty What to say if there are none.
 * @property {(row: Json) => HTMLElement} row
 * @property {(rows: HTMLElement[]) => {element: HTMLElement, body: HTMLElement}} holder
 * @property {(page: Json) => Promise<unknown> | void} [prepare] Runs before a page is drawn.
 * @property {boolean} [firstOnly]
 */

/** Show a list's first page in an element, with a button for more.
 * @param {HTMLElement} element @param {Listing} listing */
export function showList(element, { words, key, empty, row, holder, prepare, firstOnly }) {
  let after = "";
  const read = async () => {
    const page = await session.insist(...words, after && `after=${after}`);
    await prepare?.(page);
    after = page.next ?? "";
    return page[key].map(row);
  };
  return loading(element, async () => {
    const rows = await read();
    if (!rows.length && !after) return fill(element, remark(empty));
    const { element: whole, body } = holder(rows);
    const extend = guarded(async () => {
      const added = await read();
      body.append(...added);
      more.hidden = !after;
      added[0]?.setAttribute("tabindex", "-1");
      added[0]?.focus({ preventScroll: true });
    });
    const more = button("Show more", extend, { class: "quiet more", hidden: !after || firstOnly });
    fill(element, whole, more);
  });
}

/** A holder that is a plain list. @param {string} kind Its class. */
export const asList = (kind) => (/** @type {HTMLElement[]} */ rows) => {
  const element = html("ul", { class: kind }, rows);
  return { element, body: element };
};

/** A holder that is a table. @param {string} label @param {string[]} columns */
export const asTable = (label, columns) => (/** @type {HTMLElement[]} */ rows) => {
  const head = html("tr", {}, columns.map((it) => html("th", { scope: "col" }, it)));
  const body = html("tbody", {}, rows);
  const parts = [html("caption", {}, unseen(label)), html("thead", {}, head), body];
  return { element: html("table", { class: "figures" }, parts), body };
};

/** One of a list of `entries`. @param {unknown} main @param {unknown} detail
 * @param {unknown} [controls] @param {string} [words] What a person wrote. */
export const entry = (main, detail, controls, words) =>
  html(
    "li",
    {},
    html(
      "div",
      {},
      html("p", { class: "main" }, main),
      words && html("p", { class: "words" }, html("bdi", {}, words)),
      html("p", { class: "muted detail" }, detail),
    ),
    controls && html("div", { class: "row" }, controls),
  );

/** The games that two can play, as choices, with `chosen` among them even if it is of a family.
 * @param {string} chosen @param {boolean} [solo] Whether to have those for one too. */
export async function gameChoices(chosen, solo = false) {
  /** @type {Json[]} */
  const games = inShelfOrder((await loadGames()).games).filter((it) => solo || it.maxSeats > 1);
  if (chosen && !games.some((it) => it.gameID === chosen)) games.push(gameCalled(chosen));
  return games.map((it) => [it.gameID, it.title]);
}

/** A line that a screen reader says when it changes. */
export function tally() {
  const element = html("p", { class: "muted", role: "status" });
  return { element, say: (/** @type {string} */ text) => setText(element, text) };
}
