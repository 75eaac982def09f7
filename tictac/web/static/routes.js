// The addresses of pages. They lie after the #, so a private match's code reaches no server's log.

import { fetchJson } from "./net/http.js";

const OF_MATCH = /^#\/(match|join|replay)\/([a-z0-9]{1,24})(?:\?code=([\w-]{1,64}))?$/i;

export const LOBBY = "#/";

export function currentRoute() {
  const [, page, id, code = ""] = OF_MATCH.exec(location.hash) ?? [];
  if (page) return { page: page.toLowerCase(), id: id.toLowerCase(), code };
  if (location.hash === "#/cluster") return { page: "cluster" };
  return { page: ["", LOBBY].includes(location.hash) ? "lobby" : "unknown" };
}

export const address = (page, id, code) => `#/${page}/${id}${code ? `?code=${code}` : ""}`;

export const go = (hash) => location.assign(hash);

let base = location.origin + location.pathname;

/** Learn the node's --public-url. Without one, links use the address of this page. */
export async function learnPublicAddress() {
  for (let tries = 0; tries < 3; tries += 1) {
    const config = await fetchJson("api/config");
    if (config?.publicURL) base = `${config.publicURL}/`;
    if (config) return;
  }
}

/** An address to give to somebody else. */
export const shareable = (hash) => base + hash;
