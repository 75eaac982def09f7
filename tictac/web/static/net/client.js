// The tab's one client: what a player can do, in terms of commands.

import { ignoreRefusal } from "./link.js";
import { isMine, Matches } from "./matches.js";
import { Session } from "./session.js";

export const session = new Session();
export const matches = new Matches();

const games = new Map();

session.addEventListener("update", ({ detail }) => matches.update(detail));
session.addEventListener("status", () => {
  if (session.status === "out") matches.clear();
  // Resuming says nothing of a match that was lost meanwhile, so ask after each.
  if (session.status === "online") matches.mine().forEach((it) => look(it.id).catch(ignoreRefusal));
});

/** The games and the sizes of their families, or with a name, that family or game. */
export async function loadGames(name) {
  const { games: found, families = {} } = await session.insist("GMS", name);
  for (const game of found) games.set(game.gameID, { ...game, title: game.title || game.gameID });
  return { games: found.map((game) => games.get(game.gameID)), families };
}

/** Make sure that `gameCalled` knows a game, if any node has it. */
export async function learnGame(name) {
  if (!games.has(name) && !name.includes(".")) await loadGames().catch(ignoreRefusal);
  if (!games.has(name)) await loadGames(name).catch(ignoreRefusal);
}

export const gameCalled = (name) => games.get(name) ?? { gameID: name, title: name, help: "" };

export const codeWord = (id) => matches.record(id).code && `code=${matches.record(id).code}`;

/** Spaces are escaped, as the server joins runs of them. */
const quoted = (text) => JSON.stringify(text).replaceAll(" ", "\\u0020");

const change = async (...words) => matches.learn(await session.ask(...words));

export const quickMatch = (game) => change("QUE", game.gameID);
export const join = (id) => change("ACC", id, codeWord(id));
export const begin = (id) => change("BGN", id);
export const addBot = (id, level) => change("BOT", id, `level=${level}`);

export function create(game, options = {}) {
  const given = Object.entries(options).filter(([, value]) => value !== "");
  return change("NEW", game.gameID, ...given.map(([key, it]) => `${key}=${quoted(it)}`));
}

/** A new match with as many bots as it needs, and at least one. */
export async function playBots(game, level, options) {
  const record = await create(game, options);
  await seatBots(record, Array(Math.max(game.minSeats, 2) - 1).fill(level), true);
  return record;
}

/** The server carries no bots over, so whoever asks first brings them along. */
export async function rematch({ id, state }) {
  const record = matches.learn(await session.insist("REM", id));
  const levels = Object.values(state.bots);
  if (record.state.seats.length === 1) {
    await seatBots(record, levels, levels.length === state.seats.length - 1);
  }
  return record;
}

async function seatBots(record, levels, thenBegin) {
  for (const level of levels) if (record.state.open) await addBot(record.id, level);
  const { phase, seats, minSeats } = record.state;
  if (thenBegin && phase === "waiting" && seats.length >= minSeats) await begin(record.id);
}

/** Fetch a match's state, and watch it if we have no seat. */
export async function look(id) {
  try {
    const state = await session.once("OBS", id, codeWord(id));
    const unseated = isMine(matches.record(id)) && state.seat === null;
    matches.learn(state);
    if (unseated) matches.lose(id, "not_a_player");
  } catch (error) {
    if (error.code === "no_such_match") matches.lose(id, error.code);
    throw error;
  }
}

/** Make a move exactly once, however often the connection breaks. */
export async function play(id, move) {
  const key = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
  return matches.learn(await session.insist("PLA", id, move, `key=${key}`));
}

/** Make a move now or never, for games in which a late one is worse than none. */
export const step = async (id, move) => matches.learn(await session.once("PLA", id, move));

export async function say(id, text) {
  // The server would take a leading `to=` for an addressee; a no-break space keeps it as text.
  await session.once("MSG", id, text.replace(/^(?=to=)/, "\u00a0"));
  matches.note(id, { from: session.player.name, text });
}
