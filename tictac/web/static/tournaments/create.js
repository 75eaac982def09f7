// @ts-check
// The dialog that makes a tournament.

import { optionWords } from "../../client.js";
import { commandForm } from "../club/forms.js";
import { gameChoices } from "../club/lists.js";
import { canRate, ratedOptions } from "../club/rated.js";
import { button, fill, html, setText } from "../dom.js";
import { gameCalled, loadGames, session, withSafeChat } from "../net/client.js";
import { clockField, usualClock } from "../pages/clock-field.js";
import { field, optionField, radios, select, toggle } from "../pages/options.js";
import { address, go } from "../routes.js";
import { openDialog } from "../shell.js";
import { MINUTE } from "../terms.js";
import { keepToken } from "./entering.js";
import { FORMATS, TIEBREAKS } from "./words.js";

/** @import { Json } from "../../client.js" */

/** @type {Record<string, string>} */
const EXPLANATIONS = {
  swiss: "Everybody plays each round, against somebody with a similar score.",
  roundrobin: "Everybody meets everybody.",
  knockout: "Whoever loses is out.",
};

export async function offerTournament() {
  const games = select(await allGames());
  const name = html("input", { maxlength: 60, autocomplete: "off" });
  const start = html("input", { type: "datetime-local" });
  const pause = numberInput(0, 30);
  const [rated, hidden] = [toggle("Rated", false), toggle("Private: only by its link", false)];
  const [format, ofGame] = [formatFields(), html("div", { class: "fields" })];
  const [tables, cutoff] = [numberInput(1), numberInput(1)];
  const rareOfGame = html("div", { class: "fields" });
  let game = gameFields(games.value, ofGame, rareOfGame);
  games.addEventListener("change", () => (game = gameFields(games.value, ofGame, rareOfGame)));

  const rare = [
    format.rare,
    field("Matches at once", tables, "Empty for no limit."),
    field("Draw a match after (minutes)", cutoff, "Empty for never."),
    rareOfGame,
  ];
  const fields = [
    field("Name", name),
    field("Game", games),
    ofGame,
    format.element,
    field("Start", start, "Empty to start it yourself."),
    field("Pause between rounds (seconds)", pause),
    canRate() && rated.element,
    hidden.element,
    html(
      "details",
      {},
      html("summary", {}, "More options"),
      html("div", { class: "fields" }, rare),
    ),
  ];
  const create = async () => {
    const options = withSafeChat({
      name: name.value.trim(),
      start: start.value && new Date(start.value).toISOString(),
      pause: Number(pause.value) || "",
      private: hidden.input.checked,
      tables: tables.value,
      cutoff: MINUTE * Number(cutoff.value) || "",
      ...ratedOptions(rated.input.checked),
      ...format.options(),
      ...game.options(),
    });
    keepToken();
    const { word: id, code } = await session.ask(
      "TRN",
      "new",
      games.value,
      ...optionWords(options),
    );
    go(address("tournament", id, code));
  };
  const look = { beside: button("Cancel", () => dialog.close()), long: true };
  const dialog = openDialog("New tournament", commandForm(fields, "Create", create, look));
}

/** The games that two can play, with those of families last. */
async function allGames() {
  const families = await Promise.all(Object.keys((await loadGames()).families).map(loadGames));
  const more = families.flatMap((it) => it.games).filter((it) => it.maxSeats > 1);
  return [...await gameChoices(""), ...more.map((it) => [it.gameID, `${it.title} (${it.gameID})`])];
}

/** Put a game's fields in two elements. Its options that take free text are the rare ones.
 * @param {string} name @param {HTMLElement} usual @param {HTMLElement} rare */
function gameFields(name, usual, rare) {
  /** @type {Json} */
  const game = gameCalled(name);
  const clock = game.pacing === "free" ? null : clockField(game, usualClock(name));
  const fewest = Math.max(2, game.minSeats);
  const seats = Object.assign(numberInput(fewest, fewest), { max: game.maxSeats });
  const own = Object.entries(game.options).map(([key, help]) =>
    optionField(key, help, game.optionTypes?.[key])
  );
  const typed = own.filter(({ key }) => game.optionTypes?.[key]);
  const table = game.maxSeats > fewest && field("Players at a table", seats);
  fill(usual, typed.map((it) => it.element), table, clock?.element);
  fill(rare, own.filter((it) => !typed.includes(it)).map((it) => it.element));
  const options = () => ({
    seats: seats.value,
    ...clock?.options(),
    ...Object.fromEntries(own.map(({ key, value }) => [`game.${key}`, value()])),
  });
  return { options };
}

function formatFields() {
  const format = radios("Format", Object.entries(FORMATS), "swiss");
  const hint = html("small", { class: "muted" });
  const [rounds, meetings, replays] = [numberInput(1), numberInput(1, 1), numberInput(0, 2)];
  const tiebreak = select([["", "The format's usual one"], ...Object.entries(TIEBREAKS)]);
  const late = toggle("Take late entries", true);
  const part = (/** @type {unknown[]} */ ...fields) =>
    html("fieldset", { class: "fields" }, fields);
  const parts = {
    swiss: part(field("Rounds", rounds, "Empty for as many as it takes to find a winner.")),
    roundrobin: part(field("Times that each pair meets", meetings)),
    knockout: part(field("Replays of a drawn match", replays, "Then the better seed goes on.")),
  };
  const byPoints = part(field("First tie-break", tiebreak), late.element);
  const arrange = () => {
    setText(hint, EXPLANATIONS[format.value()]);
    for (const [key, it] of Object.entries(parts)) it.hidden = it.disabled = key !== format.value();
    byPoints.hidden = format.value() === "knockout";
  };
  format.element.addEventListener("change", arrange);
  format.element.append(hint);
  arrange();
  const options = () => {
    if (format.value() === "knockout") return { format: "knockout", replays: replays.value };
    return {
      format: format.value(),
      rounds: (format.value() === "swiss" ? rounds : meetings).value,
      tiebreak: tiebreak.value,
      late: late.input.checked ? "yes" : "no",
    };
  };
  const element = [format.element, parts.swiss, parts.roundrobin];
  return { element, rare: [parts.knockout, byPoints], options };
}

/** @param {number} min @param {number} [value] @returns {HTMLInputElement} */
const numberInput = (min, value) => html("input", { type: "number", min, value });
