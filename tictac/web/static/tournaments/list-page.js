// @ts-check
// The lists of tournaments: a page of their own, and the first few in the lobby.

import { asList, entry, frame, showList } from "../club/lists.js";
import { tag } from "../club/marks.js";
import { html, panel, redraw } from "../dom.js";
import { gameCalled, learnGame, session } from "../net/client.js";
import { ignoreRefusal } from "../net/link.js";
import { act } from "../pages/match-buttons.js";
import { address, TOURNAMENTS } from "../routes.js";
import { plural } from "../table/words.js";
import { poll } from "../time.js";
import { offerTournament } from "./create.js";
import { nameOf } from "./parts.js";
import { FORMATS, progress, titleOf } from "./words.js";

/** @import { Json } from "../../client.js" */
/** @import { Summary } from "./types.js" */

const IN_LOBBY = 3;
const LOBBY_MS = 15_000;
const LISTS = [
  ["Yours", "mine=yes", "You have not entered or organised any."],
  ["Waiting to start", "phase=waiting", "None is waiting."],
  ["Playing", "phase=playing", "None is under way."],
  ["Finished", "phase=finished", "None has finished."],
];

/** @param {HTMLElement} root */
export function tournamentsPage(root) {
  const panels = LISTS.map(([title, filter, empty]) => {
    const list = html("div", {});
    const words = ["TRN", "list", filter, "limit=10"];
    showList(list, { words, key: "tournaments", empty, holder: asList("entries"), prepare, row });
    return panel(title, list);
  });
  frame(root, "Tournaments", act("New tournament", offerTournament, "primary"), panels);
  root.firstElementChild?.classList.add("narrow");
}

/** @param {AbortSignal} signal */
export function lobbyTournaments(signal) {
  const list = html("ul", { class: "entries" });
  const load = async () => {
    const page = await session.once("TRN", "list", "limit=20");
    const open = page.tournaments.filter((/** @type {Summary} */ it) => it.phase !== "finished");
    const tournaments = open.slice(0, IN_LOBBY);
    await prepare({ tournaments });
    redraw(list, tournaments, () => tournaments.map(row));
  };
  poll(signal, LOBBY_MS, () => load().catch(ignoreRefusal));
  const all = html("a", { href: TOURNAMENTS }, "See all, or hold one");
  const heading = html("div", { class: "heading" }, html("h2", {}, "Tournaments"), all);
  return html(
    "section",
    { class: "panel lobby-tournaments", "aria-label": "Tournaments" },
    heading,
    list,
  );
}

/** @param {Json} page */
const prepare = ({ tournaments }) =>
  Promise.all(tournaments.map((/** @type {Summary} */ it) => learnGame(it.gameID)));

/** @param {Json} listed */
function row(listed) {
  const it = /** @type {Summary} */ (listed);
  const link = { href: address("tournament", it.tournamentID), "data-key": it.tournamentID };
  const tags = [it.entered && tag("entered"), it.rated && tag("rated", "rated")];
  const facts = [gameCalled(it.gameID).title, FORMATS[it.format], plural(it.entrants, "entrant")];
  return entry(
    [
      html("a", link, nameOf(titleOf(it))),
      [...tags, it.private && tag("private")].map((one) => one && [" ", one]),
    ],
    [...facts, `by ${it.organiser}`, progress(it)].join(" · "),
  );
}
