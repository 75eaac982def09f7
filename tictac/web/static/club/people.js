// @ts-check
// What can be done about another player: block and report them, or as a moderator mute and ban.

import { button, fill, html, redraw, setText } from "../dom.js";
import { isSameName } from "../identity.js";
import { session } from "../net/client.js";
import { field } from "../pages/options.js";
import { complain, guarded, openDialog, toast } from "../shell.js";
import { commandDialog, explanation } from "./forms.js";
import { entry } from "./lists.js";
import { membership } from "./membership.js";
import { playerLink } from "./names.js";
import { orderButton, readSanctions, sanctionButtons } from "./orders.js";
import { club } from "./settings.js";

/** @import { Json, State } from "../../client.js" */

const MOST_LISTED = 16;

/** @param {string} name @param {boolean} blocked */
export async function setBlocked(name, blocked) {
  await session.insist("BLK", name, !blocked && "off");
  await membership.refresh();
}

/**
 * @param {string} name
 * @param {AbortSignal} signal
 * @param {string} [match] What a report is about.
 */
export function personButtons(name, signal, match) {
  const element = html("div", { class: "row actions" });
  /** @type {Json | null} */
  let standing = null;
  const draw = () => {
    const blocked = membership.account?.blocked.some((it) => isSameName(it, name));
    const verb = blocked ? "Unblock" : "Block";
    const block = { "data-key": "block", "aria-label": `${verb} ${name}` };
    redraw(element, [blocked, standing], () => [
      blocked !== undefined && button(verb, guarded(() => setBlocked(name, !blocked)), block),
      button("Report", () => report(name, match), { "aria-label": `Report ${name}` }),
      standing && sanctionButtons(name, standing, refresh),
    ]);
  };
  const refresh = async () => {
    draw();
    const all = membership.isModerator && await readSanctions().catch(complain);
    standing = all ? all.find((it) => isSameName(it.name, name)) ?? {} : null;
    draw();
  };
  membership.addEventListener("change", refresh, { signal });
  refresh();
  return element;
}

/** @param {string} name @param {string} [match] */
function report(name, match) {
  const text = html("textarea", { maxlength: 500, rows: 4, required: true });
  const who = `The moderators see your name and what you write. ${name} is not told.`;
  commandDialog(
    `Report ${name}`,
    [explanation(who), field("What happened?", text)],
    "Send",
    async () => {
      // The server would take a leading `match=` for an option; a no-break space keeps it as text.
      const words = text.value.trim().replace(/^(?=match=)/i, "\u00a0");
      await session.ask("RPT", name, match && `match=${match}`, words);
      toast("The moderators have your report.");
    },
  );
}

/** The button that opens all this for the players of a match.
 * @param {{state: State}} record @param {AbortSignal} signal */
export function peopleButton(record, signal) {
  const element = button("Report", () => offerPeople(record.state), {
    class: "link people-button",
  });
  const draw = () => {
    element.hidden = !session.isMember && !club.name;
    setText(element, membership.isModerator ? "Moderate" : "Report");
  };
  membership.addEventListener("change", draw, { signal });
  draw();
  return element;
}

/** @param {State} state */
function offerPeople({ instanceID, seats, players, bots, phase }) {
  const closing = new AbortController();
  const others = seats.filter((id) => !bots[id] && id !== session.player?.id).slice(0, MOST_LISTED);
  const rows = others.map((id) =>
    entry(playerLink(players[id]), "", personButtons(players[id], closing.signal, instanceID))
  );
  const close = () => dialog.close();
  const abort = membership.isModerator && phase !== "finished" &&
    orderButton("abort", instanceID, close, "this match");
  const dialog = openDialog(
    "Players",
    rows.length
      ? fill(html("ul", { class: "entries" }), rows)
      : explanation("Nobody else plays here."),
    html("div", { class: "row end" }, abort, button("Close", close)),
  );
  dialog.addEventListener("close", () => closing.abort());
}
