// @ts-check
// Lists of archived matches.

import { button, html, icon } from "../dom.js";
import { gameCalled, learnGame, session } from "../net/client.js";
import { isSameName } from "../identity.js";
import { address } from "../routes.js";
import { guarded } from "../shell.js";
import { listing, plural } from "../table/words.js";
import { saveFile } from "./files.js";
import { asList, entry } from "./lists.js";
import { changeMark, moment, tag } from "./marks.js";
import { playerLink } from "./names.js";

/** @import { Json } from "../../client.js" */

const ARROW = "M12 4v11m-5-5l5 5 5-5M5 20h14";
const MOST_NAMES = 8;
/** @type {Record<string, string>} */
const HOW = { resign: " by resignation", timeout: " on time", abandoned: " by walkover" };

/**
 * @param {Record<string, string>} search ARC's options.
 * @param {(total: number) => void} [onTotal]
 * @returns {import("./lists.js").Listing}
 */
export const pastMatches = (search, onTotal) => ({
  words: [
    "ARC",
    ...Object.entries(search).filter(([, it]) => it)
      .map(([key, value]) => `${key}=${value.replace(/[\s\p{Cc}]+/gu, "_")}`),
  ],
  key: "matches",
  empty: "No match fits.",
  holder: asList("entries past-matches"),
  row: (match) => row(match, search.player ?? ""),
  prepare: ({ matches, total }) => {
    onTotal?.(total);
    return Promise.all(matches.map((/** @type {Json} */ it) => learnGame(it.gameID)));
  },
});

/** @param {Json} match @param {string} subject Whose result to mark. */
function row(match, subject) {
  const { instanceID: id, players, members, ratingChanges } = match;
  const [code, { title }] = [match.code ?? "", gameCalled(match.gameID)];
  const names = players.slice(0, MOST_NAMES).map((
    /** @type {string} */ name,
    /** @type {number} */ at,
  ) => [
    at > 0 && (players.length === 2 ? html("span", { class: "muted" }, " vs ") : ", "),
    members.includes(name) ? playerLink(name) : html("bdi", {}, name),
    Object.hasOwn(ratingChanges, name) && [" ", changeMark(ratingChanges[name])],
  ]);
  const result =
    match.results[players.findIndex((/** @type {string} */ it) => isSameName(it, subject))];
  const main = [
    names,
    players.length > MOST_NAMES && ` and ${players.length - MOST_NAMES} more`,
    [
      result && tag(result, result),
      match.rated && tag("rated", "rated"),
      match.private && tag("private"),
    ]
      .map((it) => it && [" ", it]),
  ];
  const detail = [title, outcome(match), plural(match.moves, "move"), moment(match.ended)];
  const which = `${title} with ${players.slice(0, MOST_NAMES).join(", ")}`;
  const save = guarded(async () => saveFile(await session.record(id, { code })));
  const replay = {
    class: "button",
    href: address("replay", id, code),
    "aria-label": `Replay ${which}`,
  };
  const download = { class: "icon", title: "Download", "aria-label": `Download ${which}` };
  return entry(main, detail.join(" · "), [
    html("a", replay, "Replay"),
    button(icon(ARROW), save, { ...download, "data-key": id }),
  ]);
}

/** @param {Json} match */
function outcome({ winners, reason, ending, results }) {
  if (ending === "aborted") return "Aborted";
  if (winners.length) return `${listing(winners.slice(0, MOST_NAMES))} won${HOW[reason] ?? ""}`;
  if (ending === "agreed") return "Draw by agreement";
  return results.includes("drawn") ? "Draw" : "Nobody won";
}
