// @ts-check
// Seeks: the player's public matches in which they wait alone, with one of the grid's clocks.

import { quickOptions } from "../club/rated.js";
import { cancel, clockPresets, isFeatured, matches, quickMatch } from "../net/client.js";
import { ignoreRefusal } from "../net/link.js";
import { isMine } from "../net/matches.js";
import { address, go } from "../routes.js";
import { clockName, termsOf } from "../terms.js";

/** @typedef {import("../../client.js").Json} Json */
/** @typedef {{label: string, kind: string, options: Record<string, string>}} Preset */

/** The kind of clock that a game's players have little use for. The form still has it.
 * @type {Record<string, string>} */
const UNUSUAL = { chess: "overtime", go: "bullet" };

/** The clocks in a featured game's grid. @param {string} gameID @returns {Preset[]} */
export const presetsOf = (gameID) =>
  clockPresets().filter((/** @type {Preset} */ it) => it.kind !== UNUSUAL[gameID]);

/** @param {string} gameID @param {Preset} preset */
export function seekFor(gameID, preset) {
  const wanted = clockName(termsOf(preset.options));
  return matches.mine().find(({ code, state }) =>
    state.gameID === gameID && state.phase === "waiting" && state.seats.length === 1 &&
    !code && !state.terms?.for && clockName(state.terms ?? {}) === wanted
  );
}

/** @param {Json} record */
export const isSeek = ({ id, state: { gameID, phase } }) =>
  phase === "waiting" && isFeatured(gameID) &&
  presetsOf(gameID).some((preset) => seekFor(gameID, preset)?.id === id);

/** Seek with a clock, or cancel that. A player has at most one seek that is not slow.
 * @param {Json} game @param {Preset} preset */
export async function toggleSeek(game, preset) {
  const same = seekFor(game.gameID, preset);
  if (same) return await cancel(same.id);
  const earlier = preset.kind === "slow" ? [] : await cancelFastSeeks();
  if (earlier.some(({ state }) => state.phase === "playing")) return;
  const { id, state } = await quickMatch(game, { ...preset.options, ...quickOptions() });
  if (state.phase !== "waiting") go(address("match", id));
}

/** Once a match that is not slow starts, a second must not start behind it. */
export function cancelSeeksOnStart() {
  matches.addEventListener("change", (/** @type {Json} */ { detail: { record, before } }) => {
    if (!isMine(record) || record.state.phase !== "playing" || record.state.terms?.slow) return;
    if (before?.phase !== "playing") cancelFastSeeks().catch(ignoreRefusal);
  });
}

export async function cancelFastSeeks() {
  const seeks = matches.mine().filter((it) => isSeek(it) && !it.state.terms?.slow);
  await Promise.all(seeks.map(({ id }) => cancel(id)));
  return seeks;
}
