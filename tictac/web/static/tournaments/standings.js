// @ts-check
// Who has entered, and once play has begun, who leads.

import { asTable } from "../club/lists.js";
import { tag } from "../club/marks.js";
import { html, redraw } from "../dom.js";
import { remark } from "../pages/match-rows.js";
import { Pager } from "./pager.js";
import { nameOf, section, sideways } from "./parts.js";
import { score, TIEBREAKS } from "./words.js";

/** @import { Standing, Tournament } from "./types.js" */

const ROWS = 16;
const NAMES = 120;
/** @type {Record<string, string>} */
const SHORT = { buchholz: "Buch.", sonneborn: "S-B" };

/** @param {() => void} turned */
export function entrantsPanel(turned) {
  const [pager, body] = [new Pager("entrants", NAMES, turned), html("div", {})];
  const show = (/** @type {Tournament} */ { standings, entrants, you }) => {
    const names = pager.slice(standings, entrants).map((it) => it.name);
    const item = (/** @type {string} */ name) =>
      html("li", { class: name === you?.name && "own" }, nameOf(name));
    redraw(
      body,
      [names, you?.name],
      () => entrants ? html("ul", {}, names.map(item)) : remark("Nobody has entered."),
    );
  };
  return { element: section("Entrants", "entrants", pager.element, body), pager, show };
}

/** Its `show` gives the rows of the page that it has drawn. @param {() => void} turned */
export function standingsPanel(turned) {
  const [pager, body] = [new Pager("places", ROWS, turned), sideways("Places")];
  const legend = html("p", { class: "muted footnote" });
  const show = (/** @type {Tournament} */ { standings, entrants, you, tiebreak }) => {
    const page = pager.slice(standings, entrants);
    const rows = you && !page.some((it) => it.name === you.name) ? [...page, you] : page;
    const breaks = tiebreak ? [...new Set([tiebreak, ...Object.keys(TIEBREAKS)])] : [];
    const columns = ["#", "Name", "Points", "W-D-L", ...breaks.map((it) => SHORT[it])];
    const table = asTable("Entrants, best first", columns);
    body.classList.toggle("dense", rows.length > 10 || rows.some((it) => it.buchholz >= 1000));
    redraw(body, [rows, you?.name], () => table(rows.map((it) => row(it, breaks, you))).element);
    redraw(
      legend,
      breaks,
      () => breaks.length > 0 && `Ties go by ${breaks.map((it) => TIEBREAKS[it]).join(", then ")}.`,
    );
    return page;
  };
  return { element: section("Standings", "standings", pager.element, body, legend), pager, show };
}

/** @param {Standing} it @param {string[]} breaks @param {Standing | null} you */
function row(it, breaks, you) {
  const rank = it.rank <= 3 && it.points > 0 && breaks.length ? "rank podium" : "rank";
  const minor = (/** @type {string} */ text) => html("td", { class: "minor" }, text);
  return html(
    "tr",
    { class: it.name === you?.name && "own" },
    html("td", {}, html("span", { class: rank }, it.rank)),
    html("th", { scope: "row" }, nameOf(it.name), it.status !== "active" && [" ", tag(it.status)]),
    html("td", { class: "points" }, score(it.points)),
    minor(`${it.won}-${it.drawn}-${it.lost}`),
    breaks.map((key) => minor(score(key === "buchholz" ? it.buchholz : it.sonneborn))),
  );
}
