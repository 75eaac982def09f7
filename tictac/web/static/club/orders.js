// @ts-check
// A moderator's orders. Each is confirmed in a dialog that asks for the reason.

import { button, html } from "../dom.js";
import { session } from "../net/client.js";
import { field } from "../pages/options.js";
import { shareable } from "../routes.js";
import { linkField, openDialog, toast } from "../shell.js";
import { commandDialog, explanation } from "./forms.js";
import { moment } from "./marks.js";

/** @import { Json } from "../../client.js" */

const MOST_PAGES = 20;

/** The word on the button, what the order does, and what to say once it is done.
 * @type {Record<string, string[]>} */
const ORDERS = {
  ban: ["Ban", "They are logged out everywhere at once, and soon lose their matches.", "Banned"],
  unban: ["Unban", "They can log in again.", "Unbanned"],
  mute: ["Mute", "They can play, but not chat.", "Muted"],
  unmute: ["Unmute", "They can chat again.", "Unmuted"],
  abort: ["Abort", "The match ends with no winner, and changes no rating.", "Aborted"],
  close: ["Close", "It moves to the closed reports.", "Closed"],
  withdraw: ["Withdraw", "Nobody else can register with it.", "Withdrew"],
  reset: ["Reset", "Whoever has the link can set a new password and take the account.", ""],
};

/**
 * @param {string} action
 * @param {string} target
 * @param {() => void} done
 * @param {string} [subject] What to call the target, if that is not a name.
 */
export function orderButton(action, target, done, subject = target) {
  const [verb, effect, past] = ORDERS[action];
  const ask = () => {
    const reason = html("input", { maxlength: 500, autocomplete: "off" });
    const fields = [explanation(effect), field("Reason", reason, "Only moderators see it.")];
    const kind = ["ban", "abort"].includes(action) ? "danger" : "primary";
    commandDialog(`${verb} ${subject}?`, fields, verb, async () => {
      const reply = await session.ask("ADM", action, target, reason.value.trim());
      if (action === "reset") showResetLink(reply);
      else toast(`${past} ${subject}.`);
      done();
    }, kind);
  };
  return button(action === "abort" ? `${verb} ${subject}` : verb, ask, {
    "aria-label": `${verb} ${subject}`,
    "data-key": `${action.replace(/^un/, "")} ${target}`,
  });
}

/**
 * @param {string} name
 * @param {{banned?: boolean, muted?: boolean}} standing
 * @param {() => void} done
 */
export const sanctionButtons = (name, { banned, muted }, done) => [
  orderButton(muted ? "unmute" : "mute", name, done),
  orderButton(banned ? "unban" : "ban", name, done),
];

/** Who is banned or muted. @returns {Promise<Json[]>} */
export async function readSanctions() {
  const all = [];
  for (let pages = 0, after = ""; pages < MOST_PAGES && (after || !pages); pages += 1) {
    const page = await session.insist("ADM", "sanctions", "limit=100", after && `after=${after}`);
    all.push(...page.sanctions);
    after = page.next;
  }
  return all;
}

/** @param {Json} reply */
function showResetLink({ name, link, expires }) {
  const text = `Give it to ${name} in private. It works once, until ${moment(expires)}.`;
  showOnce("Reset link", text, link.startsWith("#") ? shareable(link) : link);
}

/** A link whose secret the server can't show again.
 * @param {string} title @param {string} text @param {string} url @param {unknown} [more] */
export function showOnce(title, text, url, more) {
  const close = html("div", { class: "row end" }, button("Done", () => dialog.close()));
  const words = explanation(`${text} It is shown only now.`);
  const dialog = openDialog(title, words, linkField("Link", url), more, close);
}
