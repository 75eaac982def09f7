// @ts-check
// A member's notifications: this browser's, and the operator's channels.

import { Refused } from "../../client.js";
import { button, html, panel, redraw } from "../dom.js";
import { session } from "../net/client.js";
import { remark } from "../pages/match-rows.js";
import { field } from "../pages/options.js";
import * as push from "../push.js";
import { guarded, toast } from "../shell.js";
import { plural } from "../table/words.js";
import { commandDialog, VERBATIM } from "./forms.js";
import { entry, loading } from "./lists.js";
import { tag } from "./marks.js";

/** @import { Json } from "../../client.js" */

const PURPOSE = "While you are away, hear of a challenge, or of your turn in a slow match.";

/** @type {push.Send} */
const send = (words) => session.send(words);

export function noticesPanel() {
  const [holder, body] = [html("div", {}), html("div", { tabindex: -1 })];
  const load = () =>
    loading(holder, async () => {
      const [settings, here] = await Promise.all([session.insist("NTF"), push.isSubscribed(send)]);
      const { channels, devices } = settings;
      const isAnyOn = devices > 0 || channels.some((/** @type {Json} */ it) => it.on);
      const rows = () => [
        browserRow(here, devices - Number(settings.subscribed), load),
        channels.map((/** @type {Json} */ it) => channelRow(it, load)),
      ];
      redraw(body, [settings, here, push.isForbidden()], () => [
        html("ul", { class: "entries" }, rows()),
        isAnyOn && button("Send a test", guarded(test)),
      ]);
      if (body.parentNode !== holder) holder.replaceChildren(body);
    });
  load();
  return panel("Notifications", remark(PURPOSE), holder);
}

async function test() {
  const { queued } = await session.ask("NTF", "test");
  toast(`A test is on its way to ${plural(queued, "place")}.`);
}

/** @param {string} name @param {boolean} on @param {() => unknown} onclick */
function switchButton(name, on, onclick) {
  const verb = on ? "Turn off" : "Turn on";
  return button(verb, onclick, { "data-key": name, "aria-label": `${verb} ${name}` });
}

/** @param {string} name @param {boolean} on */
const title = (name, on) => [name, on && [" ", tag("on", "rated")]];

/** @param {boolean} on @param {number} others @param {() => Promise<void>} again */
function browserRow(on, others, again) {
  const obstacle = !push.isSupported()
    ? "It can't get notifications here. They need an https address."
    : push.isForbidden() && "Its settings forbid notifications from this site.";
  const change = guarded(async () => {
    await (on ? push.unsubscribe : push.subscribe)(send).catch((error) => {
      if (!(error instanceof DOMException)) throw error;
      throw new Refused("unavailable", "The browser could not reach its push service.");
    });
    await again();
  });
  const usual = others > 0
    ? `On in ${plural(others, "other browser")}`
    : "Even with the page closed";
  const control = !obstacle && switchButton("this browser", on, change);
  return entry(title("This browser", on), obstacle || usual, control);
}

/** @param {Json} channel @param {() => Promise<void>} again */
function channelRow({ name, needs, on, address }, again) {
  const label = needs === "email" ? `Email (${name})` : name;
  const set = async (/** @type {string[]} */ ...words) => {
    await session.insist("NTF", ...words);
    await again();
  };
  const ask = () => {
    const kind = needs === "email" ? { type: "email", autocomplete: "email" } : { maxlength: 64 };
    const input = html("input", { ...kind, ...VERBATIM, required: true, value: address });
    const fields = [
      field(needs === "email" ? "Email address" : "Your name or number there", input),
    ];
    commandDialog(label, fields, "Turn on", () => set("on", name, `address=${input.value.trim()}`));
  };
  const change = !on && needs ? ask : guarded(() => set(on ? "off" : "on", name));
  const detail = needs
    ? (on && address) || "To an address that you give"
    : "The whole club sees it";
  return entry(title(label, on), detail, switchButton(label, on, change));
}
