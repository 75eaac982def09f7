// @ts-check
// Following rated quick match when it moves the player from one waiting match to another.

import { matches } from "../net/client.js";
import { address, currentRoute, go } from "../routes.js";
import { complain } from "../shell.js";

/** @import { Json } from "../../client.js" */

const PATIENCE_MS = 10_000;

export function followRequeues() {
  matches.addEventListener("change", (/** @type {Json} */ { detail: { record, before } }) => {
    if (record.state?.ending === "requeued" && before?.phase === "waiting") {
      setTimeout(() => move(record, null), PATIENCE_MS);
    }
    if (record.arriving) arrive(record);
  });
  matches.addEventListener("news", (/** @type {Json} */ { detail: { record, news } }) => {
    if (news.event === "requeued") move(record, news.to);
  });
}

/** @param {Json} old @param {string | null} to */
async function move(old, to) {
  if (old.moved || matches.record(old.id) !== old) return;
  old.moved = true;
  // Of a member's tabs and devices, only the one that asked at first asks again.
  const next = to ? matches.record(to) : await old.again?.().catch(complain);
  if (!next) return;
  Object.assign(next, { madeHere: old.madeHere, again: old.again });
  if (currentRoute().id === old.id) return location.replace(address("match", next.id));
  next.arriving = old.madeHere;
  if (next.arriving) arrive(next);
}

/** A match that starts later calls its players as any does. @param {Json} record */
function arrive(record) {
  if (!record.state) return;
  record.arriving = false;
  const { phase, terms } = record.state;
  const isBusy = currentRoute().page === "match";
  if (phase === "playing" && !terms?.slow && !isBusy) go(address("match", record.id));
}
