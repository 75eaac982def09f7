// @ts-check
// What is wrong: a traceback with its source, a move that no longer plays, and lesser notes.

import { button, html, redraw } from "../../web/static/dom.js";
import { told } from "./steps.js";

/**
 * @param {HTMLElement} element
 * @param {import("./connection.js").Snapshot} snapshot
 * @param {import("./connection.js").Send} send
 */
export function drawProblem(element, { scene, steps, notes, file }, send) {
  const { problem } = scene;
  const step = problem?.step == null ? null : steps[problem.step];
  const before = step && scene.seats.length > 0 && scene.position === problem?.step;
  let heading = scene.game ? "The game has a fault" : `${file} does not load`;
  if (problem?.refused) heading = "The game refuses the match that is in Set-up";
  if (step) {
    const verb = problem?.refused ? "no longer plays" : "fails";
    heading = `Step ${Number(problem?.step) + 1} ${verb}: ${told(step)}`;
  }
  const remarks = [...scene.warnings, ...notes];
  redraw(element, [problem, heading, before, remarks], () => [
    problem &&
    html(
      "section",
      { class: "dev-problem", "aria-label": "Problem", tabindex: 0 },
      html("h2", {}, heading),
      html("p", { class: "dev-sentence" }, problem.sentence),
      html(
        "div",
        { class: "dev-trace" },
        source(problem),
        problem.traceback && html("pre", {}, problem.traceback),
      ),
      html(
        "p",
        { class: "row" },
        step ? "Your moves are kept. Save to try them again." : "Save to try again.",
        before && button("Play on from here", () => send("dropLater")),
      ),
    ),
    remarks.map((note) => html("p", { class: "dev-note" }, note)),
  ]);
}

/** @param {import("./connection.js").Problem} problem */
function source({ place, source }) {
  const lines = source.map(([number, text, faulty]) =>
    html(faulty ? "mark" : "span", {}, `${String(number).padStart(4)}  ${text}\n`)
  );
  return lines.length > 0 && html("pre", {}, html("strong", {}, `${place}\n`), lines);
}
