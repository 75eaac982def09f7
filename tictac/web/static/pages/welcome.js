// Picking a name. One is filled in, so Enter is all that it takes.

import { fill, html, setText } from "../dom.js";
import { suggestName } from "../identity.js";
import { session } from "../net/client.js";

const HEADINGS = { join: "You are invited to a match", match: "Come and watch" };

export function welcomePage(root, signal, route) {
  const name = html("input", {
    id: "name",
    value: suggestName(),
    maxlength: 24,
    required: true,
    autocomplete: "nickname",
    autocapitalize: "off",
    spellcheck: "false",
    "aria-describedby": "name-problem",
  });
  const problem = html("p", { id: "name-problem", class: "problem", role: "alert" });
  const submit = html("button", { class: "primary" }, "Play");
  const onsubmit = (event) => {
    event.preventDefault();
    if (session.status === "out") session.logIn({ name: name.value.trim().replace(/\s+/g, "_") });
  };
  const form = html(
    "form",
    { class: "panel notice welcome", onsubmit },
    html("img", { src: "static/icon.svg", alt: "", width: 64, height: 64 }),
    html("h1", {}, HEADINGS[route.page] ?? "Fancy a game?"),
    html("p", { class: "muted" }, "Friends or bots. No account needed."),
    html("label", { for: "name" }, "Your name"),
    html("div", { class: "row joined" }, name, submit),
    problem,
  );

  // While an earlier login is being resumed, there is nothing to ask.
  const draw = () => {
    setText(problem, session.problem);
    if (session.status !== "out") return;
    if (!form.isConnected) fill(root, form);
    name.focus();
    name.select();
  };
  session.addEventListener("status", draw, { signal });
  draw();
}
