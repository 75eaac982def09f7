// @ts-check
// Whether the member asks for rated matches. The browser remembers that.

import { isOffered, session } from "../net/client.js";
import { load, save } from "../storage.js";

const KEY = "tictac.rated";

let preferred = load("localStorage", KEY) === true;

export const canRate = () => session.isMember && isOffered("match.rated");

export const prefersRated = () => preferred && canRate();

/** @param {boolean} rated */
export const preferRated = (rated) => save("localStorage", KEY, preferred = rated);

/** @param {boolean} rated @returns {Record<string, string>} */
export const ratedOptions = (rated) => (rated ? { "match.rated": "yes" } : {});

export const quickOptions = () => ratedOptions(prefersRated());
