// A match's chat, with the game's notices and the player's achievements among it.

import { html } from "../dom.js";
import { matches, say } from "../net/client.js";
import { complain } from "../shell.js";

export function chatPanel(record, signal) {
  const log = html("div", { class: "log", role: "log", tabindex: 0, "aria-label": "Messages" });
  const input = html("input", { maxlength: 500, autocomplete: "off", "aria-label": "Message" });
  const send = html("button", {}, "Send");

  const add = (entry) => {
    const following = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
    log.append(
      html("p", { class: entry.title ? "feat" : !entry.from && "muted" }, entryContent(entry)),
    );
    if (log.children.length > record.log.length) log.firstChild.remove();
    if (following) log.scrollTop = log.scrollHeight;
  };
  const enable = () => {
    input.disabled = send.disabled = record.state.phase === "finished";
    input.placeholder = input.disabled ? "The match is over" : "Say something";
  };
  const onsubmit = (event) => {
    event.preventDefault();
    const text = input.value.trim();
    input.value = "";
    if (!text) return;
    say(record.id, text).catch((error) => {
      input.value ||= text;
      complain(error);
    });
  };

  record.log.forEach(add);
  enable();
  matches.addEventListener("entry", ({ detail }) => detail.record === record && add(detail.entry), {
    signal,
  });
  matches.addEventListener("change", enable, { signal });
  const form = html("form", { class: "row joined", onsubmit }, input, send);
  return html(
    "section",
    { class: "panel chat", "aria-label": "Chat" },
    html("h2", {}, "Chat"),
    log,
    form,
  );
}

export function entryContent({ from, to, title, text }) {
  const speaker = title ? `★ ${title}` : from && (to ? `${from} (to you)` : from);
  return [speaker && [html("strong", {}, html("bdi", {}, speaker)), " "], html("bdi", {}, text)];
}
