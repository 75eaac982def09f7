// Picking a name. One is filled in, so Enter is all that it takes.

import { entranceButtons } from "../club/entrance.js";
import { resume } from "../club/membership.js";
import { club } from "../club/settings.js";
import { button, fill, html, setText } from "../dom.js";
import {
  asName,
  isSecondTab,
  keptMember,
  knownPlayers,
  playerCalled,
  suggestName,
} from "../identity.js";
import { session } from "../net/client.js";

const logIn = (player) => session.status === "out" && resume(player);

const SECOND_TAB = "You are playing in another tab. Continue here, or be a second player.";
const HEADINGS = {
  join: "You are invited to a match",
  match: "Come and watch",
  tournament: "Pick a name for the tournament",
};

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
  const submit = html("button", {}, "Play");
  const onsubmit = (event) => {
    event.preventDefault();
    logIn(playerCalled(asName(name.value)));
  };
  const known = [keptMember(), ...knownPlayers()].filter(Boolean).map((player, index) =>
    button(`Continue as ${player.name}`, () => logIn(player), { class: !index && "primary" }),
  );
  const beside = isSecondTab() && known.length > 0;
  submit.classList.toggle("primary", !known.length);
  const form = html(
    "form",
    { class: "panel notice welcome", onsubmit },
    html("img", { src: "static/icon.svg", alt: "", width: 64, height: 64 }),
    html("h1", {}, HEADINGS[route.page] ?? (club.name || "Fancy a game?")),
    club.welcome && html("p", {}, html("bdi", {}, club.welcome)),
    html("p", { class: "muted" }, beside ? SECOND_TAB : "Friends or bots. No account needed."),
    known.length > 0 && html("div", { class: "known" }, known),
    html("label", { for: "name" }, "Your name"),
    html("div", { class: "row joined" }, name, submit),
    problem,
    entranceButtons(),
  );

  // While an earlier login is being resumed, there is nothing to ask.
  const draw = () => {
    setText(problem, session.problem);
    if (session.status !== "out") return;
    if (!form.isConnected) fill(root, form);
    if (beside && !session.problem) return known[0].focus();
    name.focus();
    name.select();
  };
  session.addEventListener("status", draw, { signal });
  draw();
}
