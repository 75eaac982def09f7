// @ts-check
// Tells what happens in the match on the page: in its log, by sound, and to screen readers.

import { html, setText } from "../dom.js";
import { matches } from "../net/client.js";
import { toast } from "../shell.js";
import { playSound } from "../sound.js";
import { isMyTurn, nameAt } from "../table/words.js";
import { entryContent } from "./chat.js";

/** @import { Json, State } from "../../client.js" */

/**
 * Gives the live region, for the page to put somewhere.
 * @param {{id: string, state: State}} record
 * @param {AbortSignal} signal
 */
export function reportNews(record, signal) {
  const spoken = html("p", { class: "unseen spoken", "aria-live": "polite" });
  /** An update changes the state before it is itself heard, so the state before is kept. */
  let [latest, previous] = [record.state, record.state];
  /** @param {string} type @param {(detail: Json) => void} hear */
  const on = (type, hear) =>
    matches.addEventListener(
      type,
      (/** @type {Json} */ { detail }) => detail.record === record && hear(detail),
      { signal },
    );

  on("change", () => {
    if (record.state === latest) return;
    [latest, previous] = [record.state, latest];
    const { seq, played, phase, caption } = latest;
    if (seq === previous.seq) return;
    // The caption is read out too, and some games name the move there.
    const named = played && /\D/.test(played.move) &&
      caption.split(/[\s.,]+/).includes(played.move);
    if (played && !named) {
      setText(spoken, `${nameAt(latest, played.seat)} played ${played.move}`);
    }
    if (phase === "finished") playSound("end");
    else if (played && !isMyTurn(latest)) playSound("move");
  });
  on("news", ({ news }) => {
    const text = logLine(news, previous);
    if (text) matches.note(record.id, { text });
    if (news.event === "presence") {
      setText(spoken, `${news.from} ${news.here ? "is back" : "has disconnected"}`);
    }
  });
  on("entry", ({ entry }) => entry.from || toast(entryContent(entry), entry.title ? "feat" : ""));
  return spoken;
}

/** @param {Json} news @param {State} before */
function logLine({ event, from, offer }, { offers = [], players }) {
  if (event === "takenBack") return `${from} took back a move.`;
  if (event !== "declined") return "";
  if (offer === "challenge" || offer === "rematch") return `${from} called off the ${offer}.`;
  const own = offers.some((it) => it.offer === offer && players[it.from] === from);
  return own ? `${from} withdrew the offer of a ${offer}.` : `${from} declined the ${offer}.`;
}
