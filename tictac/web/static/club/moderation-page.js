// @ts-check
// The moderators' page: reports, members, sanctions, invitations and the log.

import { button, fill, html } from "../dom.js";
import { asName, isSameName } from "../identity.js";
import { session } from "../net/client.js";
import { field } from "../pages/options.js";
import { address, go, shareable } from "../routes.js";
import { notice } from "../shell.js";
import { plural } from "../table/words.js";
import { clubAddress } from "./addresses.js";
import { commandDialog, explanation, VERBATIM } from "./forms.js";
import { asList, entry, frame, loading, showList } from "./lists.js";
import { day, moment, tag } from "./marks.js";
import { membership } from "./membership.js";
import { playerLink } from "./names.js";
import { orderButton, readSanctions, sanctionButtons, showOnce } from "./orders.js";
import { club } from "./settings.js";

/** @import { Json } from "../../client.js" */

/**
 * @typedef {object} Context
 * @property {() => void} again Reads the list again.
 * @property {boolean} closed Whether the reports are the closed ones.
 * @property {Json[]} sanctions
 */

/**
 * @typedef {object} Section
 * @property {string} title
 * @property {string} empty
 * @property {(row: Json, context: Context) => HTMLElement} row
 * @property {(context: Context) => unknown} [tools]
 */

/** @type {Record<string, Section>} */
const SECTIONS = {
  reports: {
    title: "Reports",
    empty: "There are no reports here.",
    row: report,
    tools: otherReports,
  },
  members: { title: "Members", empty: "There are no members.", row: member, tools: nameSearch },
  sanctions: {
    title: "Sanctions",
    empty: "Nobody is banned or muted.",
    row: sanction,
    tools: nameSearch,
  },
  invitations: {
    title: "Invitations",
    empty: "No invitation is open.",
    row: invitation,
    tools: inviting,
  },
  log: { title: "Log", empty: "Nothing has been done yet.", row: deed },
};

/** @type {Record<string, string>} */
const DEEDS = {
  ban: "banned",
  unban: "unbanned",
  mute: "muted",
  unmute: "unmuted",
  abort: "aborted the match",
  reset: "made a reset link for",
  invite: "made the invitation",
  withdraw: "withdrew the invitation",
  close: "closed the report",
  grant: "made a moderator of",
  revoke: "took moderation from",
};

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} _
 * @param {import("./addresses.js").Route} route
 */
export function moderationPage(root, _, { part, query }) {
  loading(root, async () => {
    if (!(await membership.refresh())?.moderator) {
      return fill(root, notice("This page is for moderators", "Your host can make you one."));
    }
    const key = Object.hasOwn(SECTIONS, part) ? part : "reports";
    const { title, empty, row, tools } = SECTIONS[key];
    const list = html("div", { tabindex: -1 });
    /** @type {Context} */
    const context = { again, closed: key === "reports" && query.has("closed"), sanctions: [] };
    const prepare = async () => key === "reports" && (context.sanctions = await readSanctions());
    async function again() {
      const words = ["ADM", key, context.closed ? "status=closed" : "", "limit=50"];
      const holder = asList("entries orders");
      await showList(list, { words, key, empty, holder, prepare, row: (it) => row(it, context) });
      if (document.activeElement === document.body) list.focus({ preventScroll: true });
    }
    const heading = html("h2", {}, context.closed ? "Closed reports" : title);
    const top = html("div", { class: "club-top" }, heading, tools?.(context));
    const section = html("section", { class: "panel", "aria-label": title }, top, list);
    frame(root, "Moderation", null, tabs(key), section);
    await again();
  });
}

/** @param {string} current */
function tabs(current) {
  const links = Object.entries(SECTIONS).map(([key, { title }]) =>
    html(
      "a",
      { href: clubAddress("moderation", key), "aria-current": key === current && "page" },
      title,
    )
  );
  return html("nav", { class: "tabs", "aria-label": "Moderation" }, links);
}

/** @param {Json} row */
const marks = ({ bot, moderator, banned, muted }) =>
  [
    bot && tag("bot"),
    moderator && tag("moderator", "rated"),
    banned && tag("banned", "lost"),
    muted && tag("muted", "lost"),
  ]
    .map((it) => it && [" ", it]);

