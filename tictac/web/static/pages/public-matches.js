// @ts-check
// Other people's public matches: those with a seat to take, and those to watch.

import { panel, redraw } from "../dom.js";
import { gameCalled, matches, session } from "../net/client.js";
import { clockName, sideOnOffer } from "../terms.js";
import { link, list, remark, row } from "./match-rows.js";

/** @typedef {import("../../client.js").Json} Json */

const MOST_OPEN = 50;
const MOST_LIVE = 20;

/**
 * @param {HTMLElement} openPart
 * @param {HTMLElement} livePart
 * @param {import("../../client.js").Lobby} lobby
 */
export function drawPublicMatches(openPart, livePart, lobby) {
  const own = new Set(matches.mine().map(({ id }) => id));
  const rows = lobby.matches.filter((it) => !own.has(it.instanceID)).map(facts);
  const open = rows.filter((it) => it.open).slice(0, MOST_OPEN);
  const live = rows.filter((it) => !it.open).slice(0, MOST_LIVE);
  const more = lobby.total - lobby.matches.length + rows.length - open.length - live.length;
  const entry = (/** @type {ReturnType<typeof facts>} */ it) =>
    row(it, [it.mayJoin && link(it, "join", "Join", true), link(it, "match", "Watch")]);

  redraw(openPart, open, () => open.length > 0 && panel("Open matches", list(open.map(entry))));
  redraw(livePart, [live, more], () =>
    panel(
      "Live matches",
      live.length ? list(live.map(entry)) : remark("Nobody else is playing in public just now."),
      more > 0 && remark(`And ${more.toLocaleString("en")} more.`),
    ));
}

/** @param {Json} entry */
function facts({ instanceID, gameID, players, phase, open, capacity, terms }) {
  const game = gameCalled(gameID);
  const stage = phase === "waiting" ? "Waiting" : "Playing";
  const seats = capacity === 2 ? stage : `${stage} · ${players.length} of ${capacity} seats`;
  return {
    id: instanceID,
    title: game.title,
    clock: terms && game.pacing !== "free" ? clockName(terms) : "",
    players,
    open,
    mayJoin: open && (!terms?.rated || session.isMember),
    ratedIn: terms?.rated ? gameID : "",
    note: (open && sideOnOffer(game, terms)) || seats,
  };
}
