// @ts-check
// A knockout's rounds, side by side. A large one is shown a few rounds and tables at a time.

import { html, redraw } from "../dom.js";
import { select } from "../pages/options.js";
import { Pager } from "./pager.js";
import { nameOf, scoreLink, section, sideways, upTo } from "./parts.js";

/** @import { Pairing, Tournament } from "./types.js" */

/** @typedef {Map<number, Pairing[]>} Round Each table's first match, and then its replays. */

const ROUNDS = 4;
const TABLES = 2 ** (ROUNDS - 1);

/** @param {() => void} turned */
export function bracketPanel(turned) {
  const [pager, body] = [new Pager("tables", TABLES, turned), sideways("Rounds")];
  const choice = html("div", {});
  /** The first round to show, or 0 to follow the play. */
  let chosen = 0;

  const show = (/** @type {Tournament} */ tournament) => {
    const rounds = roundsOf(tournament);
    const isTree = tournament.seats === 2;
    // At tables of two, the winners of tables 1 and 2 meet at table 1, and so on.
    const sizes = isTree ? halves(rounds[0]?.size ?? 1) : rounds.map((it) => it.size);
    const latest = Math.max(1, Math.min(tournament.round, sizes.length - ROUNDS + 1));
    const first = chosen || latest;
    const tables = pager.slice(upTo(sizes[first - 1] ?? 0));
    const columns = sizes.slice(first - 1, first - 1 + ROUNDS).map((size, step) => {
      const fed = [...new Set(tables.map((it) => Math.ceil(it / 2 ** step)))];
      const numbers = isTree ? fed : tables.filter((it) => it <= size);
      const [round, next] = [rounds[first + step - 1], rounds[first + step]];
      const legs = numbers.map((it) => round?.get(it) ?? []);
      const title = roundName(first + step, size, isTree);
      return { title, legs, through: legs.map((it) => goesOn(it, next, tournament)) };
    });
    redraw(choice, [latest, first], () => latest > 1 && firstRoundChoice(latest, first));
    redraw(body, [columns, tournament.you?.name], () =>
      html(
        "div",
        { class: isTree ? "bracket-rounds tree" : "bracket-rounds" },
        columns.map(({ title, legs, through }) =>
          html(
            "div",
            {},
            html("h3", {}, title),
            html("ol", {}, legs.map((it, at) => html("li", {}, tie(it, through[at], tournament)))),
          )
        ),
      ));
  };
  /** @param {number} latest @param {number} first */
  const firstRoundChoice = (latest, first) => {
    const list = select(upTo(latest).map((it) => [`${it}`, `From round ${it}`]), `${first}`);
    list.setAttribute("aria-label", "First round shown");
    list.dataset.key = "first";
    list.addEventListener("change", () => ((chosen = Number(list.value)), turned()));
    return list;
  };
  const element = section("Bracket", "bracket", [choice, pager.element], body);
  return { element, show, rows: () => 0 };
}

/** @param {Tournament} tournament @returns {Round[]} */
function roundsOf({ round, pairings }) {
  const rounds = upTo(round).map(() => new Map());
  for (const it of pairings) {
    rounds[it.round - 1].set(it.table, [...rounds[it.round - 1].get(it.table) ?? [], it]);
  }
  return rounds;
}

/** @param {number} size @returns {number[]} */
const halves = (size) => (size > 1 ? [size, ...halves(Math.ceil(size / 2))] : [1]);

/** @param {number} round @param {number} tables @param {boolean} isTree */
const roundName = (round, tables, isTree) =>
  (isTree && { 1: "Final", 2: "Semi-finals", 4: "Quarter-finals" }[tables]) || `Round ${round}`;

/** Who is known to go on from a table. After drawn replays, only the next round tells.
 * @param {Pairing[]} legs @param {Round | undefined} next @param {Tournament} tournament */
function goesOn(legs, next, { phase, ending, standings }) {
  const later = next && [...next.values()].flatMap(([first]) => first.players);
  const champions = phase === "finished" && !ending &&
    standings.filter((it) => it.rank === 1 && it.status !== "out").map((it) => it.name);
  const known = later || champions || legs.find((it) => it.winners.length)?.winners || [];
  return legs[0]?.players.filter((it) => known.includes(it)) ?? [];
}

/** One table, with a result for each of its matches.
 * @param {Pairing[]} legs @param {string[]} through @param {Tournament} tournament */
function tie(legs, through, { code, you }) {
  if (!legs.length) return html("div", { class: "tie undrawn" }, html("p", {}, "To be decided"));
  const isBye = legs[0].reason === "bye";
  const line = (/** @type {string} */ name) =>
    html(
      "p",
      { class: name === you?.name && "own" },
      html(through.includes(name) ? "strong" : "span", { title: name }, nameOf(name)),
      isBye
        ? html("small", { class: "muted" }, "bye")
        : legs.map((it) => it.players.includes(name) && scoreLink(it, name, code)),
    );
  return html("div", { class: "tie" }, legs[0].players.map(line));
}
