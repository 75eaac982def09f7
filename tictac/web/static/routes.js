// The addresses of pages. They lie after the #, so a private match's code reaches no server's log.

import { clubRoute } from "./club/addresses.js";
import { club } from "./club/settings.js";
import { fetchJson } from "./net/http.js";

const WITH_ID = /^#\/(match|join|replay|tournament)\/([a-z0-9]{1,24})(?:\?code=([\w-]{1,64}))?$/i;

export const LOBBY = "#/";
export const TOURNAMENTS = "#/tournaments";

export function currentRoute() {
  const ofClub = clubRoute();
  if (ofClub) return ofClub;
  const [, page, id, code = ""] = WITH_ID.exec(location.hash) ?? [];
  if (page) return { page: page.toLowerCase(), id: id.toLowerCase(), code };
  if (["#/cluster", TOURNAMENTS].includes(location.hash)) return { page: location.hash.slice(2) };
  return { page: ["", LOBBY].includes(location.hash) ? "lobby" : "unknown" };
}

export const address = (page, id, code) => `#/${page}/${id}${code ? `?code=${code}` : ""}`;

export const go = (hash) => location.assign(hash);

let base = location.origin + location.pathname;

/** Learn the club's settings and the --public-url. Without one, links use this page's address. */
export async function learnPublicAddress() {
  for (let tries = 0; tries < 3; tries += 1) {
    const config = await fetchJson("api/config");
    if (config?.publicURL) base = `${config.publicURL}/`;
    Object.assign(club, config?.club);
    if (config) return;
  }
}

/** An address to give to somebody else. */
export const shareable = (hash) => base + hash;
