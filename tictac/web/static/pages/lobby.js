// The lobby: games to start, matches to resume, join or watch, who is online, and their chat.

import { lobbyBar } from "../club/lobby-bar.js";
import { button, fill, html, panel } from "../dom.js";
import { isFeatured, learnGame, loadGames, matches, offered, session } from "../net/client.js";
import { ignoreRefusal } from "../net/link.js";
import { lobbyTournaments } from "../tournaments/list-page.js";
import { offerOptions } from "./create.js";
import { featuredCard } from "./featured.js";
import { gameShelf, inShelfOrder } from "./games.js";
import { lobbyChat } from "./lobby-chat.js";
import { remark } from "./match-rows.js";
import { myMatches } from "./my-matches.js";
import { drawOnline } from "./online.js";
import { drawPublicMatches } from "./public-matches.js";

export function lobbyPage(root, signal) {
  const [top, open, shelf, live, trouble] = ["featured", "open", "shelf", "live", "trouble"].map(
    (name) => html("div", { class: name }),
  );
  const online = html("section", { class: "panel online", "aria-label": "Online" });
  const heading = html("h1", { class: "unseen" }, "Lobby");
  const side = html("div", { class: "lobby-side" }, online, lobbyChat(signal));
  const bar = lobbyBar(signal);
  const tournaments = lobbyTournaments(signal);
  const parts = [trouble, bar.element, myMatches(signal), top, open, tournaments, shelf, live];
  const middle = html("div", { class: "lobby-main" }, parts);
  fill(root, heading, html("div", { class: "lobby" }, middle, side));

  let [games, lobby, offer] = [[], null, ""];
  const challenge = (name) => {
    const choice = games.filter((game) => game.maxSeats > 1);
    offerOptions(choice[0], { against: "named", name, games: choice });
  };
  const draw = () => {
    if (!lobby || !games.length) return;
    drawPublicMatches(open, live, lobby);
    drawOnline(online, lobby, challenge);
  };
  const drawGames = async () => {
    const found = await loadGames();
    if (signal.aborted || offer === (offer = JSON.stringify([found, offered]))) return;
    bar.draw();
    games = inShelfOrder(found.games);
    const featured = games.filter((game) => isFeatured(game.gameID));
    fill(top, featured.map((game) => featuredCard(game, signal)));
    fill(shelf, gameShelf(games.slice(featured.length), found.families));
    draw();
  };
  const load = () => {
    fill(trouble);
    Promise.all([drawGames(), session.watchLobby()]).catch((error) => {
      ignoreRefusal(error);
      const again = button("Try again", load);
      fill(trouble, panel("The lobby is out of reach", remark(error.message), again));
    });
  };
  const onLobby = async (latest) => {
    lobby = latest;
    await Promise.all([...new Set(lobby.matches.map((it) => it.gameID))].map(learnGame));
    draw();
  };

  session.on("lobby", onLobby, { signal });
  // The client subscribes again by itself, but the next node may have other games.
  const onStatus = (status) => {
    if (status !== "online") return;
    if (trouble.hasChildNodes()) load();
    else drawGames().catch(ignoreRefusal);
  };
  session.on("status", onStatus, { signal });
  matches.addEventListener("change", draw, { signal });
  signal.addEventListener("abort", () => session.unwatchLobby());
  load();
}
