// @ts-check
// One tournament, for its entrants, its organiser and a projector.

import { fill, html, redraw, setText } from "../dom.js";
import { gameCalled } from "../net/client.js";
import { address, shareable } from "../routes.js";
import { notice, setTitle, sign } from "../shell.js";
import { listing, plural } from "../table/words.js";
import { clockName, DAY, timeLeft } from "../terms.js";
import { boardsPanel } from "./boards.js";
import { bracketPanel } from "./bracket.js";
import { crosstablePanel } from "./crosstable.js";
import { downloadButtons } from "./downloads.js";
import { entrantButtons, joinIfWanted, ownMatch } from "./entering.js";
import { TournamentFeed } from "./feed.js";
import { mayOrganise, organiserButtons } from "./organising.js";
import { pairingsPanel } from "./pairings.js";
import { nameOf } from "./parts.js";
import { entrantsPanel, standingsPanel } from "./standings.js";
import { FORMATS, progress, titleOf } from "./words.js";

/** @import { Tournament } from "./types.js" */

const TICK_MS = 250;
const FIRST_ROWS = 120;
const MOST_WINNERS = 3;
const MISSING = "It is gone, or it is private and the link lacks its code.";

/** @param {HTMLElement} root @param {AbortSignal} signal
 * @param {{id: string, code: string}} route */
export function tournamentPage(root, signal, route) {
  /** @type {ReturnType<typeof layOut> | undefined} */
  let view;
  const changed = () => {
    const { latest, failure } = feed;
    const isMissing = !latest && failure?.code === "no_such_tournament";
    const trouble = failure?.code === "limit" ? failure.message : "Reaching the tournament…";
    sign("tournament", failure && !isMissing && trouble);
    if (isMissing) redraw(root, "missing", () => notice("There is no such tournament", MISSING));
    if (!latest) return;
    if (!view) fill(root, (view = layOut(feed, latest, signal)).element);
    view.show(latest);
  };
  const feed = new TournamentFeed(route, {
    signal,
    changed,
    rows: () => view?.rows() ?? FIRST_ROWS,
  });
  signal.addEventListener("abort", () => sign("tournament", ""));
  joinIfWanted(feed);
  feed.start();
}

/** @param {TournamentFeed} feed @param {Tournament} first @param {AbortSignal} signal */
function layOut(feed, first, signal) {
  const current = () => feed.latest ?? first;
  const turned = () => (show(current()), feed.refresh());
  const [entrants, standings] = [entrantsPanel(turned), standingsPanel(turned)];
  const results = first.format === "knockout"
    ? bracketPanel(turned)
    : crosstablePanel(first, turned);
  const [boards, pairings] = [boardsPanel(signal), pairingsPanel(feed, turned)];
  const facts = html("p", { class: "muted" });
  const stage = html("p", { class: "progress", role: "status" });
  const detail = html("p", { class: "countdown", role: "timer" });
  const actions = html("div", { class: "row actions", tabindex: -1 });
  const invitation = html("p", { class: "invitation" });
  // The bracket says more than a knockout's standings do, so it has their place.
  const [main, minor] = first.format === "knockout" ? [results, standings] : [standings, results];
  const play = html(
    "div",
    { class: "play" },
    main.element,
    html("div", {}, boards.element, minor.element),
    html("div", {}, pairings.element, downloadButtons(first)),
  );
  const element = html(
    "div",
    { class: "tournament" },
    html(
      "div",
      { class: "tournament-top" },
      html("div", {}, html("h1", {}, nameOf(titleOf(first))), facts),
      html("div", {}, stage, detail),
    ),
    html("div", { class: "tournament-bar" }, invitation, actions),
    entrants.element,
    play,
  );
  const tick = () => setText(detail, countdown(current()) || tally(current()));
  const timer = setInterval(tick, TICK_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  setTitle(titleOf(first));

  const show = (/** @type {Tournament} */ it) => {
    const { phase, due, mayJoin, you, round, code } = it;
    element.dataset.phase = phase;
    setText(facts, description(it));
    setText(stage, champions(it) || progress(it));
    tick();
    const url = shareable(address("tournament", feed.id, code));
    redraw(invitation, mayJoin, () => [
      html("span", { class: "muted" }, mayJoin ? "Join at " : "Follow at "),
      html("a", { href: url }, url.replace(/^http:\/\//, "")),
    ]);
    const offer = [phase, due, mayJoin, you?.status, it.entrants > 0, mayOrganise(it)];
    redraw(actions, [offer, ownMatch(feed.id)], () => [
      entrantButtons(feed, it),
      organiserButtons(feed, it),
    ]);
    entrants.element.hidden = round > 0;
    play.hidden = round === 0;
    if (!round) return entrants.show(it);
    results.show(it, standings.show(it));
    boards.show(it);
    pairings.show(it);
  };
  const rows = () =>
    current().round ? Math.max(standings.pager.end, results.rows()) : entrants.pager.end;
  return { element, show, rows };
}

/** @param {Tournament} it */
function description(it) {
  const game = gameCalled(it.gameID);
  return [
    game.title,
    FORMATS[it.format],
    it.phase === "waiting" && it.rounds && plural(it.rounds, "round"),
    it.seats > 2 && `tables of ${it.seats}`,
    game.pacing !== "free" && clockName(it.terms ?? {}),
    it.rated && "Rated",
    it.private && "Private",
    `by ${it.organiser}`,
  ].filter(Boolean).join(" · ");
}

/** @param {Tournament} tournament */
function champions({ phase, ending, standings }) {
  const best = standings.filter((it) => it.rank === 1 && it.status !== "out").map((it) => it.name);
  if (phase !== "finished" || ending || !best.length || best.length > MOST_WINNERS) return "";
  return `${listing(best)} ${best.length > 1 ? "share first place" : "won"}`;
}

/** @param {Tournament} tournament */
function countdown({ startsIn, received, phase }) {
  if (startsIn === null) return "";
  const left = startsIn - (performance.now() - received) / 1000;
  const time = timeLeft(left < DAY ? Math.ceil(left) : left);
  return `${phase === "waiting" ? "Starts" : "Next round"} in ${time}`;
}

/** @param {Tournament} tournament */
function tally({ phase, entrants, pairings, format, total, decided }) {
  if (phase !== "playing") return plural(entrants, "entrant");
  if (format === "roundrobin") {
    return `${decided.toLocaleString("en")} of ${plural(total, "match", "matches")} played`;
  }
  return `${
    plural(pairings.filter((it) => it.phase !== "finished").length, "match", "matches")
  } to go`;
}
