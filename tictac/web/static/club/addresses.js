// @ts-check
// The addresses of the club's pages. A secret in one is moved to memory as soon as it is read.

export const ACCOUNT = "#/account";

const PAGE = /^#\/(account|archive|leaders|moderation|player)(?:\/([^/?]+))?(?:\?(.*))?$/;
const RESET = /^#\/reset\/([^/]+)\/([^/]+)$/;
/** A match's id has no hyphen, and is shorter than an invitation's code. */
const INVITATION = /^#\/join\/(\w+(?:-\w+)+|\w{16})$/;

/** What the latest links brought. It lasts until it is used, or until the page is loaded again. */
export const brought = { invite: "", name: "", reset: "" };

/** The route that the address names, if it is one of the club's.
 * @returns {({page: string, id?: undefined} & Partial<Route>) | null} */
export function clubRoute() {
  const [reset, invitation] = [RESET.exec(location.hash), INVITATION.exec(location.hash)];
  if (reset) [brought.name, brought.reset] = [decoded(reset[1]), reset[2]];
  if (invitation) brought.invite = invitation[1];
  if (reset || invitation) history.replaceState(null, "", reset ? "#/reset" : "#/register");
  if (["#/reset", "#/register"].includes(location.hash)) return { page: location.hash.slice(2) };
  const [, page, part = "", query = ""] = PAGE.exec(location.hash) ?? [];
  return page ? { page, part: decoded(part), query: new URLSearchParams(query) } : null;
}

/** @typedef {{part: string, query: URLSearchParams}} Route */

/** @param {string} page @param {string} [part] @param {Record<string, string>} [query] */
export function clubAddress(page, part = "", query = {}) {
  const given = new URLSearchParams(Object.entries(query).filter(([, it]) => it)).toString();
  return `#/${page}${part && `/${encodeURIComponent(part)}`}${given && `?${given}`}`;
}

/** A part of an address becomes one word of a command, so it keeps no spaces.
 * @param {string} text */
function decoded(text) {
  try {
    return decodeURIComponent(text).replace(/[\s\p{Cc}]+/gu, "_");
  } catch {
    return text;
  }
}
