// @ts-check
// A member's own account.

import { button, fill, html, panel, redraw } from "../dom.js";
import { asName } from "../identity.js";
import { session } from "../net/client.js";
import { act, link } from "../pages/match-buttons.js";
import { remark } from "../pages/match-rows.js";
import { field } from "../pages/options.js";
import { go, LOBBY } from "../routes.js";
import { guarded, notice, toast } from "../shell.js";
import { clubAddress } from "./addresses.js";
import { saveFile } from "./files.js";
import * as forms from "./forms.js";
import { entry, frame, loading } from "./lists.js";
import { day, tag } from "./marks.js";
import { deleteAccount, logOut, membership } from "./membership.js";
import { playerLink } from "./names.js";
import { noticesPanel } from "./notices.js";
import { setBlocked } from "./people.js";

/** @import { Account } from "../../client.js" */

const DELETION = "Your ratings, results and name are gone for good. Your matches stay in the " +
  "archive, so that your opponents keep them.";

/** @param {HTMLElement} root @param {AbortSignal} signal */
export function accountPage(root, signal) {
  const [devices, blocked] = [html("div", { tabindex: -1 }), html("div", { tabindex: -1 })];
  const draw = () => {
    const { account } = membership;
    if (!account) return;
    redraw(devices, account.devices, () => deviceList(account));
    redraw(blocked, account.blocked, () => blockedList(account));
  };
  const load = () =>
    loading(root, async () => {
      const account = await membership.refresh();
      if (!account) return fill(root, notice("You are a guest", "Log in or register first."));
      const main = [panel("Devices", devices), noticesPanel(), blockedPanel(blocked)];
      const side = [passwordPanel(account.name), dataPanel(account.name)];
      const columns = [main, side].map((it) => html("div", {}, it));
      frame(root, "Your account", summary(account), html("div", { class: "columns" }, columns));
    });
  membership.addEventListener("change", draw, { signal });
  session.on("player", load, { signal });
  load();
}

/** @param {Account} account */
function summary({ name, created, moderator, muted }) {
  const leave = async () => {
    await logOut();
    go(LOBBY);
  };
  const marks = [moderator && tag("moderator", "rated"), muted && tag("muted", "lost")];
  const since = [html("bdi", {}, name), `, member since ${day(created)} `, marks];
  const profile = link("Your profile", clubAddress("player", name));
  return [
    html("p", { class: "muted since" }, since),
    html("div", { class: "row actions" }, profile, act("Log out", leave)),
  ];
}

/** @param {Account} account */
function deviceList({ devices }) {
  const sorted = devices.toSorted((a, b) => Number(b.current) - Number(a.current));
  const rows = sorted.map(({ id, label, created, used, current }) => {
    const name = label || "Unnamed device";
    const end = guarded(async () => {
      await session.logOutDevice(id);
      await membership.refresh();
    });
    return entry(
      [html("bdi", {}, name), current && [" ", tag("this one", "rated")]],
      `Logged in ${day(created)} · last used ${day(used)}`,
      !current && button("Log out", end, { "data-key": id, "aria-label": `Log out ${name}` }),
    );
  });
  return html("ul", { class: "entries" }, rows);
}

/** @param {Account} account */
function blockedList({ blocked }) {
  const rows = blocked.map((name) => {
    const look = { "data-key": name, "aria-label": `Unblock ${name}` };
    return entry(
      playerLink(name),
      "",
      button("Unblock", guarded(() => setBlocked(name, false)), look),
    );
  });
  return rows.length > 0 && html("ul", { class: "entries" }, rows);
}

/** @param {HTMLElement} list */
function blockedPanel(list) {
  const look = { "aria-label": "Name to block", placeholder: "A name", required: true };
  const name = html("input", { ...look, ...forms.VERBATIM, maxlength: 24, autocomplete: "off" });
  const block = guarded(async () => {
    await setBlocked(asName(name.value), true);
    name.value = "";
  });
  const onsubmit = (/** @type {Event} */ event) => (event.preventDefault(), block());
  return panel(
    "Blocked names",
    remark("Their chat, challenges and rematch offers don't reach you. They are not told."),
    list,
    html("form", { class: "row joined", onsubmit }, name, html("button", {}, "Block")),
  );
}

/** @param {string} name */
const hiddenName = (name) => forms.usernameInput(name, { hidden: true, readonly: true });

/** @param {string} name */
function passwordPanel(name) {
  const old = forms.passwordField("Current password", "current");
  const fresh = forms.passwordField("New password", "new");
  const fields = [forms.exposureWarning(), hiddenName(name), old.element, fresh.element];
  const change = async (/** @type {HTMLFormElement} */ form) => {
    await session.changePassword(old.input.value, fresh.input.value);
    form.reset();
    toast("Your password is changed, and your other devices are logged out.");
    await membership.refresh();
  };
  return panel("Password", forms.commandForm(fields, "Change password", change));
}

/** @param {string} name */
function dataPanel(name) {
  const download = async () => {
    const text = JSON.stringify(await session.exportData(), null, 2);
    saveFile({ name: `tictac-${name}.json`, mediaType: "application/json", text });
  };
  return panel(
    "Your data",
    remark("All that the server holds about you, as one JSON file."),
    html(
      "div",
      { class: "row spread" },
      act("Download my data", download),
      button("Delete my account", () => offerDeletion(name), { class: "grave" }),
    ),
  );
}

/** @param {string} name */
function offerDeletion(name) {
  const { input, element } = forms.passwordField("Password", "current");
  const username = field("Name", forms.usernameInput(name, { readonly: true }));
  const fields = [forms.explanation(DELETION), forms.exposureWarning(), username, element];
  forms.commandDialog("Delete your account?", fields, "Delete for good", async () => {
    await deleteAccount(input.value);
    toast("Your account is deleted.");
    go(LOBBY);
  }, "danger");
  input.focus();
}
