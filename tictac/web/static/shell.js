// What surrounds every page: toasts, dialogs, the title, and the sign of a lost connection.

import { club } from "./club/settings.js";
import { button, html, redraw } from "./dom.js";
import { ignoreRefusal } from "./net/link.js";

const TOAST_MS = 4500;
const MOST_TOASTS = 3;

export function toast(content, kind = "") {
  const element = addToast(content, kind);
  setTimeout(() => element.remove(), TOAST_MS);
}

/** A toast for news that the player did not cause. Its time runs only once the tab is in view. */
export function toastUntilSeen(content) {
  const element = addToast(content, "");
  const expire = () => setTimeout(() => element.remove(), 2 * TOAST_MS);
  if (document.hidden) document.addEventListener("visibilitychange", expire, { once: true });
  else expire();
}

function addToast(content, kind) {
  const shelf = document.getElementById("toasts");
  const element = html("div", { class: `toast ${kind}` }, content);
  shelf.append(element);
  if (shelf.children.length > MOST_TOASTS) shelf.firstChild.remove();
  return element;
}

export function complain(error) {
  ignoreRefusal(error);
  toast(error.message, "bad");
}

/** A handler that shows a refusal, and ignores a second click while the first is under way. */
export function guarded(task) {
  let busy = false;
  return async (...given) => {
    if (busy) return;
    busy = true;
    await task(...given)
      .catch(complain)
      .finally(() => (busy = false));
  };
}

const title = { parts: [], alert: "", count: 0 };

export function setTitle(...parts) {
  title.parts = parts;
  const words = [title.alert, ...parts, club.name || "tictac"].filter(Boolean).join(" · ");
  document.title = title.count ? `(${title.count}) ${words}` : words;
}

/** Put what needs the player before every page's title, with how much waits on other pages. */
export function setTitleAlert(alert, count) {
  Object.assign(title, { alert, count });
  setTitle(...title.parts);
}

const signs = new Map();

/** Show a sign above the page, or with no text take it down. The first source to speak wins. */
export function sign(source, text, action) {
  if (text) signs.set(source, [text, action]);
  else signs.delete(source);
  const [shown, offer] = signs.get("session") ?? [...signs.values()][0] ?? [];
  redraw(document.getElementById("connection"), shown ?? "", () => [
    shown && html("p", {}, !offer && html("span", { class: "spinner" }), shown, offer),
  ]);
}

/** Open a modal dialog, which leaves the document when it closes. */
export function openDialog(title, ...children) {
  const dialog = html("dialog", { "aria-label": title }, html("h2", {}, title), children);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function confirmed(question, consequence, verb) {
  const cancel = button("Keep playing", () => dialog.close());
  const agree = button(verb, () => dialog.close("yes"), { class: "danger" });
  const choices = html("div", { class: "row end" }, cancel, agree);
  const dialog = openDialog(question, html("p", { class: "muted" }, consequence), choices);
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"));
  });
}

/** A whole page that says one thing. */
export const notice = (title, text) =>
  html(
    "section",
    { class: "panel notice" },
    html("h1", {}, title),
    html("p", { class: "muted" }, text),
    html("a", { class: "button primary", href: "#/" }, "Go to the lobby"),
  );

/** A link in a field, with a button that copies it. */
export function linkField(label, url) {
  const field = html("input", { readonly: true, value: url, "aria-label": label });
  field.addEventListener("focus", () => field.select());
  const copy = async () => {
    field.select();
    // Pages that are served without TLS have no clipboard object.
    const written = navigator.clipboard?.writeText(url).then(
      () => true,
      () => false,
    );
    const done = (await written) || document.execCommand("copy");
    toast(done ? "The link is copied." : "The link is selected. Copy it from there.");
  };
  return html("div", { class: "row joined" }, field, button("Copy", copy));
}
