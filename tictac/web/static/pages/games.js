// The lobby's shelf: a card for each game, and one for each family of games.

import { quickOptions } from "../club/rated.js";
import { button, fill, html, icon } from "../dom.js";
import * as client from "../net/client.js";
import { address, go } from "../routes.js";
import { guarded, openDialog } from "../shell.js";
import { plural } from "../table/words.js";
import { offerOptions } from "./create.js";
import { emblem } from "./emblem.js";

const DEFAULT_GAME = "tictactoe";
const SLIDERS = "M4 7h9m4 0h3M4 17h3m4 0h9M15 4v6M9 14v6";

/** The featured games first, then the default one, then the rest by title. */
export function inShelfOrder(games) {
  const first = [...client.offered.featured, DEFAULT_GAME];
  const rank = ({ gameID }) => (first.includes(gameID) ? first.indexOf(gameID) : first.length);
  return [...games].sort((a, b) => rank(a) - rank(b) || a.title.localeCompare(b.title));
}

export function gameShelf(games, families) {
  return html(
    "div",
    { class: "games" },
    games.map(gameCard),
    Object.entries(families).map(familyCard),
  );
}

export const enter = guarded(async (seating) => go(address("match", (await seating()).id)));

const seats = ({ minSeats, maxSeats }) =>
  minSeats === maxSeats ? plural(maxSeats, "player") : `${minSeats}–${maxSeats} players`;

const card = (game, tag, ...ways) =>
  html(
    "section",
    { class: "panel game", "aria-label": game.title },
    emblem(game),
    html(
      "div",
      { class: "heading" },
      html("h2", {}, game.title),
      html("span", { class: "tag" }, tag),
    ),
    html("p", { class: "muted", title: game.help }, game.help),
    html("div", { class: "ways" }, ways),
  );

function gameCard(game) {
  const offer = (label, seating, kind) => button(label, () => enter(seating), { class: kind });
  const options = { type: "button", class: "icon", "aria-label": "Options", title: "Options" };
  const ways = [
    offer("Play a bot", () => client.playBots(game, "strong"), "primary wide"),
    offer("Quick match", () => client.quickMatch(game, quickOptions())),
    offer("Invite a friend", () => client.create(game, { private: "yes" })),
  ];
  return card(
    game,
    seats(game),
    game.maxSeats > 1 ? ways : offer("Play", () => client.create(game), "primary"),
    html("button", { ...options, onclick: () => offerOptions(game) }, icon(SLIDERS)),
  );
}

function familyCard([name, count]) {
  const browse = guarded(async () => offerFamily(name, (await client.loadGames(name)).games));
  const family = { gameID: name, title: name, help: "A collection of games.", pacing: "rounds" };
  return card(family, plural(count, "game"), button("Browse", browse, { class: "primary" }));
}

function offerFamily(name, games) {
  const search = html("input", { type: "search", placeholder: "Search", "aria-label": "Search" });
  const list = html("div", { class: "family" });
  const close = () =>
    html(
      "div",
      { class: "row end" },
      button("Close", () => dialog.close()),
    );
  const pick = (game) => fill(dialog, gameCard(game), close()).querySelector("button").focus();
  const entry = (game) =>
    html(
      "button",
      { class: "quiet", onclick: () => pick(game) },
      game.title,
      html("span", { class: "tag" }, seats(game)),
    );
  const find = () => {
    const wanted = search.value.trim().toLowerCase();
    const found = games.filter((it) => `${it.title} ${it.gameID}`.toLowerCase().includes(wanted));
    fill(list, found.length ? found.map(entry) : html("p", { class: "muted" }, "No game fits."));
  };
  search.addEventListener("input", find);
  find();
  const dialog = openDialog(name, search, list, close());
}
