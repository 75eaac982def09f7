// @ts-check
// Words for how a match is set up: its clock, its sides and its bots' levels.

/** @typedef {import("../client.js").Terms} Terms */

export const MINUTE = 60;
export const HOUR = 3600;
export const DAY = 86_400;

/** @type {Record<string, string[]>} */
const SIDES = { chess: ["White", "Black"], go: ["Black", "White"] };

const rounded = (/** @type {number} */ number) => Math.round(100 * number) / 100;
const days = (/** @type {number} */ count) => `${count} ${count === 1 ? "day" : "days"}`;

/** A length of time that somebody chose, exactly: `3 days`, `5 min`, `90 s`.
 * @param {number} seconds */
function duration(seconds) {
  if (seconds >= DAY && seconds % (DAY / 2) === 0) return days(seconds / DAY);
  if (seconds >= 2 * HOUR && seconds % (HOUR / 2) === 0) return `${seconds / HOUR} h`;
  if (seconds >= MINUTE && seconds % MINUTE === 0) return `${seconds / MINUTE} min`;
  return `${rounded(seconds)} s`;
}

/** What is left on a clock, never rounded up: `2 days 23 h`, `5 h 10 min`, `4:07`.
 * @param {number} seconds */
export function timeLeft(seconds) {
  const left = Math.max(0, Math.floor(seconds));
  /** @param {number} unit @param {number} within */
  const count = (unit, within = Infinity) => Math.floor((left % within) / unit);
  if (left >= DAY) return `${days(count(DAY))} ${count(HOUR, DAY)} h`;
  if (left >= HOUR) return `${count(HOUR)} h ${count(MINUTE, HOUR)} min`;
  return `${count(MINUTE)}:${String(left % MINUTE).padStart(2, "0")}`;
}

/** A clock as players write it: `5+3`, `20 min + 5×30 s`, `3 days a move`.
 * @param {Terms} terms */
export function clockName({ move = 0, bank = 0, increment = 0, periods = 0, period = 0 }) {
  const short = bank <= 3 * HOUR && bank % 15 === 0 && !periods;
  const parts = bank && short ? [`${bank / MINUTE}+${rounded(increment)}`] : [
    bank && duration(bank),
    increment && duration(increment),
    periods && `${periods}×${duration(period)}`,
  ];
  const names = [parts.filter(Boolean).join(" + "), move && `${duration(move)} a move`];
  return names.filter(Boolean).join(", ") || "No clock";
}

/** The clock that options of NEW or QUE ask for.
 * @param {Record<string, string>} options @returns {Terms} */
export function termsOf(options) {
  const [periods, period] = (options["clock.periods"] ?? "0x0").split("x").map(Number);
  const [move, bank, increment] = ["move", "bank", "increment"]
    .map((name) => Number(options[`clock.${name}`] ?? 0));
  return { move, bank, increment, periods, period, slow: options["match.slow"] === "yes" };
}

/** What a game's first two seats are called. @param {{gameID: string}} game */
export const seatNames = ({ gameID }) =>
  Object.hasOwn(SIDES, gameID) ? SIDES[gameID] : ["First", "Second"];

/** The side that is left for whoever accepts a match of two, or nothing if it is not known.
 * @param {{gameID: string, maxSeats?: number}} game @param {Terms} [terms] */
export function sideOnOffer(game, terms) {
  if (!terms || game.maxSeats !== 2) return "";
  if (terms.seat === "random") return "Random sides";
  const side = seatNames(game)[terms.seat === "1" ? 0 : 1];
  return `You play ${Object.hasOwn(SIDES, game.gameID) ? side : side.toLowerCase()}`;
}

/** @param {string} level */
export const levelName = (level) =>
  /^\d+$/.test(level) ? `Level ${level}` : level.charAt(0).toUpperCase() + level.slice(1);
