// What can be done about a match besides moving: invite, start, resign, rematch.

import { button, html, isTyping, redraw } from "../dom.js";
import * as client from "../net/client.js";
import { address, go, LOBBY, shareable } from "../routes.js";
import { confirmed, guarded, linkField } from "../shell.js";
import { byKey } from "../table/choosing.js";

export function drawControls(element, record) {
  const { phase, seat, open, seats } = record.state;
  const make = phase === "finished" ? afterwards : seat === null ? watching : seated;
  const ending = phase === "finished" && element.dataset.phase === "playing";
  element.dataset.phase = phase;
  redraw(element, [phase, seat, open, seats.length, record.rival], () => make(record));
  if (ending) element.scrollIntoView({ block: "nearest" });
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

const act = (label, task, kind) => button(label, guarded(task), { class: kind });
const link = (label, href) => html("a", { class: "button", href, "data-key": label }, label);
const row = (...children) => html("div", { class: "row spread" }, children);

function seated(record) {
  const { id, code, state } = record;
  const waiting = state.phase === "waiting";
  const ready = waiting && state.seat === 0 && state.seats.length >= state.minSeats;
  return [
    state.open && [
      html("p", { class: "muted" }, "Whoever opens this link takes a seat."),
      linkField("Invitation link", shareable(address("join", id, code))),
    ],
    row(
      ready && act("Start now", () => client.begin(id), "primary"),
      state.open && act("Add a bot", () => client.addBot(id, "strong")),
      act(waiting ? "Leave" : "Resign", () => resign(record)),
    ),
  ];
}

async function resign(record) {
  const waiting = record.state.phase === "waiting";
  if (!waiting && !(await confirmed("Resign?", "You give up your seat for good.", "Resign")))
    return;
  await client.play(record.id, "resign");
  if (waiting || record.state.phase !== "finished") go(LOBBY);
}

const watching = ({ id, state }) => [
  html("p", { class: "muted" }, "You are watching."),
  row(state.open && act("Take a seat", () => client.join(id), "primary"), link("Lobby", LOBBY)),
];

function afterwards(record) {
  const { id, code, state, rival } = record;
  const again = async () => go(address("match", (await client.rematch(record)).id));
  return [
    rival && html("p", {}, `${rival} wants a rematch.`),
    row(
      state.seat !== null && act(rival ? "Accept rematch" : "Rematch", again, "primary"),
      link("Replay", address("replay", id, code)),
      link("Lobby", LOBBY),
    ),
  ];
}
