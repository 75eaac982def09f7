// @ts-check
// Draws each state that the client hears, and plays the move of the cell that is clicked.

import { Client } from "tictac";

const element = (
  /** @type {string} */ id,
) => /** @type {HTMLElement} */ (document.getElementById(id));
const complain = (/** @type {Error} */ error) => (element("problem").textContent = error.message);

const client = new Client();
/** @type {import("tictac").State | null} */
let state = null;

const cells = Array.from({ length: 9 }, (_, index) => {
  const cell = document.createElement("button");
  cell.onclick = () => state && client.play(state.instanceID, String(index + 1)).catch(complain);
  return cell;
});

function draw() {
  const pieces = Object.values(state?.currentBoard ?? {});
  cells.forEach((cell, index) => {
    const piece = pieces.find(({ pos }) => pos.y * 3 + pos.x === index);
    cell.textContent = piece ? ["☀", "☾"][piece.seat] : "";
    cell.ariaLabel = `${index + 1}, ${piece ? ["sun", "moon"][piece.seat] : "empty"}`;
    cell.disabled = !state?.actions.some(({ move }) => move === String(index + 1));
  });
  element("lobby").hidden = client.status !== "online" || (!!state && state.phase !== "finished");
  element("status").textContent = situation();
}

function situation() {
  if (client.status === "replaced") return "You are playing in another window.";
  if (client.status === "out") return "You are logged out. Reload the page.";
  if (client.status !== "online") return "Connecting…";
  if (!state) return `Hello, ${client.player?.name}.`;
  if (state.phase === "waiting") return "Waiting for an opponent.";
  if (state.phase === "playing") return state.actions.length ? "Your move." : "Their move.";
  return state.winners.length ? `${state.players[state.winners[0]]} won.` : "It's a draw.";
}

/** @param {import("tictac").State | null} latest */
function show(latest) {
  state = latest;
  element("problem").textContent = "";
  draw();
}

async function playBot() {
  const { instanceID } = await client.create("tictactoe", { private: true });
  await client.send(["BOT", instanceID]);
}

client.on("status", draw);
client.on("state", show);
client.on("update", ({ event }) => event === "matchLost" && show(null));
element("board").append(...cells);
element("person").onclick = () => client.queue("tictactoe").catch(complain);
element("bot").onclick = () => playBot().catch(complain);

// The token gets the player's seat back after a reload. One that is refused is not tried again.
const saved = JSON.parse(sessionStorage.getItem("player") ?? "null");
client.logIn(saved ?? { name: `guest${Math.floor(Math.random() * 1e6)}` }).then(
  (player) => sessionStorage.setItem("player", JSON.stringify(player)),
  (error) => {
    sessionStorage.removeItem("player");
    complain(error);
  },
);
