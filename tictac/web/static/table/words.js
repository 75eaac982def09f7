// Sentences about a state.

const HOW = { resign: " by resignation", timeout: " on time", abandoned: " by walkover" };
const ENDINGS = {
  agreed: "Draw by agreement",
  expired: "The invitation expired",
  declined: "The invitation was declined",
  aborted: "The match was aborted",
  deserted: "Nobody came to play",
  requeued: "Moving you to another match",
};
const DEEDS = {
  created: "created the match",
  joined: "joined",
  left: "left",
  played: "moved",
  begun: "The match began",
  timedOut: "The clock ran out",
  changed: "The match went on",
  earlier: "Earlier steps are no longer kept",
};

export const plural = (count, one, many = `${one}s`) =>
  `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

const isAmong = (state, ids) => ids.some((id) => state.seatNumbers[id] === state.seat);

/** Whom the match waits for. Others in `turn` may move too, as one who has accepted a count may. */
export const awaited = (state) => state.awaited ?? state.turn;

export const isMyTurn = (state) => state.phase === "playing" && isAmong(state, awaited(state));

const idAt = (state, seat) => state.seats.find((id) => state.seatNumbers[id] === seat);

export const nameAt = (state, seat) => state.players[idAt(state, seat)];

/** The viewer's own id, if they have a seat. */
export const ownId = (state) => idAt(state, state.seat);

/** Whom the match is waiting for, or how it ended. */
export function situation(state, game) {
  if (state.phase === "finished") return result(state);
  if (state.phase === "waiting") return "Waiting for players";
  if (game?.pacing === "free")
    return state.seat === null ? "Everybody moves at will" : "Move at will";
  return isMyTurn(state) ? "Your move" : `Waiting for ${names(state, awaited(state))}`;
}

export function mood(state) {
  if (state.phase !== "finished") return isMyTurn(state) ? "turn" : "";
  return isAmong(state, state.winners) ? "won" : "over";
}

/** One step of a history. */
export function deed({ change, name, move, state }) {
  if (state.phase === "finished" && change !== "played") return result(state);
  const what = move === null ? (DEEDS[change] ?? change) : `played ${move}`;
  return [name ?? (change === "played" && "Somebody"), what].filter(Boolean).join(" ");
}

function result(state) {
  if (state.ending === "aborted" && state.tournament) return "Stopped: see the standings";
  if (Object.hasOwn(ENDINGS, state.ending)) return ENDINGS[state.ending];
  if (!state.winners.length && state.reason === "timeout")
    return state.seats.length > 1 ? "Draw on time" : "Time ran out";
  if (!state.winners.length) return state.reason === "draw" ? "It's a draw" : "Nobody won";
  const how = HOW[state.reason] ?? "";
  const team = winningTeam(state);
  if (team) return `${team.name} won${how}${isAmong(state, state.winners) ? ": your team!" : ""}`;
  return isAmong(state, state.winners)
    ? `You won${how}!`
    : `${names(state, state.winners)} won${how}`;
}

/** The team that every winner belongs to, if there is one. */
const winningTeam = (state) =>
  state.teams?.find(({ seats }) =>
    state.winners.every((id) => seats.includes(state.seatNumbers[id])),
  );

export const listing = (words) => new Intl.ListFormat("en-GB").format(words);

export const names = (state, ids) =>
  listing(ids.map((id) => state.players[id] ?? "somebody")) || "nobody";
