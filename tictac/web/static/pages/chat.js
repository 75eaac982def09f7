// A match's chat, with the game's notices and the player's achievements among it.

import { html } from "../dom.js";
import { matches, say } from "../net/client.js";
import { complain } from "../shell.js";

export function chatPanel(record, signal) {
  const log = html("div", { class: "log", role: "log", tabindex: 0, "aria-label": "Messages" });
  const input = html("input", { maxlength: 500, autocomplete: "off", "aria-label": "Message" });
  const hint = html("p", { class: "muted hint" }, "Only other observers hear you.");
  const send = html("button", {}, "Send");

  // The log stays at its newest line, also when it shrinks, unless the reader has scrolled back.
  let following = true;
  const follow = () => following && (log.scrollTop = log.scrollHeight);
  const resizing = new ResizeObserver(follow);
  resizing.observe(log);
  signal.addEventListener("abort", () => resizing.disconnect());
  log.addEventListener("scroll", () => {
    following = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
  });

  const add = (entry) => {
    log.append(
      html("p", { class: entry.title ? "feat" : entry.from ? "said" : "muted" }, entryContent(entry)),
    );
    if (log.children.length > record.log.length) log.firstChild.remove();
    follow();
  };
  const enable = () => {
    const { phase, seat, terms } = record.state;
    const apart = seat === null && phase !== "finished" && terms?.chat === "separate";
    input.disabled = send.disabled = phase === "finished" && seat === null;
    input.placeholder = input.disabled ? "The match is over" : "Say something";
    hint.hidden = !apart;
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
    hint,
    form,
  );
}

export function entryContent({ from, to, title, text, observer }) {
  const name = from && observer ? `(watching) ${from}` : from;
  const speaker = title ? `★ ${title}` : name && (to ? `${name} (to you)` : name);
  return [speaker && [html("strong", {}, html("bdi", {}, speaker)), " "], html("bdi", {}, text)];
}
