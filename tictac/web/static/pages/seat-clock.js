// @ts-check
// What a player's clock reads, some time after a state gave its figures.

import { clockText } from "../time.js";

/** @import { Bank, State, Terms } from "../../client.js" */

/**
 * @typedef {object} Reading
 * @property {string} text
 * @property {string} note The overtime that is left, or the time for this move.
 * @property {number} share How much of the time is left, from 0 to 1.
 * @property {boolean} running
 * @property {boolean} low
 */

const LOW_SECONDS = 10;
const MOST_LOW_SECONDS = 60;
/** A bank is low at this share of what it began with, within the two limits above. */
const LOW_SHARE = 1 / 8;

/**
 * A bank after `age` seconds. When it or a period runs out, the next period begins.
 * @param {Bank} bank
 * @param {Terms} terms
 * @param {number} age
 */
function bankAfter({ left, running, periods = 0, overtime = false }, { period = 0 }, age) {
  const over = (running ? age : 0) - left;
  if (over < 0 || !periods || !period) return { left: Math.max(0, -over), periods, overtime };
  const unused = periods - Number(overtime) - Math.floor(over / period);
  return {
    left: unused > 0 ? period - (over % period) : 0,
    periods: Math.max(0, unused),
    overtime: true,
  };
}

/**
 * @param {State} state
 * @param {string} id The player.
 * @param {number | null} age The state's age in seconds, or null if no clock runs, as in a replay.
 * @returns {Reading | null}
 */
export function readClock({ banks, clock, terms = {}, turn }, id, age) {
  const forMove = clock && age !== null && turn.includes(id)
    ? Math.max(0, (clock.players?.[id] ?? clock.left) - age)
    : null;
  const hurried = forMove !== null && forMove < LOW_SECONDS;
  const bank = banks?.[id];
  if (!bank) {
    if (!clock || forMove === null) return null;
    const share = forMove / clock.seconds;
    return { text: clockText(forMove), note: "", share, running: true, low: hurried };
  }
  const { left, periods, overtime } = bankAfter(bank, terms, age ?? 0);
  const whole = (overtime ? terms.period : terms.bank) || left || 1;
  const lowAt = overtime
    ? Math.min(LOW_SECONDS, whole / 2)
    : Math.min(MOST_LOW_SECONDS, Math.max(LOW_SECONDS, whole * LOW_SHARE));
  const notes = [
    periods > 0 && `${overtime ? "" : "+ "}${periods} × ${terms.period} s`,
    forMove !== null && `move ${clockText(forMove)}`,
  ];
  return {
    text: clockText(left),
    note: notes.filter(Boolean).join(" · "),
    share: Math.min(1, left / whole),
    running: Boolean(bank.running) && age !== null,
    low: hurried || (left < lowAt && (overtime || !periods)),
  };
}
