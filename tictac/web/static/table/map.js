// @ts-check
// A map that can be played by pointer, by keyboard and by screen reader.

import { html, redraw, setStyle, setText, svg } from "../dom.js";
import { arrowOf, ARROWS, byKey, grouped, keyName } from "./choosing.js";
import { colorOr, inkOn, pieceColor, seatMark } from "./colors.js";
import { drawMap, drawWords, labelOutline, line, outline } from "./map-drawing.js";
import { layOut } from "./map-layout.js";
import { gathered, Pieces } from "./pieces.js";
import { mapSpot, spotOnMap } from "./scene.js";
import { describe } from "./spoken.js";
import { nameAt } from "./words.js";

/** @import { Layout } from "./map-layout.js" */
/** @import { Action, Choices, Choose, Marker, PlaceMap, State } from "./types.js" */

/**
 * @typedef {object} Thing A place, a link or a marker.
 * @property {string} id
 * @property {string} words
 * @property {number} x
 * @property {number} y
 * @property {() => unknown} draw Gives the shapes that mark it as offered.
 */

export class MapBoard {
  #ground = svg("g", { "aria-hidden": "true" });
  #recent = svg("g", { class: "marks", "aria-hidden": "true" });
  #pieces = new Pieces();
  #spots = svg("g");
  #words = svg("g", { class: "words", "aria-hidden": "true" });
  #svg = svg(
    "svg",
    { class: "board map", tabindex: 0, role: "group" },
    this.#ground,
    this.#recent,
    this.#pieces.element,
    this.#spots,
    this.#words,
  );
  #described = html("ul", { class: "unseen" });
  #spoken = html("p", { class: "unseen", "aria-live": "polite" });
  element = html(
    "div",
    { class: "frame", "data-style": "places" },
    this.#svg,
    this.#described,
    this.#spoken,
  );
  /** What can be clicked, in reading order. @type {(Thing & {click: () => void})[]} */
  #offered = [];
  /** Where each marker stood. @type {Map<string, string> | undefined} */
  #before;
  /** @type {State | undefined} */
  #state;
  /** @type {{places: PlaceMap["places"], layout: Layout} | undefined} */
  #laid;
  #choose;

  /** @param {Choose} choose */
  constructor(choose) {
    this.#choose = choose;
    this.#svg.addEventListener(
      "keydown",
      (/** @type {KeyboardEvent} */ event) => this.#onKey(event),
    );
    // Focus that comes by script should show no outline until a key is pressed.
    this.#svg.addEventListener("keyup", () => this.#svg.classList.add("keyed"));
    this.#svg.addEventListener("pointerdown", () => this.#svg.classList.remove("keyed"));
  }

  /**
   * @param {PlaceMap} map
   * @param {State} state
   * @param {Choices} choices
   * @param {Marker[]} [earlier] The markers before the last move.
   */
  show(map, state, choices, earlier) {
    // A map is shown again for each key that goes into a form, and laying it out takes time.
    if (!this.#laid || this.#laid.places !== map.places) {
      this.#laid = { places: map.places, layout: layOut(map) };
    }
    this.#state = state;
    const { layout } = this.#laid;
    const [, , width, height] = layout.box;
    const color = colorOr(map.color);
    this.#svg.setAttribute("viewBox", layout.box.join(" "));
    this.#svg.setAttribute("aria-label", map.name || "Map");
    this.#svg.classList.toggle("hexed", layout.hexed);
    setStyle(this.element, {
      "--ratio": width / height,
      "--ground": color ?? "",
      "--on-ground": color ? inkOn(color) : "",
    });
    const seats = map.markers.map((it) => [it.seat, it.color]);
    redraw(
      this.#ground,
      [map.places, map.links, map.picture, map.size, seats],
      () => drawMap(map, layout, state),
    );
    redraw(this.#words, [layout.captions, layout.links, layout.font], () => drawWords(layout));
    const placed = placedMarkers(map.markers, layout);
    this.#pieces.show(placed, state.gameID);
    const stood = new Map(earlier?.map(({ id, at }) => [id, at]));
    const halos = placed
      .filter(({ piece }) => earlier && !piece.faded && stood.get(piece.id) !== piece.at)
      .map(({ piece, x, y, scale }) => ({ cx: x, cy: y, r: 62 * scale, fill: pieceColor(piece) }));
    const halo = (/** @type {object} */ it) => svg("circle", { class: "recent-marker", ...it });
    redraw(this.#recent, halos, () => halos.map(halo));
    const things = thingsOn(layout, placed, state);
    this.#offer(map, things, state, choices);
    this.#describe(map, things, state);
  }

  /** Put the focus on the first thing that can be picked. */
  focusChoice() {
    this.#svg.classList.add("keyed");
    this.#spots.querySelector(".choice")?.focus();
  }

  /** @param {PlaceMap} map @param {Thing[]} things @param {State} state @param {Choices} choices */
  #offer(map, things, state, choices) {
    /** @type {Map<string, Action[]>} */
    const moves = grouped(
      state.actions.filter((it) => !arrowOf(it)),
      (/** @type {Action} */ it) => spotOnMap(map, it),
    );
    const offered = things.flatMap((thing) => {
      const spot = mapSpot(map.name, thing.id);
      const [choice, actions] = [choices.get(spot), moves.get(spot)];
      const click = choice?.toggle ?? (actions && (() => this.#choose(actions)));
      return click ? [{ ...thing, click, picked: choice?.picked }] : [];
    });
    this.#offered = offered.toSorted((a, b) => Math.round(a.y - b.y) || a.x - b.x);
    redraw(this.#spots, [offered, map.links], () =>
      offered.map(({ id, words, picked, draw }) => {
        const attributes = {
          class: picked === undefined ? "spot" : "spot choice",
          role: "button",
          tabindex: -1,
          "data-key": id,
          "aria-label": picked === undefined ? `${words}, legal move` : words,
          "aria-pressed": picked?.toString(),
          onclick: () => this.#offered.find((it) => it.id === id)?.click(),
        };
        return svg("g", attributes, draw());
      }));
  }

  /** @param {PlaceMap} map @param {Thing[]} things @param {State} state */
  #describe(map, things, state) {
    const busy = new Set(map.markers.map(({ at }) => at));
    const telling = new Set([
      ...busy,
      ...map.places.filter((it) => it.label || it.badge).map(({ id }) => id),
      ...map.links.filter((it) => it.label || it.seat != null).map((it) =>
        it.id || `${it.a} ${it.b}`
      ),
    ]);
    const lines = things.filter(({ id }) => telling.has(id)).map(({ words }) => words);
    redraw(this.#described, lines, () => lines.map((it) => html("li", {}, it)));
    const before = this.#before;
    const moved = map.markers.filter((it) => before && !it.faded && before.get(it.id) !== it.at);
    if (moved.length) {
      setText(
        this.#spoken,
        moved.map((it) => `${describe(state, it)} on ${it.at}`).join("; "),
      );
    }
    this.#before = new Map(map.markers.map(({ id, at }) => [id, at]));
  }

  /**
   * Left and Right go through all that is offered. Up and Down go to the nearest in that direction.
   * @param {KeyboardEvent} event
   */
  #onKey(event) {
    const name = keyName(event);
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const all = this.#offered;
    const at = all.findIndex(({ id }) =>
      id === /** @type {SVGElement} */ (event.target).dataset.key
    );
    if (at >= 0 && (name === "Enter" || name === "space")) all[at].click();
    else if (Object.hasOwn(ARROWS, name) && all.length && !byKey(this.#state, name)) {
      const [across, down] = ARROWS[/** @type {keyof ARROWS} */ (name)];
      const next = at < 0
        ? all[0]
        : across
        ? all.at((at + across) % all.length)
        : nearest(all, all[at], down);
      [...this.#spots.children].find((it) => it.dataset.key === next?.id)?.focus();
    } else return;
    event.preventDefault();
    event.stopPropagation();
  }
}

/** @param {Thing[]} things @param {Thing} from @param {number} down 1 for below, -1 for above. */
function nearest(things, from, down) {
  /** @param {Thing} it */
  const distance = (it) => Math.hypot(2 * (it.x - from.x), it.y - from.y);
  return things.filter((it) => (it.y - from.y) * down > 1).sort((a, b) =>
    distance(a) - distance(b)
  )[0];
}

/**
 * Markers stand on their place or link, or beside the middle if that has something to read.
 * @param {Marker[]} markers
 * @param {Layout} layout
 * @returns {{piece: Marker, x: number, y: number, scale: number}[]}
 */
function placedMarkers(markers, { places, links, radius }) {
  const shaped = markers.map((it) => ({ shape: "disc", ...it }));
  return [...grouped(shaped, (/** @type {Marker} */ it) => it.at)].flatMap(([at, crowd]) => {
    const [place, link] = [places.get(at), links.find((it) => it.link.id === at)];
    const scale = (radius / 37) * (crowd.length > 1 ? 1.35 : 1);
    if (!place) {
      return link
        ? gathered(crowd, link.x, link.y - (link.link.label ? radius : 0), 0.75 * scale)
        : [];
    }
    const { x, y, r, place: { shape, badge, label } } = place;
    if (shape === "hex") {
      return gathered(
        crowd,
        x,
        badge || label ? y - 0.56 * r : y,
        badge || label ? scale : 1.8 * scale,
      );
    }
    return badge
      ? gathered(crowd, x + 0.9 * r, y - 0.9 * r, 0.7 * scale)
      : gathered(crowd, x, y, scale);
  });
}

/**
 * Everything on a map, from the bottom up, so that the smaller of two things takes a click.
 * @param {Layout} layout
 * @param {ReturnType<typeof placedMarkers>} placed
 * @param {State} state
 * @returns {Thing[]}
 */
function thingsOn({ places, links, radius, font }, placed, state) {
  /** @param {string} id */
  const standing = (id) =>
    placed.filter(({ piece }) => piece.at === id).map(({ piece }) => describe(state, piece));
  /** @param {...unknown} parts */
  const said = (...parts) => parts.flat().filter(Boolean).join(", ");
  /** @param {string} id */
  const called = (id) => places.get(id)?.place.label || id;
  const taken = new Set(placed.map(({ piece }) => piece.at));
  const ofPlaces = [...places.values()].map((laid) => {
    const { place: { id, label, badge, shape }, x, y, r } = laid;
    const size = shape === "hex"
      ? 0.88 * r
      : shape === "dot"
      ? (taken.has(id) ? 1.3 : 0.5) * radius
      : 1.2 * r;
    const hollow = shape !== "dot" || taken.has(id);
    const draw = () => [
      outline(laid, Math.max(size, 1.4 * radius), { class: "reach" }),
      ["rim", "mark"].map((it) => outline(laid, size, { class: hollow ? `${it} hollow` : it })),
    ];
    return { id, x, y, draw, hex: shape === "hex", words: said(id, label, badge, standing(id)) };
  });
  const ofLinks = links.map((laid) => {
    const { link: { a, b, id = `${a} ${b}`, seat, label }, x, y } = laid;
    const holder = seat != null && `held by ${nameAt(state, seat) ?? `player ${seat + 1}`}`;
    const color = seat == null ? colorOr(laid.link.color) : seatMark(state, seat).color;
    const inner = shortened(laid, places.get(a)?.r ?? 0, radius);
    const draw = () => [
      outline({ place: { id, x, y }, x, y, r: 0 }, 0.7 * radius, { class: "reach" }),
      line(inner, "reach", 0.62 * radius),
      line(inner, "glow along", 1.1 * radius),
      line(inner, "rim along", (color ? 0.66 : 0.46) * radius),
      line(inner, "mark along", (color ? 0.58 : 0.3) * radius),
      color && line(inner, "along", 0.38 * radius, color),
      ["reach", "glow ring", "mark ring"].map((it) => labelOutline(laid, font, { class: it })),
    ];
    const ends = `from ${called(a)} to ${called(b)}`;
    return { id, x, y, draw, words: said(laid.link.id, ends, label, holder, standing(id)) };
  });
  const ofMarkers = placed.map(({ piece, x, y, scale }) => ({
    id: piece.id,
    x,
    y,
    words: `${describe(state, piece)} on ${called(piece.at)}`,
    draw: () =>
      ["reach", "rim hollow", "mark hollow"].map((it) =>
        svg("circle", { class: it, cx: x, cy: y, r: 48 * scale })
      ),
  }));
  return [
    ...ofPlaces.filter((it) => it.hex),
    ...ofLinks,
    ...ofPlaces.filter((it) => !it.hex),
    ...ofMarkers,
  ];
}

/**
 * A link without the ends that lie under its places.
 * @param {import("./map-layout.js").LaidLink} laid
 * @param {number} endRadius
 * @param {number} radius
 */
function shortened(laid, endRadius, radius) {
  const { from, to } = laid;
  const length = Math.hypot(to[0] - from[0], to[1] - from[1]) || 1;
  const share = Math.min(0.4, (Math.min(endRadius, radius) + 0.6 * radius) / length);
  /** @param {number} part */
  const point = (part) => from.map((it, at) => it + (to[at] - it) * part);
  return { ...laid, from: point(share), to: point(1 - share) };
}
