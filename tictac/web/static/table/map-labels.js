// @ts-check
// Where the words on a map lie: each link's label, and each place's caption.

/** @import { LaidLink, LaidPlace } from "./map-layout.js" */
/** @typedef {{x: number, y: number, width: number, height: number}} Box Its middle and size. */
/** @typedef {Box & {text: string}} Caption */
/** @typedef {{font: number, captions: Caption[], labels: (Box | undefined)[]}} Words */

/**
 * @typedef {object} Item Something that words should not cover.
 * @property {Box} box Where it lies now.
 * @property {Box[]} options Where it may lie, the likeliest first.
 * @property {Box} reach The box around all of those.
 * @property {number} weight
 */

/** Where a caption may lie, the likeliest first: below, above, right, left, and between those. */
const SIDES = [2, 6, 0, 4, 1, 3, 7, 5].map((eighths) => (eighths * Math.PI) / 4);
/** How far along its link a label may lie. */
const SHARES = [0.5, 0.43, 0.57, 0.36, 0.64, 0.29, 0.71];
/** The points of a link that stand for its line. Captions come near its ends. */
const ALONG = [0.07, 0.14, 0.22, 0.35, 0.5, 0.65, 0.78, 0.86, 0.93];
/** How much it matters to cover a link's line, if covering words or a place counts 1. */
const LINE_WEIGHT = 0.1;
const LEAST_FONT = 22;
const PASSES = 4;
const MOST_KEPT = 8;

/** Each state brings its maps anew, but their words seldom change. @type {Map<string, Words>} */
const kept = new Map();

/** @param {string} label @param {number} font The type size, width and height of a link's label. */
export function labelSize(label, font) {
  const size = 0.85 * font;
  return { size, width: size * (0.7 + 0.6 * [...label].length), height: 1.3 * size };
}

/**
 * The captions, their type size, and the links with `x` and `y` at their labels.
 * @param {LaidPlace[]} places
 * @param {LaidLink[]} links
 * @param {number} largest
 */
export function layWords(places, links, largest) {
  const key = JSON.stringify([
    places.map(({ x, y, r, caption }) => [x, y, r, caption]),
    links.map(({ from, to, link }) => [from, to, link.label]),
    largest,
  ]);
  const words = kept.get(key) ?? layClear(places, links, largest);
  kept.set(key, words);
  if (kept.size > MOST_KEPT) kept.delete([...kept.keys()][0]);
  const moved = links.map((link, at) => {
    const { x, y } = words.labels[at] ?? link;
    return { ...link, x, y };
  });
  return { font: words.font, captions: words.captions, links: moved };
}

/**
 * Lay out the words in the largest type in which none covers another, or else in the smallest.
 * @param {LaidPlace[]} places
 * @param {LaidLink[]} links
 * @param {number} largest
 * @returns {Words}
 */
function layClear(places, links, largest) {
  for (let font = largest;; font = Math.max(LEAST_FONT, 0.88 * font)) {
    const { clear, ...laid } = layInFont(places, links, font);
    if (clear || !(font > LEAST_FONT)) return { ...laid, font };
  }
}

/** @param {LaidPlace[]} places @param {LaidLink[]} links @param {number} font */
function layInFont(places, links, font) {
  /** @param {Box[]} options @returns {Item} */
  const item = (options, weight = 1) => ({ box: options[0], options, reach: around(options), weight });
  const named = places.filter((it) => it.caption);
  const captions = named.map((it) => item(captionBoxes(it, font)));
  const labels = new Map(
    links.filter((it) => it.link.label).map((it) => [it, item(labelBoxes(it, font))]),
  );
  const words = [...labels.values(), ...captions];
  const solid = places.filter(({ place }) => place.shape !== "hex")
    .map(({ x, y, r }) => item([{ x, y, width: 1.6 * r, height: 1.6 * r }]));
  const lines = (captions.length ? links : []).flatMap((link) =>
    ALONG.map((it) => item([{ ...pointOn(link, it), width: font, height: font }], LINE_WEIGHT))
  );
  const forLabels = [...words, ...solid];
  const forCaptions = [...forLabels, ...lines];
  const neighbours = words.map((it, at) => near(it, at < labels.size ? forLabels : forCaptions));
  for (let pass = 0; pass < PASSES; pass += 1) {
    words.forEach((it, at) => {
      const costs = it.options.map((box) => covered(box, neighbours[at]));
      it.box = it.options[costs.indexOf(Math.min(...costs))] ?? it.box;
    });
  }
  return {
    clear: words.every(({ box }, at) =>
      !covered(box, neighbours[at].filter((it) => it.weight === 1))
    ),
    captions: captions.map(({ box }, at) => ({ ...box, text: named[at].caption })),
    labels: links.map((it) => labels.get(it)?.box),
  };
}

/** @param {LaidPlace} place @param {number} font @returns {Box[]} */
function captionBoxes({ caption, x, y, r }, font) {
  const [width, height] = [0.62 * font * [...caption].length, 1.1 * font];
  return SIDES.map((angle) => {
    const [across, down] = [Math.cos(angle), Math.sin(angle)];
    return {
      x: x + across * (r + 0.2 * font) + (Math.round(across) * width) / 2,
      y: y + down * (r + 0.1 * font) + (Math.round(down) * height) / 2,
      width,
      height,
    };
  });
}

/**
 * The label of one of several links that lie side by side may also move away from the others.
 * @param {LaidLink} laid
 * @param {number} font
 * @returns {Box[]}
 */
function labelBoxes(laid, font) {
  const { width, height } = labelSize(laid.link.label ?? "", font);
  const [across, down] = laid.outward;
  return (across || down ? [0, 0.25 * height, 0.5 * height] : [0]).flatMap((away) =>
    SHARES.map((share) => {
      const { x, y } = pointOn(laid, share);
      return { x: x + across * away, y: y + down * away, width, height };
    })
  );
}

/** @param {LaidLink} link @param {number} share */
const pointOn = ({ from: [x, y], to: [toX, toY] }, share) => ({
  x: x + (toX - x) * share,
  y: y + (toY - y) * share,
});

/** @param {Box[]} boxes They are all of one size. @returns {Box} */
function around(boxes) {
  const [xs, ys] = [boxes.map(({ x }) => x), boxes.map(({ y }) => y)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const [across, down] = [Math.max(...xs) - left, Math.max(...ys) - top];
  const [width, height] = [across + boxes[0].width, down + boxes[0].height];
  return { x: left + across / 2, y: top + down / 2, width, height };
}

/** @param {Item} item @param {Item[]} all Those that it may come to cover. */
const near = (item, all) => all.filter((it) => it !== item && overlap(item.reach, it.reach));

/** @param {Box} box @param {Item[]} others */
const covered = (box, others) =>
  others.reduce((sum, it) => sum + it.weight * overlap(box, it.box), 0);

/** @param {Box} a @param {Box} b The area that they share. */
function overlap(a, b) {
  const across = Math.min((a.width + b.width) / 2 - Math.abs(a.x - b.x), a.width, b.width);
  const down = Math.min((a.height + b.height) / 2 - Math.abs(a.y - b.y), a.height, b.height);
  return across > 0 && down > 0 ? across * down : 0;
}
