// @ts-check
// Offers of a draw or a takeback: the buttons that make them, and the banners that answer them.

import { button, html } from "../dom.js";
import * as client from "../net/client.js";
import { confirmed, guarded } from "../shell.js";
import { names, ownId } from "../table/words.js";

/** @import { State } from "../../client.js" */

/** @type {Record<string, {label: string, theirs: string, own: string}>} */
const WORDS = {
  takeback: {
    label: "Take back",
    theirs: "asks to take back a move",
    own: "asked to take back a move",
  },
  draw: { label: "Offer draw", theirs: "offers a draw", own: "offered a draw" },
};

/** @param {State} state */
export function offerButtons(state) {
  const { instanceID, offerKinds = [], offers = [], seats, bots } = state;
  const alone = seats.filter((id) => !bots[id]).length === 1;
  const offer = async (/** @type {string} */ kind) => {
    const consequence = "A bot always agrees, so this ends the match.";
    if (kind === "draw" && alone && !(await confirmed("Draw?", consequence, "Draw"))) return;
    await client.offer(instanceID, kind);
  };
  return Object.keys(WORDS)
    .filter((kind) => offerKinds.includes(kind) && (kind !== "draw" || seats.length > 1))
    .map((kind) => {
      const open = offers.some((it) => it.offer === kind);
      const onclick = guarded(async () => open || await offer(kind));
      return button(WORDS[kind].label, onclick, { "aria-disabled": String(open) });
    });
}

/** @param {State} state */
export function offerBanners(state) {
  const { instanceID, offers = [], seats, bots, phase } = state;
  const me = ownId(state);
  const decline = guarded(() => client.decline(instanceID));
  const known = phase === "playing" ? offers.filter((it) => Object.hasOwn(WORDS, it.offer)) : [];
  return known.map(({ offer, from, agreed = [from] }) => {
    const { theirs, own } = WORDS[offer];
    const asked = me && !agreed.includes(me);
    const awaited = names(state, seats.filter((id) => !agreed.includes(id) && !bots[id]));
    const text = from === me ? `You ${own}.` : `${names(state, [from])} ${theirs}.`;
    const accept = guarded(() => client.offer(instanceID, offer));
    return html(
      "div",
      {
        class: asked ? "banner asking" : "banner",
        role: "group",
        "aria-label": `Offer of a ${offer}`,
      },
      html("p", {}, text, !asked && seats.length > 2 && ` Waiting for ${awaited}.`),
      asked
        ? html(
          "div",
          { class: "row" },
          button("Accept", accept, { class: "primary" }),
          button("Decline", decline),
        )
        : me && button("Withdraw", decline),
    );
  });
}
