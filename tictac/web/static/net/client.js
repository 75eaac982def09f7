// The tab's one client: what a player can do, in terms of commands.

import { ignoreRefusal } from "./link.js";
import { isMine, Matches } from "./matches.js";
import { Session } from "./session.js";

export const session = new Session();
export const matches = new Matches();

const games = new Map();

/** What the cluster offers for every game, as GMS last told it. */
export const offered = { matchOptions: [], clockPresets: [], featured: [] };

session.on("state", (state) => matches.learn(state));
session.on("update", (news) => matches.update(news));
session.on("status", (status) => status === "out" && matches.clear());

/** The games and the sizes of their families, or with a name, that family or game. */
export async function loadGames(name) {
  const { games: found, families = {}, ...rest } = await session.insist("GMS", name);
  for (const key of Object.keys(offered)) offered[key] = rest[key] ?? [];
  for (const game of found) games.set(game.gameID, { ...game, title: game.title || game.gameID });
  return { games: found.map((game) => games.get(game.gameID)), families };
}

/** Whether the cluster takes one of NEW's dotted options now. */
export const isOffered = (option) => offered.matchOptions.includes(option);

export const isFeatured = (name) => offered.featured.includes(name);

export const clockPresets = () =>
  offered.clockPresets.filter(({ options }) => Object.keys(options).every(isOffered));

const learning = new Map();

/** Make sure that `gameCalled` knows a game, if any node has it. Callers share one question. */
export function learnGame(name) {
  if (!learning.has(name)) {
    learning.set(name, askForGame(name).finally(() => learning.delete(name)));
  }
  return learning.get(name);
}

async function askForGame(name) {
  if (!games.has(name) && !name.includes(".")) await loadGames().catch(ignoreRefusal);
  if (!games.has(name)) await loadGames(name).catch(ignoreRefusal);
}

export const gameCalled = (name) => games.get(name) ?? { gameID: name, title: name, help: "" };

export const codeWord = (id) => matches.record(id).code && `code=${matches.record(id).code}`;

const recordOf = async (reply) => matches.record((await reply).instanceID);

const change = (...words) => recordOf(session.ask(...words));

/** Observers' chat is kept from the players, unless the options say otherwise. */
export const withSafeChat = (options) => ({
  "match.chat": isOffered("match.chat") ? "separate" : "",
  ...options,
});

const made = async (reply) => Object.assign(await recordOf(reply), { madeHere: true });

/** The record keeps how to ask `again`, in case the server fails to move it to another match. */
export const quickMatch = async (game, options) =>
  Object.assign(await made(session.queue(game.gameID, withSafeChat(options))), {
    again: () => quickMatch(game, options),
  });

/** Give up waiting for players. If the match has just started, the player stays in it. */
export async function cancel(id) {
  const waiting = () => matches.record(id).state?.phase === "waiting";
  if (!waiting()) return;
  // The first release has no DEC.
  const command = isOffered("match.for") ? ["DEC", id] : ["PLA", id, "resign"];
  await session.once(...command).catch((error) => {
    if (waiting()) throw error;
  });
}

export const join = (id, role = "") =>
  recordOf(session.join(id, { code: matches.record(id).code, "match.role": role }));
export const begin = (id) => change("BGN", id);
export const addBot = (id, level) => change("BOT", id, `level=${level}`);

export const offer = (id, kind) => recordOf(session.offer(id, kind));

export async function decline(id) {
  await session.decline(id);
  return matches.declined(id);
}

/** A game's levels for a bot, weakest first. Its own wait until every node is upgraded. */
export function botLevels(game) {
  const own = offered.matchOptions.length ? (game.botLevels ?? []) : [];
  return ["random", ...own, "strong"];
}

export const create = (game, options) => made(session.create(game.gameID, withSafeChat(options)));

/** A new private match with as many bots as it needs, and at least one. */
export async function playBots(game, level, options) {
  const record = await create(game, { ...options, private: "yes" });
  await seatBots(record, Array(Math.max(game.minSeats, 2) - 1).fill(level), true);
  return record;
}

/** The server carries no bots over, so whoever asks first brings them along. */
export async function rematch({ id, state }) {
  const record = await recordOf(session.rematch(id));
  const levels = Object.entries(state.bots).map(([bot, level]) => state.botLevels?.[bot] ?? level);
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
    const seated = isMine(matches.record(id));
    const state = await session.once("OBS", id, codeWord(id));
    if (seated && state.seat === null) matches.lose(id, "not_a_player");
  } catch (error) {
    if (error.code === "no_such_match") matches.lose(id, error.code);
    throw error;
  }
}

/** Make a move exactly once, however often the connection breaks. */
export const play = (id, move) => recordOf(session.play(id, move));

/** Make a move now or never, for games in which a late one is worse than none. */
export const step = (id, move) => recordOf(session.play(id, move, { retry: "never" }));

export async function say(id, text) {
  // The server would take a leading `to=` for an addressee; a no-break space keeps it as text.
  await session.once("MSG", id, text.replace(/^(?=to=)/, "\u00a0"));
  const observer = matches.record(id).state?.seat === null;
  matches.note(id, { from: session.player.name, text, observer });
}
