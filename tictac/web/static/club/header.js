// @ts-check
// The club's part of the top bar: its name, the ways in, and the menu of a narrow screen.

import { setText } from "../dom.js";
import { session } from "../net/client.js";
import { mayRegister, offerLogIn, offerRegister } from "./entrance.js";
import { membership } from "./membership.js";
import { club } from "./settings.js";

const part = (
  /** @type {string} */ selector,
) => /** @type {HTMLElement} */ (document.querySelector(selector));

export function showClub() {
  if (!club.name) return;
  setText(part(".brand span"), club.name);
  part(".brand").setAttribute("aria-label", club.name);
}

export function startHeader() {
  const draw = () => {
    const isGuest = Boolean(session.player) && !session.isMember;
    part("#log-in").hidden = !isGuest;
    part("#register").hidden = !isGuest || !mayRegister();
    part("[data-page=moderation]").hidden = !membership.isModerator;
  };
  membership.addEventListener("change", draw);
  part("#log-in").addEventListener("click", offerLogIn);
  part("#register").addEventListener("click", offerRegister);

  const menu = part("#menu");
  const isOpen = () => menu.getAttribute("aria-expanded") === "true";
  const show = (/** @type {boolean} */ open) => menu.setAttribute("aria-expanded", String(open));
  addEventListener("click", ({ target }) => show(target === menu && !isOpen()));
  addEventListener("keydown", ({ key }) => {
    if (key !== "Escape" || !isOpen()) return;
    show(false);
    menu.focus();
  });
}
