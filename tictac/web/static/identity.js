// Who this tab is. The browser keeps every player who has not left for good, since their tokens
// are the only way back to their slow matches. A new tab resumes the first of them, unless another
// tab is that player: then it asks, so that one person can also try both seats.

import { load, save } from "./storage.js";
import { sleep } from "./time.js";

const KEY = "tictac.player";
const ALL = "tictac.players";
/** A member's name and token. Every tab may use them at once. */
export const MEMBER = "tictac.member";
const MOST_PLAYERS = 12;
/** The name of the player whose tab is open, unless that tab has crashed. */
const OPEN = "tictac.open";
/** How long another tab has to answer: one that is known to be open may be busy. */
const ROLL_CALL_MS = { open: 2000, unknown: 150 };
const MOODS = "Brave Calm Clever Eager Jolly Keen Lucky Merry Nimble Quiet Sunny Swift".split(" ");
const BEASTS = "Badger Crane Finch Fox Gecko Heron Koala Lynx Otter Panda Robin Yak".split(" ");

const tabs = new BroadcastChannel(KEY);
let mine = null;
/** Whether the browser's first player is another tab's. */
let second = false;

tabs.addEventListener("message", ({ data }) => {
  if (mine && data.wanted === mine.name) tabs.postMessage({ held: mine.name });
});

addEventListener("pagehide", () => {
  if (mine && load("localStorage", OPEN) === mine.name) save("localStorage", OPEN, null);
});

export const isSecondTab = () => second;

/** The names and tokens that this browser keeps. The first release kept one, under `KEY`. */
export function knownPlayers() {
  const kept = load("localStorage", ALL);
  return (Array.isArray(kept) ? kept : [load("localStorage", KEY)]).filter(isPlayer);
}

export const keptMember = () => [load("localStorage", MEMBER)].find(isPlayer) ?? null;

const folded = (text) => text.normalize("NFKC").toLowerCase();

export const isSameName = (one, other) => folded(one) === folded(other);

/** The name and token to resume with, or null. */
export async function recall() {
  const [own, [first], member] = [load("sessionStorage", KEY), knownPlayers(), keptMember()];
  if (member && (!isPlayer(own) || isSameName(own.name, member.name))) return member;
  if (isPlayer(own)) {
    second = Boolean(first) && first.token !== own.token;
    return own;
  }
  second = Boolean(first && (await isHeld(first.name)));
  return first && !second ? first : null;
}

/** Keep this tab's player, or with null have none. A `lasting` one is for later tabs too. */
export function remember(player, lasting, slow) {
  const isGuest = player && !player.token.startsWith("account-");
  mine = isGuest ? { name: player.name, token: player.token } : null;
  save("sessionStorage", KEY, mine);
  if (!mine || !lasting) return;
  if (!second) save("localStorage", OPEN, mine.name);
  const known = knownPlayers();
  const earlier = known.find(({ token }) => token === mine.token);
  const others = known.filter((it) => it !== earlier);
  // When there are too many, the first to go are those who never had a slow match.
  if (others.length >= MOST_PLAYERS) others.splice(others.findLastIndex((it) => !it.slow), 1);
  const place = second && earlier !== known[0] ? 1 : 0;
  others.splice(place, 0, { ...mine, slow: Boolean(slow || earlier?.slow) });
  save("localStorage", ALL, others);
  save("localStorage", KEY, null);
}

/** Throw a player's token away, but with `unlessSlow` not if they have ever had a slow match. */
export function forget({ token }, { unlessSlow = false } = {}) {
  const kept = knownPlayers().filter((it) => it.token !== token || (unlessSlow && it.slow));
  save("localStorage", ALL, kept);
}

/** What somebody typed, as a name: a name has no spaces. */
export const asName = (text) => text.trim().replace(/\s+/g, "_");

/** The player of this browser who has that name, or else a new one. */
export function playerCalled(name) {
  return knownPlayers().find((it) => isSameName(it.name, name)) ?? { name };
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
  const isOpen = load("localStorage", OPEN) === name;
  return Promise.race([answered, sleep(ROLL_CALL_MS[isOpen ? "open" : "unknown"])]);
}

const isPlayer = (it) => typeof it?.name === "string" && typeof it.token === "string";
