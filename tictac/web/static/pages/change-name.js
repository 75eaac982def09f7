// @ts-check
// Giving up one's name. Seats belong to the name, so a player who has any is asked about them.

import { button, html } from "../dom.js";
import { forget, remember } from "../identity.js";
import { matches, session } from "../net/client.js";
import { ignoreRefusal } from "../net/link.js";
import { openDialog } from "../shell.js";
import { plural } from "../table/words.js";
import { hasTournament } from "../tournaments/entering.js";

export async function changeName() {
  const { player } = session;
  if (!player) return;
  const seated = matches.mine();
  const slow = seated.filter(({ state }) => state.terms?.slow).length;
  const choice = seated.length ? await ask(player.name, seated.length, slow) : "keep";
  if (!choice) return;
  // A place in a tournament belongs to the token, so that is kept while there may be one.
  const entered = await hasTournament().catch(ignoreRefusal);
  // The page may not know of a seat whose node is away, so only Resign ever sends BYE.
  if (choice === "keep") {
    const isSure = entered === false && !seated.length && await surelyHasNoSeat();
    if (!seated.length && !entered) forget(player, { unlessSlow: !isSure });
    return session.close();
  }
  if (!entered) forget(player);
  await session.logOut().catch((error) => {
    remember(player, true, slow > 0);
    throw error;
  });
}

async function surelyHasNoSeat() {
  const reply = await session.once("MYM").catch(ignoreRefusal);
  if (!reply || reply.missing?.length) return false;
  return reply.matches.every((/** @type {{challenge?: boolean}} */ it) => it.challenge);
}

/**
 * @param {string} name
 * @param {number} count How many matches the player has.
 * @param {number} slow How many of those are slow.
 * @returns {Promise<string>} `keep`, `resign`, or nothing if the player stays.
 */
function ask(name, count, slow) {
  const held = `${name} has a seat in ${plural(count, "match", "matches")}.`;
  const kept = `You can keep the seats, and continue as ${name} in this browser later. ` +
    (slow < count ? "Only slow matches will wait for long." : "The clocks go on running.");
  const dialog = openDialog(
    "Change your name?",
    html("p", { class: "muted" }, `${held} ${slow ? kept : "To change it, you have to resign."}`),
    html(
      "div",
      { class: "row spread" },
      button("Cancel", () => dialog.close()),
      slow > 0 && button("Keep the seats", () => dialog.close("keep"), { class: "primary" }),
      button(count > 1 ? "Resign all" : "Resign", () => dialog.close("resign"), {
        class: "danger",
      }),
    ),
  );
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue));
  });
}
