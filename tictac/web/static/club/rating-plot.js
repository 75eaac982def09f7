// @ts-check
// A rating over its matches. Only the line is stretched, so the text keeps its size at any width.

import { html, svg } from "../dom.js";
import { plural } from "../table/words.js";
import { day } from "./marks.js";

const START = 1500;
const STEPS = [10, 25, 50, 100, 200, 500];
const MOST_RULES = 4;
const MOST_DOTS = 30;

/** @param {{history: number[][], games: number}} rating Its history must not be empty. */
export function ratingPlot({ history, games }) {
  const points = games === history.length ? [[history[0][0], START], ...history] : history;
  const values = points.map(([, value]) => value);
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const step = STEPS.find((it) => most - least <= it * (MOST_RULES - 1)) ?? 1000;
  const [low, high] = [step * Math.floor((least - 1) / step), step * Math.ceil((most + 1) / step)];
  const x = (/** @type {number} */ at) => (100 * at) / Math.max(1, points.length - 1);
  const y = (/** @type {number} */ value) => (100 * (high - value)) / (high - low);

  const rules = Array.from({ length: (high - low) / step + 1 }, (_, at) => {
    const [value, level] = [low + at * step, `${y(low + at * step)}%`];
    return [
      svg("line", { x2: "100%", y1: level, y2: level }),
      svg("text", { x: -8, y: level }, value),
    ];
  });
  const line = values.map((value, at) => `${x(at)},${y(value)}`).join(" ");
  const curve = svg(
    "svg",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
    svg("polygon", { points: `0,100 ${line} 100,100` }),
    svg("polyline", { points: line }),
  );
  const dots = points.map(([time, value], at) =>
    svg(
      "circle",
      { cx: `${x(at)}%`, cy: `${y(value)}%`, r: 4, class: points.length > MOST_DOTS && "faint" },
      svg("title", {}, `${value} on ${day(time)}`),
    )
  );
  const span = plural(history.length, "match", "matches");
  const label = `From ${values[0]} to ${values.at(-1)} over ${span}, between ${least} and ${most}`;
  const ends = [points[0], points[points.length - 1]].map(([time]) => html("span", {}, day(time)));
  return html(
    "div",
    { class: "plot" },
    svg("svg", { role: "img", "aria-label": label }, rules, curve, dots),
    html("p", { class: "muted" }, ends),
  );
}
