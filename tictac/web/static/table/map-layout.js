// @ts-check
// Where a map's places and links are drawn, and how large, whatever unit the game has used.

import { layWords } from "./map-labels.js";

/** @import { Caption } from "./map-labels.js" */
/** @import { Link, Place, PlaceMap } from "./types.js" */
/** @typedef {{place: Place, x: number, y: number, r: number, caption: string}} LaidPlace */

/**
 * @typedef {object} LaidLink
 * @property {Link} link
 * @property {number} x Where its label or a marker lies.
 * @property {number} y
 * @property {number[]} from
 * @property {number[]} to
 * @property {number[]} outward The direction away from other links between the same places.
 */

/** The distance between the outermost places, in the drawing's units. */
const SPAN = 1000;
const RADIUS = { least: 15, most: 48 };

/** @param {PlaceMap} map */
export function layOut({ places, links, size }) {
  const [xs, ys] = [places.map(({ x }) => x), places.map(({ y }) => y)];
  const hexed = places.some(({ shape }) => shape === "hex");
  const extent = Math.max(
    ...[xs, ys].map((it) => Math.max(...it) - Math.min(...it)),
    hexed ? 4 : 0,
  );
  const scale = SPAN / (extent || 1);
  const nearest = leastDistance(places.filter(({ shape }) => shape !== "hex")) * scale;
  // Labels need room between the places.
  const room = (links.some(({ label }) => label) ? 0.14 : 0.3) * nearest;
  const radius = hexed ? 0.3 * scale : Math.max(RADIUS.least, Math.min(room, RADIUS.most));
  const largest = hexed ? 0.25 * scale : Math.max(24, Math.min(0.22 * nearest, 36));
  /** @param {Place} place Whether it is known by its id, which lies in it or beside it. */
  const showsId = ({ label, shape }) => !label && shape !== "hex" && shape !== "dot";
  // A place has room only for a short id. If one is too long, they all lie beside their places.
  const idsBeside = places.some((it) => showsId(it) && [...it.id].length > 3);

  /** @type {Map<string, LaidPlace>} */
  const laid = new Map();
  for (const place of places) {
    const r = place.shape === "hex" ? scale : place.shape === "dot" ? 0.22 * radius : radius;
    const name = place.label || (idsBeside && showsId(place) ? place.id : "");
    const caption = place.shape === "hex" ? "" : name;
    laid.set(place.id, { place, x: place.x * scale, y: place.y * scale, r, caption });
  }
  const words = layWords([...laid.values()], laidLinks(links, laid, radius), largest);
  const sized = size?.length === 2 && size.every((it) => it > 0);
  const covered = sized ? [0, 0, size[0] * scale, size[1] * scale] : undefined;
  const box = boxAround([...laid.values()], words.captions, radius, covered);
  return { places: laid, ...words, radius, hexed, box, pictureBox: covered ?? box };
}

/** @typedef {ReturnType<typeof layOut>} Layout */

/** @param {Place[]} places */
function leastDistance(places) {
  const sorted = places.toSorted((a, b) => a.x - b.x);
  let least = Infinity;
  sorted.forEach((a, at) => {
    for (let next = at + 1; next < sorted.length && sorted[next].x - a.x < least; next += 1) {
      least = Math.min(least, Math.hypot(sorted[next].x - a.x, sorted[next].y - a.y) || Infinity);
    }
  });
  return least;
}

/**
 * Links between the same two places lie side by side. One whose end is missing is left out.
 * @param {Link[]} links
 * @param {Map<string, LaidPlace>} places
 * @param {number} radius
 * @returns {LaidLink[]}
 */
function laidLinks(links, places, radius) {
  /** @type {Map<string, Link[]>} */
  const bundles = new Map();
  for (const link of links) {
    const key = [link.a, link.b].sort().join("\n");
    bundles.set(key, [...(bundles.get(key) ?? []), link]);
  }
  return [...bundles.values()].flatMap((bundle) => {
    const [a, b] = [places.get(bundle[0].a), places.get(bundle[0].b)];
    if (!a || !b) return [];
    const length = Math.hypot(b.x - a.x, b.y - a.y) || 1;
    return bundle.map((link, at) => {
      const rank = at - (bundle.length - 1) / 2;
      const aside = (rank * 0.62 * radius) / length;
      const [dx, dy] = [(a.y - b.y) * aside, (b.x - a.x) * aside];
      // Their middles are staggered too, so that their markers don't collide.
      const along = 0.5 + (rank * 1.5 * radius) / length;
      const [x, y] = [a.x + dx + (b.x - a.x) * along, a.y + dy + (b.y - a.y) * along];
      const outward = [dx, dy].map((it) => it / (Math.hypot(dx, dy) || 1));
      return { link, x, y, from: [a.x + dx, a.y + dy], to: [b.x + dx, b.y + dy], outward };
    });
  });
}

/**
 * The drawing's left, top, width and height.
 * @param {LaidPlace[]} places
 * @param {Caption[]} captions
 * @param {number} radius
 * @param {number[]} [covered] The part that the map's `size` asks for.
 */
function boxAround(places, captions, radius, covered) {
  if (!places.length) return covered ?? [0, 0, SPAN, SPAN / 4];
  // A marker on a dot reaches well beyond it.
  const margin = (places.some(({ place }) => place.shape === "dot") ? 1.3 : 0.7) * radius;
  const edges = [
    ...places.map(({ place, x, y, r }) => {
      const half = place.shape === "hex" ? 0.87 * r : r;
      return [x - half - margin, y - r - margin, x + half + margin, y + r + margin];
    }),
    ...captions.map(({ x, y, width, height }) => {
      const [across, down] = [(width + height) / 2, height];
      return [x - across, y - down, x + across, y + down];
    }),
    ...(covered ? [covered] : []),
  ];
  const [left, top] = [0, 1].map((at) => Math.min(...edges.map((it) => it[at])));
  const [right, bottom] = [2, 3].map((at) => Math.max(...edges.map((it) => it[at])));
  return [left, top, right - left, bottom - top];
}
