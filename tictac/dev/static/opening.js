// @ts-check
// The form that sets up a match: its seed, players, options and roles.

import { button, html, redraw, setText } from "../../web/static/dom.js";

/** @typedef {import("./connection.js").Game} Game */
/** @typedef {import("./connection.js").Opening} Opening */

const SEEDS = 1_000_000;

/** @param {import("./connection.js").Send} ask */
export function openingForm(ask) {
  const fields = html("div", { class: "dev-fields" });
  const refusal = html("p", { class: "problem", role: "alert" });
  const open = async (/** @type {object} */ opening) =>
    setText(refusal, await ask("open", { opening }));
  const start = () => form.reportValidity() && open(read(form));
  const reseed = () => {
    form.elements.seed.value = Math.floor(Math.random() * SEEDS);
    start();
  };
  const starting = html(
    "div",
    { class: "dev-actions" },
    html("button", { class: "primary" }, "Start again"),
    button("With a new seed", reseed),
  );
  const help = html("p", { class: "muted" });
  const form = html("form", {}, fields, starting, refusal, help);
  form.addEventListener("submit", (/** @type {Event} */ event) => {
    event.preventDefault();
    start();
  });
  form.addEventListener("change", (/** @type {Event} */ { target }) => {
    if (target === form.elements.game) open({ game: form.elements.game.value });
    showRoles(form);
  });
  const draw = (/** @type {import("./connection.js").Snapshot} */ { scene: { game }, opening }) => {
    starting.hidden = !game && !fields.hasChildNodes();
    if (!game) return;
    setText(help, game.help);
    redraw(fields, [game, opening], () => controls(game, opening));
    showRoles(form);
  };
  return { element: form, draw };
}

/** @param {Game} game @param {Opening} opening */
function controls({ name, others, minSeats, names, options, roles }, opening) {
  const counts = names.map((_, index) => String(index + 1)).slice(minSeats - 1);
  const seed = { type: "number", min: 0, max: Number.MAX_SAFE_INTEGER, required: true };
  return [
    others.length > 1 && field("Game", select("game", others, name)),
    field("Seed", html("input", { ...seed, name: "seed", value: opening.seed })),
    field("Players", select("players", counts, String(Math.min(opening.players, names.length)))),
    Object.entries(options).map(([key, option]) =>
      field(
        typeof option === "string" ? `${key}: ${option}` : option.label,
        optionControl(`option:${key}`, option, opening.options[key]),
      )
    ),
    Object.keys(roles).length > 0 &&
    names.map((player) =>
      field(
        `Role of ${player}`,
        select(`role:${player}`, ["", ...Object.keys(roles)], opening.roles[player]),
      )
    ),
  ];
}

/**
 * @param {string} name
 * @param {string | import("./connection.js").Option} option
 * @param {string | undefined} given
 */
function optionControl(name, option, given) {
  if (typeof option === "string") return html("input", { name, value: given });
  const { default: usual, low = 0, high = 1000, choices = [] } = option;
  const text = typeof usual === "boolean" ? (usual ? "yes" : "no") : String(usual);
  const control = typeof usual === "number"
    ? html("input", { name, type: "number", min: low, max: high, value: given ?? text })
    : select(name, typeof usual === "boolean" ? ["yes", "no"] : choices, given ?? text);
  control.dataset.usual = text;
  return control;
}

/** @param {string} label @param {HTMLElement} control */
const field = (label, control) => html("label", {}, html("span", {}, label), control);

/** @param {string} name @param {string[]} values @param {string | undefined} chosen */
const select = (name, values, chosen) =>
  html(
    "select",
    { name },
    values.map((value) => html("option", { value, selected: value === chosen }, value || "any")),
  );

/** Only those who will be seated choose a role. @param {HTMLFormElement} form */
function showRoles(form) {
  const players = Number(new FormData(form).get("players"));
  form.querySelectorAll("[name^='role:']").forEach((control, seat) => {
    control.toggleAttribute("disabled", seat >= players);
    control.closest("label")?.toggleAttribute("hidden", seat >= players);
  });
}

/** An option that is left at its default follows the default through a save.
 * @param {HTMLFormElement} form @returns {Opening} */
function read(form) {
  const data = new FormData(form);
  const usual = (/** @type {string} */ name) =>
    /** @type {HTMLElement} */ (form.elements.namedItem(name)).dataset.usual;
  const group = (/** @type {string} */ prefix) =>
    Object.fromEntries(
      [...data]
        .filter(([name, value]) => name.startsWith(prefix) && value && value !== usual(name))
        .map(([name, value]) => [name.slice(prefix.length), String(value)]),
    );
  const [seed, players] = [Number(data.get("seed")), Number(data.get("players"))];
  return {
    game: String(data.get("game") ?? ""),
    seed,
    players,
    options: group("option:"),
    roles: group("role:"),
  };
}
