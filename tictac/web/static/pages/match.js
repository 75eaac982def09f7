// A live match, for its players and its observers, and the link that seats a friend.

import { fill, html, setText } from "../dom.js";
import * as client from "../net/client.js";
import { ignoreRefusal } from "../net/link.js";
import { address } from "../routes.js";
import { complain, notice, setTitle, sign, toast } from "../shell.js";
import { Table } from "../table/table.js";
import { isMyTurn, mood, situation } from "../table/words.js";
import { poll } from "../time.js";
import { chatPanel, entryContent } from "./chat.js";
import { drawControls, resignByKey } from "./controls.js";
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
  await client.join(id).catch((error) => {
    if (error.code === "full") toast("Every seat is taken, so you are watching.");
    else if (!["already_seated", "finished", "no_such_match"].includes(error.code)) complain(error);
  });
  if (!signal.aborted) location.replace(address("match", id, code));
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
  const headline = html("p", { class: "headline", role: "status" });
  const controls = html("div", { class: "controls" });
  const table = new Table(signal, mover(record, game));
  const players = new Players(signal);
  const help = html("details", {}, html("summary", {}, "How to play"), html("p", {}, game.help));
  const element = html(
    "div",
    { class: "match" },
    html("section", { class: "panel seats" }, html("h1", {}, game.title), players.element),
    html("div", { class: "stage" }, headline, table.element),
    html("section", { class: "panel doings", "aria-label": "Match" }, controls, game.help && help),
    chatPanel(record, signal),
  );
  matches.addEventListener("entry", ({ detail }) => announce(detail, record), { signal });
  resignByKey(record, signal);

  const update = () => {
    const { state } = record;
    setText(headline, situation(state, game));
    headline.dataset.mood = mood(state);
    setTitle(isMyTurn(state) && game.pacing !== "free" && "Your move", game.title);
    players.show(state, record.heard, game);
    table.show(state);
    drawControls(controls, record);
  };
  return { element, update, table };
}

function announce({ record, entry }, shown) {
  if (record === shown && !entry.from) toast(entryContent(entry), entry.title ? "feat" : "");
}

/** In turns, one move is under way at a time. In a free game, keys may run ahead of replies. */
function mover({ id }, game) {
  const [send, most] = game.pacing === "free" ? [client.step, MOST_STEPS_AHEAD] : [client.play, 1];
  let flying = 0;
  return async (move, repeating) => {
    if (flying >= (repeating ? 1 : most)) return;
    flying += 1;
    await send(id, move)
      .catch(complain)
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
    sign(
      "match",
      away && (failure.code === "limit" ? failure.message : "Reaching the match's node…"),
    );
  };
  session.addEventListener("status", () => (current = false), { signal });
  signal.addEventListener("abort", () => {
    sign("match", "");
    if (record.state?.seat == null) session.once("LEA", record.id).catch(ignoreRefusal);
  });
  poll(signal, CHECK_MS, check);
}
