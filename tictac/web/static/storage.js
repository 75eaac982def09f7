// @ts-check
// What the browser keeps for the page. With storage forbidden or full, nothing is kept.

/** @typedef {"localStorage" | "sessionStorage"} Area */

/** @param {Area} area @param {string} key @returns {any} Null if nothing usable is kept. */
export function load(area, key) {
  try {
    return JSON.parse(window[area].getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/** @param {Area} area @param {string} key @param {unknown} value */
export function save(area, key, value) {
  try {
    window[area].setItem(key, JSON.stringify(value));
  } catch {
    // The value lasts as long as the page.
  }
}
