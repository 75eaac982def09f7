// @ts-check
// A game's leaderboard.

import { fill, html } from "../dom.js";
import { session } from "../net/client.js";
import { field, select } from "../pages/options.js";
import { plural } from "../table/words.js";
import { clubAddress } from "./addresses.js";
import { asTable, frame, gameChoices, loading, showList, tally } from "./lists.js";
import { ratingMark, tag } from "./marks.js";
import { playerLink } from "./names.js";

/** @import { Json } from "../../client.js" */

const LEGEND = "A rating with a ? is provisional: it rests on fewer than ten matches.";

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} _
 * @param {import("./addresses.js").Route} route
 */
export function leadersPage(root, _, { part }) {
  const [choice, count] = [html("div", {}), tally()];
  const board = html("section", { class: "panel leaders", "aria-label": "Leaderboard" });
  frame(root, "Leaderboards", choice, board, html("p", { class: "muted" }, LEGEND));
  root.firstElementChild?.classList.add("narrow");
  const show = (/** @type {string} */ game) => {
    const list = html("div", {});
    fill(board, count.element, list);
    showList(list, {
      words: ["TOP", game, "limit=50"],
      key: "players",
      empty: "Nobody has played a rated match of this game yet.",
      holder: asTable("Players by rating", ["Rank", "Player", "Rating", "Matches"]),
      prepare: ({ total }) => count.say(plural(total, "rated player")),
      row,
    });
  };
  loading(board, async () => {
    const games = select(await gameChoices(part), part);
    games.addEventListener("change", () => {
      history.replaceState(null, "", clubAddress("leaders", games.value));
      show(games.value);
    });
    fill(choice, field("Game", games));
    show(games.value);
  });
}

/** @param {Json} player */
const row = ({ rank, name, rating, games, provisional, bot }) =>
  html(
    "tr",
    { class: name === session.player?.name && "own" },
    html("td", {}, html("span", { class: rank <= 3 ? "rank podium" : "rank" }, rank)),
    html("th", { scope: "row" }, playerLink(name), bot && [" ", tag("bot")]),
    html("td", {}, ratingMark({ rating, provisional })),
    html("td", {}, games),
  );
