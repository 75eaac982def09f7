// The dialog that creates a match: against whom, with which clock and side, and the game's options.

import { Refused } from "../../client.js";
import { profileHint } from "../club/names.js";
import { canRate, prefersRated, ratedOptions } from "../club/rated.js";
import { button, fill, html, setText } from "../dom.js";
import { asName } from "../identity.js";
import { botLevels, create, isFeatured, isOffered, playBots, quickMatch } from "../net/client.js";
import { ignoreRefusal } from "../net/link.js";
import { address, go } from "../routes.js";
import { guarded, openDialog } from "../shell.js";
import { levelName, seatNames } from "../terms.js";
import { clockField, usualClock } from "./clock-field.js";
import { field, optionField, radios, select, toggle } from "./options.js";

/** Each has its line in the list, and the word on the form's button. */
const OPPONENTS = {
  anybody: ["Anybody in the lobby", "Create"],
  quick: ["Whoever asks for the same clock", "Find a match"],
  named: ["Somebody I name", "Challenge"],
  friends: ["Only those with my link", "Create"],
  bot: ["A bot", "Play"],
};

/** `against` and `name` say whom to play at first. With `games`, the game can be chosen too. */
export function offerOptions(game, { against = "anybody", name = "", games } = {}) {
  const body = html("div");
  const show = (chosen) => fill(body, matchForm(chosen, against, name, () => dialog.close()));
  const list = games && select(games.map((it) => [it.gameID, it.title]));
  list?.addEventListener("change", () => show(games[list.selectedIndex]));
  show(game);
  const title = games ? `Challenge ${name}` : `New match of ${game.title}`;
  const dialog = openDialog(title, name && profileHint(name), list && field("Game", list), body);
  if (against !== "anybody") dialog.querySelector(".primary").focus({ preventScroll: true });
}

function matchForm(game, firstAgainst, firstName, close) {
  const against = select(opponentsFor(game), firstAgainst);
  const names = html("input", {
    value: firstName,
    required: true,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
  });
  const level = levelChoice(game);
  const clock = game.pacing !== "free" && clockField(game, firstClock(game, firstAgainst));
  const seating = seatingField(game);
  const own = Object.entries(game.options).map(([key, help]) =>
    optionField(key, help, game.optionTypes?.[key])
  );
  const talk = isOffered("match.chat") && toggle("Observers may talk to the players", false);
  const rated = canRate() && game.maxSeats > 1 && toggle("Rated", prefersRated());
  const problem = html("p", { class: "problem", role: "alert" });
  const submit = html("button", { class: "primary" });

  const part = (...children) => html("fieldset", { class: "fields" }, children);
  const several = game.maxSeats > 2 && "For several, put commas between their names.";
  const parts = {
    named: part(field("Their name", names, several)),
    bot: part(field("Level", level)),
    custom: part(seating?.element, ownOptions(game, own)),
    rated: part(rated?.element),
    talk: part(talk?.element),
  };
  const arrange = () => {
    const way = against.value;
    const shown = { [way]: true, custom: way !== "quick", talk: !["bot", "quick"].includes(way) };
    shown.rated = way !== "bot";
    for (const [key, it] of Object.entries(parts)) {
      it.hidden = it.disabled = !shown[key] || !it.hasChildNodes();
    }
    setText(submit, OPPONENTS[way][1]);
  };
  against.addEventListener("change", arrange);
  arrange();

  const open = () => {
    const clocks = clock ? clock.options() : {};
    const stakes = ratedOptions(rated && rated.input.checked && against.value !== "bot");
    if (against.value === "quick") return quickMatch(game, { ...clocks, ...stakes });
    const options = {
      ...stakes,
      ...Object.fromEntries(own.map(({ key, value }) => [key, value()])),
      ...clocks,
      ...seating?.options(),
    };
    if (against.value === "bot") return playBots(game, level.value, options);
    if (talk && talk.input.checked) options["match.chat"] = "open";
    if (against.value === "friends") options.private = "yes";
    if (against.value === "named") options["match.for"] = invited(names.value);
    return create(game, options);
  };
  const start = guarded(async () => {
    try {
      go(address("match", (await open()).id));
    } catch (error) {
      ignoreRefusal(error);
      setText(problem, error.message);
    }
  });
  return html(
    "form",
    { onsubmit: (event) => (event.preventDefault(), start()) },
    !firstName && [field("Play with", against), parts.named],
    parts.bot,
    clock?.element,
    parts.rated,
    parts.custom,
    parts.talk,
    html(
      "div",
      { class: "foot" },
      problem,
      html("div", { class: "row end" }, button("Cancel", close), submit),
    ),
  );
}

function opponentsFor(game) {
  const lacking = { named: !isOffered("match.for"), quick: !isOffered("clock.move") };
  const ways = game.maxSeats > 1
    ? Object.keys(OPPONENTS).filter((it) => !lacking[it])
    : ["anybody"];
  return ways.map((way) => [way, OPPONENTS[way][0]]);
}

function firstClock({ gameID }, against) {
  if (usualClock(gameID)) return against === "bot" ? "none" : usualClock(gameID);
}

function levelChoice(game) {
  const levels = botLevels(game);
  // A newcomer gets a middling bot where the game has one.
  const usual = levels[Math.floor(levels.length / 2)];
  return select(levels.map((it) => [it, it === "random" ? "Random moves" : levelName(it)]), usual);
}

/** The choice of a role or else of a side, or null in a game that has neither. */
function seatingField(game) {
  const roles = Object.keys(game.roles ?? {});
  if (roles.length) {
    const role = select([["", "Any role"], ...roles.map((it) => [it, it])]);
    return { element: field("Your role", role), options: () => ({ "match.role": role.value }) };
  }
  if (game.minSeats < 2 || game.pacing !== "turns" || !isOffered("match.seat")) return null;
  const [first, second] = seatNames(game);
  const usual = isFeatured(game.gameID) ? "random" : "";
  const side = radios("You play", [["", first], ["random", "Random"], ["1", second]], usual);
  return { element: side.element, options: () => ({ "match.seat": side.value() }) };
}

/** In a featured game, options that take free text are for experts, and are folded away. */
function ownOptions(game, own) {
  const rare = own.filter(({ key }) => isFeatured(game.gameID) && !game.optionTypes?.[key]);
  const elements = (options) => options.map(({ element }) => element);
  return [
    elements(own.filter((it) => !rare.includes(it))),
    rare.length > 0 &&
    html(
      "details",
      {},
      html("summary", {}, "More options"),
      html("div", { class: "fields" }, elements(rare)),
    ),
  ];
}

function invited(typed) {
  const names = typed.split(",").map((it) => asName(it.trim().replace(/^@/, "")));
  if (!names.some(Boolean)) throw new Refused("bad_argument", "Name somebody to challenge.");
  return names.filter(Boolean).join(",");
}
