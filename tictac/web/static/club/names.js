// @ts-check
// Members' names, as links to their profiles.

import { fill, html } from "../dom.js";
import { clubAddress } from "./addresses.js";
import { ratingMark } from "./marks.js";
import { profileOf, ratingIn } from "./profiles.js";

const MOST_RATINGS = 4;

/** @param {string} name */
export const playerLink = (name) =>
  html("a", { class: "player", href: clubAddress("player", name) }, html("bdi", {}, name));

/** The players of a rated match. Their ratings appear once they are known.
 * @param {string[]} names @param {string} game */
export const ratedNames = (names, game) =>
  names.map((name, index) => {
    const rating = html("span", {});
    if (index < MOST_RATINGS) {
      profileOf(name).then((it) => it && fill(rating, " ", ratingMark(ratingIn(it, game))));
    }
    return [index > 0 && ", ", playerLink(name), rating];
  });

/** A link that leads from a challenge to what else can be done about somebody.
 * @param {string} name */
export const profileHint = (name) =>
  html("a", { class: "profile-hint", href: clubAddress("player", name) }, "See their profile");
