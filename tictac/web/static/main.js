// Starts the client, and shows the page that the address names.

import { accountPage } from "./club/account-page.js";
import { ACCOUNT } from "./club/addresses.js";
import { archivePage } from "./club/archive-page.js";
import { entrancePage, registerPage, resetPage } from "./club/entrance.js";
import { showClub, startHeader } from "./club/header.js";
import { leadersPage } from "./club/leaders-page.js";
import { followOtherTabs, resume } from "./club/membership.js";
import { moderationPage } from "./club/moderation-page.js";
import { profilePage } from "./club/profile-page.js";
import { followRequeues } from "./club/requeues.js";
import { club } from "./club/settings.js";
import { button, fill, html, setText } from "./dom.js";
import { keptMember, recall, remember, suggestName } from "./identity.js";
import { matches, session } from "./net/client.js";
import { isMine } from "./net/matches.js";
import { showChallenges } from "./pages/challenges.js";
import { changeName } from "./pages/change-name.js";
import { clusterPage } from "./pages/cluster.js";
import { lobbyPage } from "./pages/lobby.js";
import { joinPage, matchPage } from "./pages/match.js";
import { replayPage } from "./pages/replay.js";
import { cancelSeeksOnStart } from "./pages/seeks.js";
import { welcomePage } from "./pages/welcome.js";
import { currentRoute, go, learnPublicAddress } from "./routes.js";
import { guarded, notice, setTitle, sign } from "./shell.js";
import { startSound } from "./sound.js";
import { followTournaments } from "./tournaments/calls.js";
import { isVisitor, logInAsVisitor } from "./tournaments/entering.js";
import { tournamentsPage } from "./tournaments/list-page.js";
import { tournamentPage } from "./tournaments/page.js";
import { announceTurns } from "./turns.js";

const PAGES = {
  lobby: lobbyPage,
  match: matchPage,
  join: joinPage,
  replay: replayPage,
  cluster: clusterPage,
  account: accountPage,
  archive: archivePage,
  leaders: leadersPage,
  moderation: moderationPage,
  player: profilePage,
  register: registerPage,
  reset: resetPage,
  tournament: tournamentPage,
  tournaments: tournamentsPage,
  unknown: (root) => fill(root, notice("There is no such page", "The link may be incomplete.")),
};
const NAMELESS = ["cluster", "register", "reset", "unknown"];

const main = document.querySelector("main");
const who = document.getElementById("who");
let leaving = new AbortController();
let greeted = false;

/** Each page gets an element of its own, and a signal that aborts when it is left. */
function show() {
  leaving.abort();
  leaving = new AbortController();
  const route = currentRoute();
  const first = club.guests ? welcomePage : entrancePage;
  const page = greeted || NAMELESS.includes(route.page) ? PAGES[route.page] : first;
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
  if (status === "online" || (status === "out" && greeted)) {
    const slow = matches.mine().some(({ state }) => state.terms?.slow);
    const { page } = currentRoute();
    remember(player, page !== "replay" && !(page === "tournament" && isVisitor()), slow);
  }
  who.hidden = !player;
  setText(who, player?.name ?? "");
  const purpose = session.isMember ? "your account" : "change your name";
  if (player) who.setAttribute("aria-label", `${player.name}: ${purpose}`);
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

/** Whoever has a seat must be able to come back to it, even if they came only for a replay. */
function onChange({ detail: { record, before } }) {
  const seated = isMine(record) && (!before || before.seat === null);
  if (seated && session.player) remember(session.player, true, record.state.terms?.slow);
}

startSound(document.getElementById("sound"));
announceTurns(document.getElementById("due"));
showChallenges(document.getElementById("challenges"));
followTournaments(document.getElementById("calls"));
cancelSeeksOnStart();
followRequeues();
startHeader();
who.addEventListener("click", guarded(async () => (session.isMember ? go(ACCOUNT) : changeName())));
session.addEventListener("player", onStatus);
session.addEventListener("status", onStatus);
matches.addEventListener("change", onChange);

// Reading the route takes a link's secret out of the address, so that is done before any wait.
currentRoute();
const [recalled] = await Promise.all([recall(), learnPublicAddress()]);
const known = club.guests ? recalled : keptMember();
showClub();
followOtherTabs();
if (known) resume(known);
else if (club.guests && currentRoute().page === "replay") session.logIn({ name: suggestName() });
else if (club.guests && currentRoute().page === "tournament") logInAsVisitor();
addEventListener("hashchange", show);
show();
