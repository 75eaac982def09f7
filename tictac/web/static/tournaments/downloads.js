// @ts-check
// A tournament's results as files. They come through the login, which a members-only server needs.

import { optionWords } from "../../client.js";
import { saveFile } from "../club/files.js";
import { html } from "../dom.js";
import { session } from "../net/client.js";
import { act } from "../pages/match-buttons.js";

/** @import { Tournament } from "./types.js" */

/** @param {Tournament} tournament */
export function downloadButtons({ tournamentID, code, gameID }) {
  const formats = ["csv", "json", ...(gameID === "chess" ? ["pgn"] : [])];
  return html(
    "div",
    { class: "row end", role: "group", "aria-label": "Download" },
    html("span", { class: "muted" }, "Download"),
    formats.map((it) => act(it.toUpperCase(), () => download(tournamentID, code, it))),
  );
}

/** @param {string} id @param {string} code @param {string} format */
async function download(id, code, format) {
  for (let [text, after] = ["", ""];;) {
    const page = await session.insist("TRN", "export", id, format, ...optionWords({ code, after }));
    [text, after] = [text + page.text, page.next];
    if (!after) return saveFile({ name: page.name, mediaType: page.mediaType, text });
  }
}
