// @ts-check
// The list of a round's pairings, or of one entrant's, with their replays.

import { VERBATIM } from "../club/forms.js";
import { entry } from "../club/lists.js";
import { button, fill, html, redraw } from "../dom.js";
import { link } from "../pages/match-buttons.js";
import { remark } from "../pages/match-rows.js";
import { mayCorrect, offerCorrection } from "./organising.js";
import { Pager } from "./pager.js";
import { matchAddress, nameOf, section, upTo } from "./parts.js";
import { outcome } from "./words.js";

/** @import { TournamentFeed } from "./feed.js" */
/** @import { Pairing, Tournament } from "./types.js" */

const ROWS = 20;

/** @param {TournamentFeed} feed @param {() => void} turned */
export function pairingsPanel(feed, turned) {
  const [pager, body] = [new Pager("matches", ROWS, turned), html("div", { tabindex: -1 })];
  const oninput = () => ((pager.first = 0), turned());
  const rounds = html("select", { "aria-label": "Round", oninput });
  const search = html("input", {
    type: "search",
    placeholder: "Find a player",
    "aria-label": "Find a player",
    oninput,
    ...VERBATIM,
  });
  fill(rounds, html("option", { value: "" }, "Latest round"));

  const show = (/** @type {Tournament} */ tournament) => {
    for (const round of upTo(tournament.round).slice(rounds.length - 1)) {
      rounds.append(html("option", { value: round }, `Round ${round}`));
    }
    const wanted = search.value.trim().toLowerCase();
    const round = Number(rounds.value) || tournament.round;
    rounds.disabled = Boolean(wanted);
    const found = tournament.pairings.filter((it) =>
      wanted ? it.players.some((name) => name.toLowerCase().includes(wanted)) : it.round === round
    );
    const page = pager.slice(found);
    redraw(
      body,
      [page, page.map((it) => mayCorrect(tournament, it))],
      () =>
        page.length
          ? html("ul", { class: "entries" }, page.map((it) => row(it, tournament, feed)))
          : remark("No match fits."),
    );
  };
  const controls = html("div", { class: "row" }, rounds, search);
  return { element: section("Matches", "pairings", controls, body, pager.element), show };
}

/** @param {Pairing} it @param {Tournament} tournament @param {TournamentFeed} feed */
function row(it, tournament, feed) {
  const named = (/** @type {string} */ label) => ({
    "aria-label": `${label} ${it.players.join(" – ")}`,
    "data-key": `${label} ${it.number}`,
  });
  const look = it.phase === "finished" ? "Replay" : "Watch";
  return entry(
    it.players.map((name, seat) => [seat > 0 && " – ", nameOf(name)]),
    `Round ${it.round}, table ${it.table} · ${outcome(it)}`,
    [
      it.instanceID && link(look, matchAddress(it, tournament.code), named(look)),
      mayCorrect(tournament, it) &&
      button("Correct", () => offerCorrection(feed, it), named("Correct")),
    ],
    Object.entries(it.faults).map(([name, fault]) => `${name}: ${fault}`).join(" · "),
  );
}
