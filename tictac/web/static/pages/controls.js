// What can be done about a match besides moving: invite, start, offer, resign, rematch.

import { html, isTyping, redraw } from "../dom.js";
import * as client from "../net/client.js";
import { address, go, LOBBY } from "../routes.js";
import { confirmed, guarded } from "../shell.js";
import { byKey } from "../table/choosing.js";
import { act, downloadLink, link, row } from "./match-buttons.js";
import { offerButtons } from "./match-offers.js";
import { challengeAnswers, challengesMe, invitation, unanswered } from "./match-waiting.js";
import { rolePicker } from "./roles.js";

const SLOW = "You can close this tab. The match goes on, and you will find it in the lobby.";

export function drawControls(element, record) {
  const { phase, seat, open, seats, playerRoles, offers, creator } = record.state;
  const make = phase === "finished" ? afterwards : seat === null ? watching : seated;
  const ending = phase === "finished" && element.dataset.phase === "playing";
  element.dataset.phase = phase;
  const facts = [phase, seat, open, seats, playerRoles, offers, creator, record.rival, record.wanted];
  redraw(element, facts, () => make(record));
  // Two players' board and clocks stay where they are, so that the last move can be seen.
  if (ending && !element.closest(".duel")) element.scrollIntoView({ block: "nearest" });
}

/** Q does what the Resign button does, as in the terminal, unless the game has a use for it. */
export function resignByKey(record, signal) {
  const onKey = (event) => {
    const { state, lost } = record;
    if (event.key !== "Q" || event.repeat || isTyping(event) || byKey(state, "Q")) return;
    if (!lost && state.seat !== null && state.phase !== "finished") guarded(() => resign(record))();
  };
  addEventListener("keydown", onKey, { signal });
}

const roleChoice = ({ id, state }) => rolePicker(state, guarded((role) => client.join(id, role)));

function seated(record) {
  const { id, code, state } = record;
  const waiting = state.phase === "waiting";
  const creates = state.seat === (state.creator ?? 0);
  const ready = waiting && creates && state.seats.length >= state.minSeats;
  const leave = !waiting ? "Resign" : creates && unanswered(state).length ? "Cancel" : "Leave";
  return [
    waiting && state.roles && roleChoice(record),
    state.open && invitation(state, code),
    row(
      ready && act("Start now", () => client.begin(id), "primary"),
      !waiting && offerButtons(state),
      act(leave, () => resign(record)),
    ),
    state.terms?.slow && html("p", { class: "muted" }, SLOW),
  ];
}

async function resign(record) {
  const waiting = record.state.phase === "waiting";
  if (!waiting && !(await confirmed("Resign?", "You give up your seat for good.", "Resign")))
    return;
  await (waiting ? client.cancel(record.id) : client.play(record.id, "resign"));
  if (waiting || record.state.phase !== "finished") go(standingsOf(record) ?? LOBBY);
}

const standingsOf = ({ state: { tournament }, code }) =>
  tournament && address("tournament", tournament.id, code);

const wayOut = (record) =>
  record.state.tournament ? link("Standings", standingsOf(record)) : link("Lobby", LOBBY);

function watching(record) {
  const { state } = record;
  if (challengesMe(state)) return [state.roles && roleChoice(record), row(challengeAnswers(state))];
  const [open, roles] = [state.open && !state.terms?.for, state.roles];
  const sit = () => client.join(record.id);
  return [
    open && roles ? roleChoice(record) : html("p", { class: "muted" }, "You are watching."),
    row(open && !roles && act("Take a seat", sit, "primary"), wayOut(record)),
  ];
}

function afterwards(record) {
  const { id, code, state, rival } = record;
  const again = async () => go(address("match", (await client.rematch(record)).id));
  if (["expired", "declined", "requeued"].includes(state.ending)) return row(link("Lobby", LOBBY));
  const files = [link("Replay", address("replay", id, code)), downloadLink(id, code)];
  if (state.tournament) {
    const back = link("Back to the standings", standingsOf(record), { class: "button primary" });
    return [row(back), row(files)];
  }
  const seated = state.seat !== null;
  return [
    rival && html("p", {}, `${rival} wants a ${record.wanted ?? "rematch"}.`),
    seated &&
      row(
        act(rival ? "Accept rematch" : "Rematch", again, "primary"),
        rival && act("Decline", () => client.decline(id)),
      ),
    row(files, link("Lobby", LOBBY)),
  ];
}
