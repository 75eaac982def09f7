// Sentences about a state.

const HOW = { resign: " by resignation", timeout: " on time", abandoned: " by walkover" };
const DEEDS = {
  created: "created the match",
  joined: "joined",
  left: "left",
  played: "moved",
  begun: "The match began",
  timedOut: "The clock ran out",
  earlier: "Earlier steps are no longer kept",
};

export const plural = (count, one, many = `${one}s`) =>
  `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

const isAmong = (state, ids) => ids.some((id) => state.seatNumbers[id] === state.seat);

export const isMyTurn = (state) => state.phase === "playing" && isAmong(state, state.turn);

export const nameAt = (state, seat) =>
  state.players[state.seats.find((id) => state.seatNumbers[id] === seat)];

/** Whom the match is waiting for, or how it ended. */
export function situation(state, game) {
  if (state.phase === "finished") return result(state);
  if (state.phase === "waiting") return "Waiting for players";
  if (game?.pacing === "free")
    return state.seat === null ? "Everybody moves at will" : "Move at will";
  return isMyTurn(state) ? "Your move" : `Waiting for ${names(state, state.turn)}`;
}

export function mood(state) {
  if (state.phase !== "finished") return isMyTurn(state) ? "turn" : "";
  return isAmong(state, state.winners) ? "won" : "over";
}

/** One step of a history. */
export function deed({ change, name, move }) {
  return [name, move === null ? (DEEDS[change] ?? change) : `played ${move}`]
    .filter(Boolean)
    .join(" ");
}

function result(state) {
  if (!state.winners.length) return state.reason === "draw" ? "It's a draw" : "Nobody won";
  const how = HOW[state.reason] ?? "";
  return isAmong(state, state.winners)
    ? `You won${how}!`
    : `${names(state, state.winners)} won${how}`;
}

const names = (state, ids) =>
  new Intl.ListFormat("en-GB").format(ids.map((id) => state.players[id] ?? "somebody")) || "nobody";
