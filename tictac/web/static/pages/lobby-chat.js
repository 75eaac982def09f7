// @ts-check
// The chat of everybody who has the lobby open.

import { html } from "../dom.js";
import { session } from "../net/client.js";
import { complain } from "../shell.js";

/** @typedef {import("../../client.js").Lobby["chat"][number]} Message */

/** A reader who has scrolled further up than this many pixels is left there. */
const FOLLOWING = 40;

/** @param {AbortSignal} signal */
export function lobbyChat(signal) {
  const log = html("div", { role: "log", tabindex: 0, "aria-label": "Lobby messages" });
  const input = html("input", {
    maxlength: 300,
    autocomplete: "off",
    placeholder: "Say hello",
    "aria-label": "Message to the lobby",
  });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    const text = input.value.trim();
    input.value = "";
    if (!text) return;
    session.sayInLobby(text).catch((error) => {
      input.value ||= text;
      complain(error);
    });
  };

  // Only new messages are added, so that a screen reader does not read the old ones again.
  /** @type {Map<Message, HTMLElement>} */
  const shown = new Map();
  session.on("lobby", ({ chat }) => {
    const following = log.scrollHeight - log.scrollTop - log.clientHeight < FOLLOWING;
    for (const [message, line] of shown) {
      if (!chat.includes(message) && shown.delete(message)) line.remove();
    }
    const fresh = chat.filter((it) => !shown.has(it));
    for (const message of fresh) shown.set(message, log.appendChild(lineOf(message)));
    if (following && fresh.length) log.scrollTop = log.scrollHeight;
  }, { signal });

  return html(
    "section",
    { class: "panel lobby-chat", "aria-label": "Lobby chat" },
    html("h2", {}, "Chat"),
    log,
    html("form", { class: "row joined", onsubmit }, input, html("button", {}, "Send")),
  );
}

/** @param {Message} message */
const lineOf = ({ from, text }) =>
  html("p", {}, html("strong", {}, html("bdi", {}, from)), " ", html("bdi", {}, text));
