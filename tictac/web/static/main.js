// Starts the client, and shows the page that the address names.

import { button, fill, html, setText } from "./dom.js";
import { recall, remember, suggestName } from "./identity.js";
import { gameCalled, matches, session } from "./net/client.js";
import { isMine } from "./net/matches.js";
import { clusterPage } from "./pages/cluster.js";
import { lobbyPage } from "./pages/lobby.js";
import { joinPage, matchPage } from "./pages/match.js";
import { replayPage } from "./pages/replay.js";
import { welcomePage } from "./pages/welcome.js";
import { address, currentRoute, learnPublicAddress } from "./routes.js";
import { confirmed, guarded, notice, setTitle, sign, toast } from "./shell.js";
import { isMyTurn } from "./table/words.js";

const PAGES = {
  lobby: lobbyPage,
  match: matchPage,
  join: joinPage,
  replay: replayPage,
  cluster: clusterPage,
  unknown: (root) => fill(root, notice("There is no such page", "The link may be incomplete.")),
};
const NAMELESS = ["cluster", "unknown"];

const main = document.querySelector("main");
const who = document.getElementById("who");
let leaving = new AbortController();
let greeted = false;

/** Each page gets an element of its own, and a signal that aborts when it is left. */
function show() {
  leaving.abort();
  leaving = new AbortController();
  const route = currentRoute();
  const page = greeted || NAMELESS.includes(route.page) ? PAGES[route.page] : welcomePage;
  const root = html("div", { class: "page" });
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  for (const link of document.querySelectorAll("[data-page]")) {
    link.setAttribute("aria-current", link.dataset.page === route.page ? "page" : "false");
  }
  setTitle();
  fill(main, root).focus({ preventScroll: true });
  scrollTo(0, 0);
  page(root, leaving.signal, route);
}

function onStatus() {
  const { status, player } = session;
  if (status === "online" || (status === "out" && greeted))
    remember(player, currentRoute().page !== "replay");
  who.hidden = !player;
  setText(who, player?.name ?? "");
  if (player) who.setAttribute("aria-label", `${player.name}: change your name`);
  if (status === "replaced") {
    const back = button("Play here", () => session.logIn(player));
    sign("session", "You are playing in another window.", back);
  } else {
    sign("session", status === "reconnecting" && "No connection. Reconnecting…");
  }
  if (status === (greeted ? "out" : "online")) {
    greeted = !greeted;
    show();
  }
}

function onChange({ detail: { record, before, news } }) {
  if (!before && isMine(record) && session.player) remember(session.player, true);
  if (news && before && currentRoute().id !== record.id && !isMyTurn(before)) beckon(record);
}

/** Tell of a match that needs its player while they are on another page. */
function beckon(record) {
  if (!isMyTurn(record.state)) return;
  const title = gameCalled(record.state.gameID).title;
  toast(html("a", { href: address("match", record.id) }, `Your move in ${title}`));
}

async function changeName() {
  const consequence = "You will resign the matches that you are playing.";
  if (matches.mine().length && !(await confirmed("Change your name?", consequence, "Resign")))
    return;
  await session.logOut();
}

who.addEventListener("click", guarded(changeName));
session.addEventListener("status", onStatus);
matches.addEventListener("change", onChange);

const [known] = await Promise.all([recall(), learnPublicAddress()]);
if (known) session.logIn(known);
else if (currentRoute().page === "replay") session.logIn({ name: suggestName() });
addEventListener("hashchange", show);
show();
