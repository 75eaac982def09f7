// @ts-check
// Each entrant's results: against each other entrant in a round robin of pairs, or else by round.

import { unseen } from "../club/marks.js";
import { html, redraw } from "../dom.js";
import { Pager } from "./pager.js";
import { nameOf, scoreLink, section, sideways, upTo } from "./parts.js";
import { score } from "./words.js";

/** @import { Pairing, Standing, Tournament } from "./types.js" */

/**
 * @typedef {object} Layout
 * @property {Pager} pager Of the columns.
 * @property {(it: Tournament) => (string | number)[]} columns The keys of those on its page.
 * @property {(key: any, index: number) => unknown} head
 * @property {(pairing: Pairing, name: string) => string | number | undefined} columnOf
 * @property {(pairings: Pairing[], name: string, code: string) => unknown} cell
 */

/** A pair that has met more often is shown as a sum. */
const MOST_MEETINGS = 4;

/** @param {Tournament} tournament @param {() => void} turned */
export function crosstablePanel({ format, seats }, turned) {
  const isGrid = format === "roundrobin" && seats === 2;
  const { pager, columns, head, columnOf, cell } = (isGrid ? byOpponent : byRound)(turned);
  const body = sideways("Results");

  /** @param {Tournament} tournament @param {Standing[]} rows */
  const show = (tournament, rows) => {
    const [keys, names] = [columns(tournament), rows.map((it) => it.name)];
    /** @type {Map<string, Pairing[][]>} */
    const cells = new Map(names.map((name) => [name, keys.map(() => [])]));
    for (const pairing of tournament.pairings) {
      for (const name of pairing.players) {
        cells.get(name)?.[keys.indexOf(columnOf(pairing, name) ?? "")]?.push(pairing);
      }
    }
    const first = Math.max(0, tournament.standings.indexOf(rows[0]));
    const line = (/** @type {string} */ name, /** @type {number} */ index) =>
      html(
        "tr",
        { class: name === tournament.you?.name && "own" },
        html("th", { scope: "row" }, isGrid && [place(first + index), " "], nameOf(name)),
        cells.get(name)?.map((found, column) =>
          html("td", { class: keys[column] === name && "self" }, cell(found, name, tournament.code))
        ),
      );
    const heads = () => keys.map((key, index) => html("th", { scope: "col" }, head(key, index)));
    redraw(body, [keys, [...cells]], () =>
      html(
        "table",
        { class: isGrid ? "figures by-opponent" : "figures by-round" },
        html("thead", {}, html("tr", {}, html("th", { scope: "col" }, "Name"), heads())),
        html("tbody", {}, names.map(line)),
      ));
  };
  const element = section("Crosstable", "crosstable", pager.element, body);
  return { element, show, rows: () => (isGrid ? pager.end : 0) };
}

/** @param {number} index */
const place = (index) => html("span", { class: "muted place" }, index + 1);

/** @param {() => void} turned @returns {Layout} */
function byOpponent(turned) {
  const pager = new Pager("opponents", 16, turned);
  return {
    pager,
    columns: ({ standings, entrants }) => pager.slice(standings, entrants).map((it) => it.name),
    head: (name, index) =>
      html("span", { title: name }, pager.first + index + 1, unseen(` ${name}`)),
    columnOf: ({ players }, name) => players.find((it) => it !== name),
    cell(pairings, name, code) {
      if (pairings.length <= MOST_MEETINGS) return pairings.map((it) => scoreLink(it, name, code));
      const points = pairings.flatMap((it) => it.points[it.players.indexOf(name)] ?? []);
      return `${score(points.reduce((sum, it) => sum + it, 0))}/${points.length}`;
    },
  };
}

/** @param {() => void} turned @returns {Layout} */
function byRound(turned) {
  const pager = new Pager("rounds", 7, turned);
  return {
    pager,
    columns: ({ round, rounds }) => pager.slice(upTo(Math.max(round, rounds))),
    head: (round) => `Round ${round}`,
    columnOf: ({ round }) => round,
    cell: (pairings, name, code) =>
      pairings.map((pairing) => {
        const others = pairing.players.filter((it) => it !== name).join(", ") || "bye";
        const against = html("span", { class: "against", title: others }, nameOf(others));
        return html("div", {}, scoreLink(pairing, name, code), against);
      }),
  };
}
