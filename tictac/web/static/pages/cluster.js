// The cluster at work: each node's load, where matches live, and where commands run.

import { fill, html, panel, redraw, setText } from "../dom.js";
import { fetchJson } from "../net/http.js";
import { setTitle, sign } from "../shell.js";
import { SEAT_COLORS } from "../table/colors.js";
import { plural } from "../table/words.js";
import { poll } from "../time.js";
import { flowChart, loadChart, SPAN_MS } from "./charts.js";

const REFRESH_MS = 1000;

/** The reports of the last minute. They outlive the page, so that coming back shows a past. */
let samples = [];

export function clusterPage(root, signal) {
  setTitle("Cluster");
  const summary = html("p", { class: "muted" });
  const [cards, homes, flows] = [html("div", { class: "nodes" }), html("div"), html("div")];
  const about = (text) => html("p", { class: "muted" }, text);
  fill(
    root,
    html(
      "div",
      { class: "cluster" },
      html("div", { class: "heading" }, html("h1", {}, "Cluster"), summary),
      cards,
      panel(
        "Where matches live",
        about(
          "Each match has one owner. A new one goes to the least loaded node, and among equals to the one with the fewest.",
        ),
        homes,
      ),
      panel(
        "Where commands run",
        about(
          "A command arrives at its client's node, and runs on the least loaded one. Among equals, it goes to its match.",
        ),
        flows,
      ),
    ),
  );

  signal.addEventListener("abort", () => sign("cluster", ""));
  poll(signal, REFRESH_MS, async () => {
    const status = await fetchJson("api/status");
    if (signal.aborted) return;
    sign("cluster", !status && "This node does not answer. Trying again…");
    if (!status) return;
    const now = performance.now();
    samples = [...samples.filter(({ at }) => now - at < SPAN_MS), { at: now, nodes: status.nodes }];
    const nodes = status.nodes.map((node, at) => ({
      ...node,
      color: SEAT_COLORS[at % SEAT_COLORS.length],
    }));
    const up = nodes.filter((node) => node.state === "up").length;
    setText(summary, `${up} of ${plural(nodes.length, "node")} up. You are on ${status.node}.`);
    fill(
      cards,
      nodes.map((node) => nodeCard(node, now)),
    );
    redraw(
      homes,
      nodes.map((node) => [node.name, node.matches]),
      () => shares(nodes),
    );
    redraw(
      flows,
      nodes.map((node) => [node.name, node.placed]),
      () => [flowChart(nodes), flowTable(nodes)],
    );
  });
}

const count = (number) => number.toLocaleString("en");

function nodeCard(node, now) {
  const past = samples
    .map(({ at, nodes }) => ({ age: now - at, ...nodes.find(({ name }) => name === node.name) }))
    .filter(({ state }) => state && state !== "down");
  const before = past.at(-2);
  const rate = before ? (1000 * Math.max(0, node.commands - before.commands)) / before.age : 0;
  const figure = (name, value) =>
    html("div", {}, html("dt", {}, name), html("dd", {}, node.state === "down" ? "–" : value));
  return html(
    "section",
    {
      class: `panel node ${node.state}`,
      "aria-label": `Node ${node.name}`,
      style: { "--color": node.color },
    },
    html(
      "div",
      { class: "heading" },
      html("h2", {}, node.name),
      html("span", { class: "muted" }, node.address),
      html("span", { class: "tag" }, node.state),
    ),
    loadChart(past),
    html(
      "dl",
      {},
      figure("Load", `${node.load}%`),
      figure("Matches", count(node.matches)),
      figure("Clients", count(node.connections)),
      figure("Commands/s", count(Math.round(rate))),
    ),
  );
}

function shares(nodes) {
  const most = Math.max(1, ...nodes.map((node) => node.matches));
  const share = ({ name, matches, color }) =>
    html(
      "li",
      { style: { "--color": color, "--share": matches / most } },
      html("strong", {}, name),
      html("span", { class: "bar" }),
      html("span", {}, plural(matches, "match", "matches")),
    );
  return html("ul", { class: "shares" }, nodes.map(share));
}

function flowTable(nodes) {
  const head = nodes.map(({ name }) => html("th", { scope: "col" }, `Ran on ${name}`));
  const row = ({ name, placed }) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, `Arrived at ${name}`),
      nodes.map((to) => html("td", {}, count(new Map(Object.entries(placed)).get(to.name) ?? 0))),
    );
  const table = html("table", {}, html("tr", {}, html("td"), head), nodes.map(row));
  return html("div", { class: "scroller" }, table);
}
