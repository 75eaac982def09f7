// Who this tab is. A reload keeps the player, and so does a new tab once the old one is closed.
// A second tab beside the first is a second player, so that one person can try both seats.

import { sleep } from "./time.js";

const KEY = "tictac.player";
const ROLL_CALL_MS = 150;
const MOODS = "Brave Calm Clever Eager Jolly Keen Lucky Merry Nimble Quiet Sunny Swift".split(" ");
const BEASTS = "Badger Crane Finch Fox Gecko Heron Koala Lynx Otter Panda Robin Yak".split(" ");

const tabs = new BroadcastChannel(KEY);
let mine = null;

tabs.addEventListener("message", ({ data }) => {
  if (mine && data.wanted === mine.name) tabs.postMessage({ held: mine.name });
});

/** The name and token to resume with, or null. */
export async function recall() {
  const own = read("sessionStorage");
  if (own) return own;
  const latest = read("localStorage");
  return latest && !(await isHeld(latest.name)) ? latest : null;
}

/** Keep this tab's player, or with null forget them. A `lasting` one is for later tabs too. */
export function remember(player, lasting) {
  mine = player && { name: player.name, token: player.token };
  write("sessionStorage");
  if (lasting) write("localStorage");
}

export function suggestName() {
  const pick = (words) => words[Math.floor(Math.random() * words.length)];
  return pick(MOODS) + pick(BEASTS) + Math.floor(10 + Math.random() * 90);
}

function isHeld(name) {
  const answered = new Promise((resolve) => {
    tabs.onmessage = ({ data }) => data.held === name && resolve(true);
  });
  tabs.postMessage({ wanted: name });
  return Promise.race([answered, sleep(ROLL_CALL_MS)]);
}

function read(storage) {
  try {
    const { name, token } = JSON.parse(window[storage].getItem(KEY));
    return name && token ? { name, token } : null;
  } catch {
    return null;
  }
}

function write(storage) {
  try {
    window[storage].setItem(KEY, JSON.stringify(mine));
  } catch {
    // With storage forbidden or full, the player lasts as long as the page.
  }
}
