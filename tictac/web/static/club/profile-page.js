// @ts-check
// A member's profile: ratings, results, achievements and latest matches.

import { button, fill, html, panel, redraw } from "../dom.js";
import { isSameName } from "../identity.js";
import { gameCalled, isOffered, learnGame, loadGames, session } from "../net/client.js";
import { offerOptions } from "../pages/create.js";
import { inShelfOrder } from "../pages/games.js";
import { link } from "../pages/match-buttons.js";
import { remark } from "../pages/match-rows.js";
import { guarded } from "../shell.js";
import { plural } from "../table/words.js";
import { ACCOUNT, clubAddress } from "./addresses.js";
import { asTable, entry, frame, loading, showList } from "./lists.js";
import { day, ratingMark, tag } from "./marks.js";
import { pastMatches } from "./past-matches.js";
import { personButtons } from "./people.js";
import { ratingPlot } from "./rating-plot.js";

/** @import { Json } from "../../client.js" */

const FIRST_ACHIEVEMENTS = 6;

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 * @param {import("./addresses.js").Route} route
 */
export function profilePage(root, signal, { part }) {
  const wanted = part || (session.player?.name ?? "");
  loading(root, async () => {
    const profile = await session.insist("PRF", wanted).catch((error) => {
      if (error.code !== "no_such_player") throw error;
    });
    if (!profile) {
      const text = remark("No member has this name. A guest has no ratings and no past matches.");
      return frame(root, wanted, actions(wanted, signal), panel("No profile", text));
    }
    const { name, bot, created, ratings, results } = profile;
    await Promise.all(Object.keys({ ...ratings, ...results }).map(learnGame));
    const since = html(
      "p",
      { class: "muted since" },
      bot && tag("bot"),
      ` Member since ${day(created)}`,
    );
    const main = html("div", {}, ratingsPanel(profile), latestPanel(name));
    const side = html("div", {}, resultsPanel(results), achievementsPanel(profile.achievements));
    frame(
      root,
      name,
      [since, actions(name, signal)],
      html("div", { class: "columns" }, main, side),
    );
  });
}

/** @param {string} name @param {AbortSignal} signal */
function actions(name, signal) {
  if (isSameName(name, session.player?.name ?? "")) {
    return session.isMember && link("Your account", ACCOUNT);
  }
  const challenge = guarded(async () => {
    const games = inShelfOrder((await loadGames()).games).filter((it) => it.maxSeats > 1);
    const against = isOffered("match.for") ? "named" : "friends";
    offerOptions(games[0], /** @type {Json} */ ({ against, name, games }));
  });
  const first = button("Challenge", challenge, { class: "primary" });
  return html("div", { class: "row actions" }, first, personButtons(name, signal));
}

/** @param {Json} profile */
function ratingsPanel({ name, ratings }) {
  const games = Object.keys(ratings);
  if (!games.length) return panel("Ratings", remark("No rated match yet."));
  const tiles = html("div", { class: "rating-tiles", role: "group", "aria-label": "Game to plot" });
  const holder = html("div", {});
  const tile = (/** @type {string} */ game, /** @type {boolean} */ pressed) =>
    html(
      "button",
      {
        type: "button",
        "data-key": game,
        "aria-pressed": String(pressed),
        onclick: () => show(game),
      },
      html("span", {}, gameCalled(game).title),
      html("strong", {}, ratingMark(ratings[game])),
      html("small", {}, plural(ratings[game].games, "match", "matches")),
    );
  const show = (/** @type {string} */ game) => {
    redraw(tiles, game, () => games.map((it) => tile(it, it === game)));
    const plot = html("div", {});
    const leaders = html("a", { href: clubAddress("leaders", game) }, "Leaderboard");
    fill(holder, plot, html("p", { class: "muted" }, `Best: ${ratings[game].best} · `, leaders));
    loading(plot, async () => {
      if (!ratings[game].history.length) {
        Object.assign(ratings, (await session.insist("PRF", name, `game=${game}`)).ratings);
      }
      fill(plot, ratings[game].history.length > 0 && ratingPlot(ratings[game]));
    });
  };
  show(games[0]);
  return panel("Ratings", tiles, holder);
}

/** @param {string} player */
function latestPanel(player) {
  const list = html("div", {});
  const listing = pastMatches({ player, limit: "8" });
  showList(list, { ...listing, empty: "No finished match yet.", firstOnly: true });
  const all = html("a", { href: clubAddress("archive", "", { player }) }, "All in the archive");
  return panel("Latest matches", list, all);
}

/** @param {Record<string, Json>} results */
function resultsPanel(results) {
  const rows = Object.entries(results).map(([game, { wins, draws, losses }]) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, gameCalled(game).title),
      [wins, draws, losses].map((it) => html("td", {}, it)),
    )
  );
  const table = asTable("Results by game", ["Game", "Won", "Drawn", "Lost"])(rows).element;
  return panel("Results", rows.length ? table : remark("None yet."));
}

/** @param {Json[]} achievements */
function achievementsPanel(achievements) {
  const rows = achievements.map(({ game, title, caption, times, first }) =>
    entry(
      [
        html("span", { class: "star", "aria-hidden": "true" }, "★ "),
        title,
        times > 1 && ` ×${times}`,
      ],
      `${caption} ${gameCalled(game).title}, ${day(first)}`,
    )
  );
  const list = (/** @type {HTMLElement[]} */ some) => html("ul", { class: "entries" }, some);
  const rest = rows.slice(FIRST_ACHIEVEMENTS);
  return panel(
    "Achievements",
    rows.length ? list(rows.slice(0, FIRST_ACHIEVEMENTS)) : remark("None yet."),
    rest.length > 0 && html("details", {}, html("summary", {}, `${rest.length} more`), list(rest)),
  );
}
