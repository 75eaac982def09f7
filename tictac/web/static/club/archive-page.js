// @ts-check
// Searching the archive. The search is kept in the address, so that Back returns to it.

import { fill, html } from "../dom.js";
import { asName } from "../identity.js";
import { field, select } from "../pages/options.js";
import { plural } from "../table/words.js";
import { clubAddress } from "./addresses.js";
import { VERBATIM } from "./forms.js";
import { frame, gameChoices, loading, showList, tally } from "./lists.js";
import { pastMatches } from "./past-matches.js";

const RESULTS = [["", "Any"], ["won", "Won"], ["lost", "Lost"], ["drawn", "Drawn"]];

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} _
 * @param {import("./addresses.js").Route} route
 */
export function archivePage(root, _, { query }) {
  const search = html("div", { class: "panel" });
  const found = html("section", { class: "panel", "aria-label": "Matches", hidden: true });
  const [count, holder] = [tally(), html("div", {})];
  frame(root, "Archive", null, search, fill(found, count.element, holder));
  const show = (/** @type {Record<string, string>} */ wanted) => {
    const list = html("div", {});
    const onTotal = (/** @type {number} */ total) =>
      list.isConnected && !wanted.until && count.say(plural(total, "match", "matches"));
    found.hidden = false;
    count.say("");
    fill(holder, list);
    showList(list, pastMatches({ ...wanted, limit: "25" }, onTotal));
  };
  loading(search, async () => {
    const games = await gameChoices(query.get("game") ?? "", true);
    fill(search, searchForm(query, games, show));
  });
}

/**
 * @param {URLSearchParams} query
 * @param {string[][]} games
 * @param {(wanted: Record<string, string>) => void} show
 */
function searchForm(query, games, show) {
  const first = (/** @type {string} */ key) => query.get(key) ?? "";
  const name = { value: first("player"), placeholder: "Anybody", maxlength: 24 };
  const player = html("input", { ...name, ...VERBATIM, autocomplete: "off" });
  const game = select([["", "Any"], ...games], first("game"));
  const result = select(RESULTS, first("result"));
  const until = html("input", { type: "date", value: first("until"), max: "9999-12-31" });
  const enable = () => (result.disabled = !player.value.trim());
  const wanted = () => ({
    player: asName(player.value),
    game: game.value,
    result: result.disabled ? "" : result.value,
    until: until.value,
  });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    history.replaceState(null, "", clubAddress("archive", "", wanted()));
    show(wanted());
  };
  enable();
  show(wanted());
  return html(
    "form",
    { class: "search", role: "search", onsubmit, oninput: enable },
    [field("Player", player), field("Game", game), field("Their result", result)],
    field("Until", until),
    html("button", { class: "primary" }, "Search"),
  );
}
