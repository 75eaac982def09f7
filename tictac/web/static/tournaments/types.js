// @ts-check
// The replies of TRN, as docs/protocol-tournaments.md describes them.

/**
 * @typedef {object} Summary One tournament in a list.
 * @property {string} tournamentID
 * @property {string} name
 * @property {string} gameID
 * @property {"roundrobin" | "swiss" | "knockout"} format
 * @property {"waiting" | "playing" | "finished"} phase
 * @property {number} round
 * @property {number} rounds 0 while that is not known.
 * @property {string} organiser
 * @property {number} entrants
 * @property {boolean} private
 * @property {boolean} rated
 * @property {number | null} due When it or its next round starts, in seconds since 1970.
 * @property {string} ending
 * @property {boolean} entered
 */

/**
 * @typedef {object} Details
 * @property {Standing[]} standings
 * @property {Standing | null} you
 * @property {number} total
 * @property {number} decided
 * @property {number} seats
 * @property {string} tiebreak
 * @property {number | null} startsIn
 * @property {boolean} mayJoin
 * @property {boolean} organising
 * @property {import("../../client.js").Terms | null} terms
 * @property {Record<string, string>} options
 * @property {string} code
 * @property {Pairing[]} pairings All that are known, by number.
 * @property {number} received The `performance.now()` from which `startsIn` runs.
 */

/** @typedef {Summary & Details} Tournament */

/**
 * @typedef {object} Standing
 * @property {number} rank
 * @property {string} name
 * @property {number} points
 * @property {number} won
 * @property {number} drawn
 * @property {number} lost
 * @property {number} buchholz
 * @property {number} sonneborn
 * @property {string} status
 */

/**
 * @typedef {object} Pairing A match, a bye or a walkover.
 * @property {number} number
 * @property {number} round
 * @property {number} table
 * @property {string | null} instanceID
 * @property {"waiting" | "playing" | "finished"} phase
 * @property {string[]} players
 * @property {string[]} winners
 * @property {number[]} points
 * @property {string | null} reason
 * @property {Record<string, string>} left
 * @property {Record<string, string>} faults
 * @property {boolean} corrected
 */

export {};
