// A live match, for its players and its observers, and the link that seats a friend.

import { peopleButton } from "../club/people.js";
import { SeatedMembers } from "../club/seated-members.js";
import { button, fill, html, redraw, setText } from "../dom.js";
import * as client from "../net/client.js";
import { ignoreRefusal } from "../net/link.js";
import { address } from "../routes.js";
import { complain, notice, setTitle, sign, toast } from "../shell.js";
import { playSound } from "../sound.js";
import { Table } from "../table/table.js";
import { deed, isMyTurn, listing, mood, nameAt, situation } from "../table/words.js";
import { poll } from "../time.js";
import { chatPanel } from "./chat.js";
import { drawControls, resignByKey } from "./controls.js";
import { MatchLayout } from "./match-layout.js";
import { reportNews } from "./match-news.js";
import { offerBanners } from "./match-offers.js";
import { Past } from "./match-past.js";
import { termsList } from "./match-terms.js";
import { challengesMe, expiry, unanswered } from "./match-waiting.js";
import { Players } from "./players.js";

const CHECK_MS = 1000;
const QUIET_MS = { seated: 4000, watching: 15_000 };
const MOST_STEPS_AHEAD = 32;
const LOSSES = {
  no_such_match: [
    "There is no such match",
    "It is gone, or it is private and the link lacks its code.",
  ],
  not_a_player: [
    "You have lost your seat",
    "Your time ran out, and the match goes on without you.",
  ],
};

const { session, matches } = client;

export async function joinPage(root, signal, { id, code }) {
  matches.record(id).code ||= code;
  // The last player to sit down starts the match, so a role has to be chosen before sitting.
  await client.look(id).catch(ignoreRefusal);
  const { roles, open, terms } = matches.record(id).state ?? {};
  // A challenge is accepted or declined on the match's page.
  if (!((roles || terms?.for) && open)) await client.join(id).catch(explainStanding);
  if (!signal.aborted) location.replace(address("match", id, code));
}

function explainStanding(error) {
  if (error.code === "full") toast("Every seat is taken, so you are watching.");
  else if (!["already_seated", "finished", "no_such_match"].includes(error.code)) complain(error);
}

export function matchPage(root, signal, { id, code }) {
  const record = matches.record(id);
  record.code ||= code;
  record.lost = "";

  let view = null;
  const draw = async () => {
    if (record.state && !view) await client.learnGame(record.state.gameID);
    if (signal.aborted) return;
    if (record.lost) {
      fill(root, notice(...(LOSSES[record.lost] ?? LOSSES.no_such_match)));
    } else if (record.state) {
      view ??= layOut(signal, record);
      const arriving = !view.element.isConnected;
      if (arriving) fill(root, view.element);
      view.update();
      if (arriving) view.table.focus();
    }
  };
  const onChange = ({ detail }) => detail.record === record && draw();
  matches.addEventListener("change", onChange, { signal });
  matches.addEventListener("entry", onChange, { signal });
  draw();
  keepInTouch(record, signal);
}

/** Put the page together. Its `update` brings it up to date. */
function layOut(signal, record) {
  const game = client.gameCalled(record.state.gameID);
  const controls = html("div", { class: "controls" });
  const terms = html("div", {});
  const offers = html("div", { class: "offers", "aria-live": "polite" });
  const table = new Table(signal, mover(record, game), { apart: true });
  const players = new Players(signal, () => playSound("low"));
  const members = new SeatedMembers(signal, () => update());
  const people = peopleButton(record, signal);
  const expires = expiry(record, signal);
  const past = new Past(record.id, signal, () => update());
  const back = button("Back to the present", () => (past.moves.jump(Infinity), table.focus()));
  const help = html("details", {}, html("summary", {}, "How to play"), html("p", {}, game.help));
  const facts = [terms, game.help && help, people];
  const doings = [expires.element, controls];
  const layout = new MatchLayout(signal, {
    about: html("div", { class: "about" }, html("h1", {}, game.title), facts),
    banners: html("div", { class: "banners" }, back, offers, reportNews(record, signal)),
    doings: html("section", { class: "panel doings", "aria-label": "Match" }, doings),
    chat: chatPanel(record, signal),
    moves: past.moves,
    table,
    players,
  });
  setTitle(game.title);
  resignByKey(record, signal);

  const update = () => {
    const { state } = record;
    // Moves that everybody makes at will are too many to list.
    const listed = game.pacing !== "free";
    const { step, shown = state, before } = listed ? past.follow(state) : {};
    past.moves.element.hidden = !listed || state.phase === "waiting";
    back.hidden = !step;
    back.className = isMyTurn(state) ? "primary" : "";
    setText(back, isMyTurn(state) ? "Back to your move" : "Back to the present");
    layout.element.classList.toggle("past", Boolean(step));
    if (step) layout.announce(`Earlier: ${past.moves.index ? deed(step) : "the start"}`, "past");
    else layout.announce(headline(state, game), mood(state));
    players.show(state, record.heard, game, members.of(state));
    table.show(shown, before);
    layout.arrange(state, game.pacing);
    redraw(terms, [state.terms, state.phase, state.seat], () => termsList(state));
    redraw(offers, [state.offers, state.phase, state.seat], () => offerBanners(state));
    expires.update();
    drawControls(controls, record);
  };
  return { element: layout.element, update, table };
}

function headline(state, game) {
  if (challengesMe(state)) return `${nameAt(state, state.creator ?? 0)} challenges you`;
  const challenged = state.phase === "waiting" ? unanswered(state) : [];
  if (challenged.length) return `Waiting for ${listing(challenged)} to accept`;
  return situation(state, game);
}

/** In turns, one move is under way at a time. In a free game, keys may run ahead of replies. */
function mover({ id }, game) {
  const [send, most] = game.pacing === "free" ? [client.step, MOST_STEPS_AHEAD] : [client.play, 1];
  let flying = 0;
  return async (move, repeating) => {
    if (flying >= (repeating ? 1 : most)) return false;
    flying += 1;
    return await send(id, move)
      .catch((error) => (complain(error), false))
      .finally(() => (flying -= 1));
  };
}

/** Subscribe, again on each new connection, and notice when the match's own node is away. */
function keepInTouch(record, signal) {
  let current = false;
  let asked = 0;
  const check = async () => {
    const { state, heard, lost } = record;
    const quiet =
      performance.now() - Math.max(heard, asked) >
      QUIET_MS[state?.seat == null ? "watching" : "seated"];
    // A node that has just started may not know yet of the node that has the match.
    const settled = lost === "not_a_player" || state?.phase === "finished";
    if ((current || lost) && (settled || !quiet)) return;
    asked = performance.now();
    const failure = await client.look(record.id).then(
      () => null,
      (error) => error,
    );
    if (failure) ignoreRefusal(failure);
    current = !failure;
    const away = failure && !record.lost && !signal.aborted;
    const lasts = away && (failure.code === "limit" || /set aside|the game /.test(failure.message));
    sign("match", away && (lasts ? failure.message : "Reaching the match's node…"));
  };
  session.addEventListener("status", () => (current = false), { signal });
  signal.addEventListener("abort", () => {
    sign("match", "");
    if (record.state?.seat == null) session.once("LEA", record.id).catch(ignoreRefusal);
  });
  poll(signal, CHECK_MS, check);
}
