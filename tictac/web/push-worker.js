// @ts-check
// The service worker. It shows the notices that are pushed, and opens their matches. It handles no
// requests and keeps no files, so the page loads as it would without it.

// The checker knows a page's globals, and not those of a service worker.
const worker = /** @type {any} */ (self);

worker.addEventListener("install", () => worker.skipWaiting());

// Only a page that the worker controls can be sent to a match.
worker.addEventListener("activate", (/** @type {any} */ event) => {
  event.waitUntil(worker.clients.claim());
});

worker.addEventListener("push", (/** @type {any} */ event) => {
  const { title = "tictac", body = "", match = "" } = contentOf(event.data);
  // With a tag, a match's notice takes the place of its last one.
  const options = { body, tag: `match-${match}`, renotify: true, data: { match } };
  event.waitUntil(worker.registration.showNotification(title, options));
});

worker.addEventListener("notificationclick", (/** @type {any} */ event) => {
  event.notification.close();
  event.waitUntil(openMatch(event.notification.data?.match ?? ""));
});

/** Browsers demand a notice for every push, so one that can't be read is shown too.
 * @param {{json(): any} | null} data */
function contentOf(data) {
  try {
    return data?.json() ?? {};
  } catch {
    return {};
  }
}

/** Show the match in a tab that has it, or else in one at the lobby, or else in a new one.
 * @param {string} match */
async function openMatch(match) {
  const page = worker.registration.scope;
  const address = /^[a-z0-9]{1,24}$/.test(match) ? `${page}#/match/${match}` : `${page}#/`;
  /** @type {{url: string, focus(): Promise<unknown>, navigate(url: string): Promise<unknown>}[]} */
  const tabs = await worker.clients.matchAll({ type: "window" });
  const showing = tabs.find((tab) => tab.url.split("?code=")[0] === address);
  const idle = tabs.find((tab) => [page, `${page}#/`].includes(tab.url));
  if (showing) await showing.focus();
  else if (idle) await Promise.all([idle.navigate(address), idle.focus()]);
  else await worker.clients.openWindow(address);
}
