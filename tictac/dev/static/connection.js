// @ts-check
// The page's connection to `tictac dev`, and the forms of what it sends: see dev/messages.py.

import { sleep } from "../../web/static/time.js";

/**
 * @typedef {{kind: "play" | "join" | "timeOut", name?: string, move?: string}} Step
 * @typedef {{label: string, default: boolean | number | string, low?: number, high?: number,
 *   choices?: string[]}} Option
 * @typedef {{game: string, seed: number, players: number, options: Record<string, string>,
 *   roles: Record<string, string>}} Opening
 * @typedef {{name: string, title: string, help: string, pacing: string, minSeats: number,
 *   names: string[], options: Record<string, string | Option>, roles: Record<string, number>,
 *   others: string[]}} Game
 * @typedef {{sentence: string, traceback: string, place: string,
 *   source: [number, string, boolean][], step: number | null, refused: boolean}} Problem
 * @typedef {{name: string, state: import("../../web/client.js").State, telnet: string,
 *   notices: string[]}} SeatScene
 * @typedef {{problem: Problem | null, game: Game | null, position: number, playable: number,
 *   turn: string[], seats: SeatScene[], state: [string, boolean][], script: string,
 *   warnings: string[]}} Scene
 * @typedef {{file: string, loading: boolean, loads: number, matches: number,
 *   pictureChanges: number, opening: Opening, steps: Step[], bots: Record<string, string>,
 *   paused: boolean, notes: string[], scene: Scene}} Snapshot
 * @typedef {(command: string, fields?: object) => Promise<string>} Send
 *   Gives the sentence with which the command was refused, or "".
 */

const RETRY_MS = 500;
const MOST_WAITING = 32;
const AWAY = "tictac dev is not running.";

/**
 * Stay connected for as long as the page is open.
 * @param {(snapshot: Snapshot | null) => void} show It gets null when the connection is lost.
 * @returns {Send}
 */
export function connect(show) {
  /** @type {((refusal: string) => void)[]} */
  const waiting = [];
  /** @type {WebSocket} */
  let socket;
  let undrawn = "";
  const draw = () => {
    const text = undrawn;
    undrawn = "";
    if (text) show(JSON.parse(text));
  };
  const open = () => {
    socket = new WebSocket(`ws://${location.host}/ws`);
    socket.onmessage = ({ data }) => {
      if (data.startsWith('{"refusal"')) {
        draw();
        return waiting.shift()?.(JSON.parse(data).refusal);
      }
      // Bots may move faster than the page can draw, so it skips to the latest snapshot.
      if (!undrawn) requestAnimationFrame(draw);
      undrawn = data;
    };
    socket.onclose = () => {
      for (const answer of waiting.splice(0)) answer(AWAY);
      draw();
      show(null);
      sleep(RETRY_MS).then(open);
    };
  };
  open();
  return (command, fields = {}) => {
    if (socket.readyState !== WebSocket.OPEN) return Promise.resolve(AWAY);
    if (waiting.length >= MOST_WAITING) return Promise.resolve("The game is still busy.");
    socket.send(JSON.stringify({ command, ...fields }));
    return new Promise((resolve) => waiting.push(resolve));
  };
}
