// The lobby: games to start, and the cluster's matches to join or watch.

import { button, fill, html, panel, redraw, setText } from "../dom.js";
import { gameCalled, learnGame, loadGames, matches, session } from "../net/client.js";
import { ignoreRefusal } from "../net/link.js";
import { address } from "../routes.js";
import { isMyTurn, plural, situation } from "../table/words.js";
import { poll } from "../time.js";
import { gameShelf } from "./games.js";

const REFRESH_MS = 1500;
const MOST_MATCHES = 50;

export function lobbyPage(root, signal) {
  const [mine, shelf, others] = [html("div"), html("div"), html("div")];
  const online = button("", () => others.scrollIntoView({ behavior: "smooth" }), {
    class: "quiet census",
    hidden: true,
  });
  const heading = html("div", { class: "heading" }, html("h1", {}, "Choose a game"), online);
  fill(root, html("div", { class: "lobby" }, mine, heading, shelf, others));

  let games = null;
  const refresh = async () => {
    if (!games) fill(shelf, gameShelf((games = await loadGames())));
    drawMine(mine);
    const asked = [session.once("LSG", `limit=${MOST_MATCHES}`), session.once("WHO", "limit=1")];
    const [page, people] = await Promise.all(asked);
    setText(
      online,
      `${plural(people.total, "player")} · ${plural(page.total, "live match", "live matches")}`,
    );
    online.hidden = false;
    const played = [...page.matches, ...matches.mine().map(({ state }) => state)];
    await Promise.all([...new Set(played.map((it) => it.gameID))].map(learnGame));
    drawOthers(others, page);
  };
  matches.addEventListener("change", () => drawMine(mine), { signal });
  poll(signal, REFRESH_MS, () => refresh().catch(ignoreRefusal));
}

function drawMine(element) {
  const rows = matches.mine().map(({ id, state }) => ({
    id,
    title: gameCalled(state.gameID).title,
    players: state.seats.map((player) => state.players[player]),
    note: situation(state, gameCalled(state.gameID)),
    urgent: isMyTurn(state),
  }));
  const resume = (it) => row(it, link(it, "match", "Resume", it.urgent));
  redraw(element, rows, () => rows.length > 0 && panel("Your matches", list(rows.map(resume))));
}

function drawOthers(element, page) {
  const own = new Set(matches.mine().map(({ id }) => id));
  const rows = page.matches.filter((it) => !own.has(it.instanceID)).map(listed);
  const more = page.total - page.matches.length;
  const offers = (it) =>
    row(it, it.open && link(it, "join", "Join", true), link(it, "match", "Watch"));
  const remark = (text) => html("p", { class: "muted remark" }, text);
  redraw(element, [rows, more, page.missing], () =>
    panel(
      "Live matches",
      rows.length ? list(rows.map(offers)) : remark("Nobody else is playing in public just now."),
      more > 0 && remark(`And ${more} more.`),
      page.missing?.length > 0 && remark(`Matches on ${page.missing.join(", ")} are out of reach.`),
    ),
  );
}

const listed = ({ instanceID, gameID, players, phase, open, capacity }) => ({
  id: instanceID,
  title: gameCalled(gameID).title,
  players,
  open,
  note: `${phase === "waiting" ? "Waiting" : "Playing"} · ${players.length} of ${capacity} seats`,
});

const list = (rows) => html("ul", { class: "matches" }, rows);

const row = ({ title, players, note }, ...links) =>
  html(
    "li",
    {},
    html("strong", {}, title),
    html("span", { class: "names" }, players.join(", ")),
    html("span", { class: "muted note" }, note),
    html("span", { class: "row end" }, links),
  );

function link({ id, title, players }, page, label, primary) {
  const attributes = {
    class: primary ? "button primary" : "button",
    href: address(page, id),
    "data-key": `${page} ${id}`,
    "aria-label": `${label} ${title} with ${players.join(", ")}`,
  };
  return html("a", attributes, label);
}
