// @ts-check
// Choosing a team or a role: before taking a seat, and while the match waits for players.

import { html } from "../dom.js";

/** @import { State } from "../table/types.js" */

const ANY_ROLE = "any";

/**
 * A button for each role, with who has chosen it.
 * @param {State} state
 * @param {(role: string) => void} choose
 */
export function rolePicker(
  { roles = {}, playerRoles = {}, players, seats, seatNumbers, seat },
  choose,
) {
  const me = seats.find((id) => seatNumbers[id] === seat);
  const mine = me && (playerRoles[me] ?? ANY_ROLE);
  /** @param {string} role @param {string} label @param {string} note @param {boolean} full */
  const offer = (role, label, note, full) =>
    html(
      "button",
      {
        type: "button",
        "data-key": `role ${role}`,
        "aria-pressed": mine && String(role === mine),
        disabled: full && role !== mine,
        onclick: () => choose(role),
      },
      html("span", {}, label),
      " ",
      html("small", {}, note),
    );
  const named = Object.entries(roles).map(([role, most]) => {
    const holders = seats.filter((id) => playerRoles[id] === role).map((id) => players[id]);
    const free = most - holders.length;
    return offer(
      role,
      role,
      [...holders, ...(free > 0 ? [`${free} free`] : [])].join(", "),
      free <= 0,
    );
  });
  return html(
    "fieldset",
    { class: "roles" },
    html("legend", {}, me ? "Your role" : "Take a seat as"),
    named,
    offer(ANY_ROLE, "Any role", "", false),
  );
}
