// The cluster page's two drawings.

import { svg } from "../dom.js";

export const SPAN_MS = 60_000;

/** A node's load from 0 to 100, with the present at the right. */
export function loadChart(past) {
  const [width, height] = [300, 80];
  const points = past.map(({ age, load }) => [
    width * (1 - age / SPAN_MS),
    (height - 2) * (1 - load / 100) + 1,
  ]);
  const peak = Math.max(0, ...past.map(({ load }) => load));
  return svg(
    "svg",
    {
      class: "load",
      viewBox: `0 0 ${width} ${height}`,
      role: "img",
      "aria-label": `Load in the last minute: up to ${peak}%`,
    },
    svg("path", {
      class: "rule",
      d: `M0 1H${width}M0 ${height / 2}H${width}M0 ${height - 1}H${width}`,
    }),
    svg("text", { y: 13 }, "100%"),
    svg("text", { y: height - 6 }, "a minute ago"),
    points.length > 1 && [
      svg("polygon", { points: [[points[0][0], height], ...points, [width, height]].join(" ") }),
      svg("polyline", { points: points.join(" ") }),
    ],
  );
}

/** A band from each node at which commands arrived to each on which they ran, as wide as their share. */
export function flowChart(nodes) {
  const [left, right, pitch, widest] = [90, 390, 52, 34];
  const level = (at) => 46 + at * pitch;
  const most = Math.max(1, ...nodes.flatMap(({ placed }) => Object.values(placed)));
  const bands = nodes.flatMap(({ placed, color }, from) =>
    Object.entries(placed).map(([name, commands]) => {
      const to = nodes.findIndex((node) => node.name === name);
      const d = `M${left} ${level(from)}C240 ${level(from)} 240 ${level(to)} ${right} ${level(to)}`;
      const width = Math.max(1.5, (widest * commands) / most);
      return to >= 0 && commands > 0 && svg("path", { d, stroke: color, "stroke-width": width });
    }),
  );
  const ends = nodes.map(({ name, color }, at) =>
    [0, right].map((x) => [
      svg("rect", { x, y: level(at) - 19, width: left, height: 38, rx: 8, fill: color }),
      svg(
        "text",
        { class: "end", x: x + left / 2, y: level(at) },
        name.length > 10 ? `…${name.slice(-9)}` : name,
      ),
    ]),
  );
  return svg(
    "svg",
    {
      class: "flow",
      viewBox: `0 0 ${right + left} ${level(nodes.length) - 28}`,
      "aria-hidden": "true",
    },
    svg("text", { x: left / 2, y: 10 }, "arrived at"),
    svg("text", { x: right + left / 2, y: 10 }, "ran on"),
    bands,
    ends,
  );
}