/** @param {string | null} by */
const actor = (by) => html("bdi", {}, by ?? "the operator");

/** @param {Json} row @param {Context} context */
function report({ id, at, from, guest, name, instanceID, text }, { again, closed, sanctions }) {
  const standing = sanctions.find((it) => isSameName(it.name, name)) ?? {};
  const detail = [
    ["From ", guest ? [html("bdi", {}, from), " (guest)"] : playerLink(from), ` · ${moment(at)}`],
    instanceID && [" · ", html("a", { href: address("match", instanceID) }, "The match")],
  ];
  const close = !closed && orderButton("close", String(id), again, `report ${id}`);
  const controls = [sanctionButtons(name, standing, again), close];
  return entry([playerLink(name), marks(standing)], detail, controls, text);
}

/** @param {Context} context */
function otherReports({ closed }) {
  const href = clubAddress("moderation", "reports", { closed: closed ? "" : "yes" });
  return html("a", { href }, closed ? "Show open ones" : "Show closed ones");
}

/** @param {Json} row @param {Context} context */
function member(row, { again }) {
  const { name, moderator, bot, created } = row;
  const reset = !bot && orderButton("reset", name, again, `${name}'s password`);
  const controls = !moderator && [reset, sanctionButtons(name, row, again)];
  return entry([playerLink(name), marks(row)], `Member since ${day(created)}`, controls);
}

/** A name's page has the same buttons, for guests too. */
function nameSearch() {
  const look = { "aria-label": "Any player's name", placeholder: "Any name", required: true };
  const name = html("input", { ...look, ...VERBATIM, maxlength: 24, autocomplete: "off" });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    go(clubAddress("player", asName(name.value)));
  };
  return html("form", { class: "row joined", onsubmit }, name, html("button", {}, "Open"));
}

/** @param {Json} row @param {Context} context */
function sanction(row, { again }) {
  const detail = ["By ", actor(row.by), ` · ${moment(row.at)}`];
  const controls = sanctionButtons(row.name, row, again);
  return entry([playerLink(row.name), marks(row)], detail, controls, row.text);
}

/** @param {Json} row @param {Context} context */
function invitation({ id, uses, expires, by, text }, { again }) {
  const detail = ["By ", actor(by), ` · until ${moment(expires)} · ${id}`];
  const withdraw = orderButton("withdraw", id, again, `invitation ${id}`);
  return entry(`${plural(uses, "use")} left`, detail, withdraw, text);
}

/** @param {Context} context */
function inviting({ again }) {
  const number = (/** @type {number} */ value, /** @type {number} */ max) =>
    html("input", { type: "number", min: 1, max, value, required: true });
  const ask = () => {
    const [uses, days] = [number(1, 10_000), number(7, 365)];
    const note = html("input", { maxlength: 500, autocomplete: "off" });
    const unused = `Registration is ${club.signup} here, so a code makes no difference.`;
    const fields = [
      club.signup !== "invite" && explanation(unused),
      html("div", { class: "fields paired" }, field("People", uses), field("Days", days)),
      field("Note", note, "Only moderators see it."),
    ];
    commandDialog("New invitation", fields, "Invite", async () => {
      const limits = [`uses=${uses.valueAsNumber}`, `days=${days.valueAsNumber}`];
      const made = await session.ask("ADM", "invite", ...limits, note.value.trim());
      const text = `It lets ${plural(made.uses, "person", "people")} in, until ${
        moment(made.expires)
      }.`;
      const code = html("p", {}, "Or type the code: ", html("code", {}, made.code));
      showOnce("Invitation", text, shareable(`#/join/${made.code}`), code);
      again();
    });
  };
  return button("New invitation", ask, { class: "primary" });
}

/** @param {Json} row */
function deed({ at, by, action, target, text }) {
  const did = Object.hasOwn(DEEDS, action) ? DEEDS[action] : action;
  const who = html("bdi", {}, by ?? "The operator");
  return entry([who, ` ${did} `, html("bdi", {}, target)], moment(at), null, text);
}
