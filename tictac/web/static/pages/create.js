// The dialog that creates a match with a game's own options.

import { button, html, setText } from "../dom.js";
import { create, playBots } from "../net/client.js";
import { ignoreRefusal } from "../net/link.js";
import { address, go } from "../routes.js";
import { guarded, openDialog } from "../shell.js";

const OPPONENTS = {
  anybody: "Anybody in the lobby",
  friends: "Only those with my link",
  strong: "A strong bot",
  random: "A bot that plays at random",
};

export function offerOptions(game) {
  const choices = Object.entries(OPPONENTS).filter(
    ([key]) => game.maxSeats > 1 || key === "anybody",
  );
  const against = html(
    "select",
    {},
    choices.map(([value, text]) => html("option", { value }, text)),
  );
  const clock = html("input", { type: "number", min: 0, step: "any", placeholder: game.clock });
  const own = Object.keys(game.options).map((key) => [
    key,
    html("input", { autocapitalize: "off" }),
  ]);
  const problem = html("p", { class: "problem", role: "alert" });

  const start = guarded(async () => {
    const options = Object.fromEntries(own.map(([key, input]) => [key, input.value.trim()]));
    try {
      const { id } = await open(game, against.value, { ...options, clock: clock.value });
      go(address("match", id));
    } catch (error) {
      ignoreRefusal(error);
      setText(problem, error.message);
    }
  });
  const form = html(
    "form",
    { onsubmit: (event) => (event.preventDefault(), start()) },
    field("Play with", against),
    game.pacing !== "free" && field("Seconds for a move", clock, "0 for no limit."),
    own.map(([key, input]) => field(key, input, game.options[key])),
    problem,
    html(
      "div",
      { class: "row end" },
      button("Cancel", () => dialog.close()),
      html("button", { class: "primary" }, "Create"),
    ),
  );
  const dialog = openDialog(`New match of ${game.title}`, form);
}

function open(game, against, options) {
  if (against === "anybody") return create(game, options);
  if (against === "friends") return create(game, { ...options, private: "yes" });
  return playBots(game, against, options);
}

const field = (name, control, help) =>
  html(
    "label",
    { class: "field" },
    html("span", {}, name),
    control,
    help && html("small", {}, help),
  );
