// @ts-check
// Starts the page of `tictac dev`, and hands each snapshot to its parts.

import { setText } from "../../web/static/dom.js";
import { toast } from "../../web/static/shell.js";
import { connect } from "./connection.js";
import { drawProblem } from "./problem.js";
import { Seats } from "./seats.js";
import { sidePanel } from "./side.js";
import { stepper } from "./steps.js";

const element = (
  /** @type {string} */ id,
) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {import("./connection.js").Snapshot | null} */
let last = null;

const ask = connect(show);

/** @type {import("./connection.js").Send} */
async function send(command, fields) {
  const refusal = await ask(command, fields);
  if (refusal) toast(refusal, "bad");
  return refusal;
}

const seats = new Seats(element("seats"), send);
const parts = [stepper(element("stepper"), send), sidePanel(element("side"), send, ask)];

/** @param {import("./connection.js").Snapshot | null} snapshot */
function show(snapshot) {
  const status = element("status");
  status.dataset.mood = !snapshot ? "away" : snapshot.loading ? "loading" : "loaded";
  if (!snapshot) return setText(status, "tictac dev has stopped. Waiting for it…");
  // A document keeps the pictures that it has shown. The server has all else that matters.
  if (last && last.pictureChanges !== snapshot.pictureChanges) return location.reload();
  const { file, loading, loads, scene } = (last = snapshot);
  const saves = loads > 1 ? `, reloaded ${loads === 2 ? "once" : `${loads - 1} times`}` : "";
  setText(status, loading ? `Loading ${file}…` : file + saves);
  if (scene.game) setText(element("title"), scene.game.title);
  document.title = `${scene.problem ? "⚠ " : ""}${scene.game?.title ?? file} · tictac dev`;
  drawProblem(element("problem"), snapshot, send);
  seats.show(snapshot);
  for (const draw of parts) draw(snapshot);
}

/** Keep a control's value through a reload. @param {string} id @param {"value" | "checked"} key */
function setting(id, key) {
  const control = /** @type {HTMLInputElement} */ (element(id));
  const saved = sessionStorage.getItem(id);
  if (saved) Object.assign(control, { [key]: JSON.parse(saved) });
  control.addEventListener("change", () => {
    sessionStorage.setItem(id, JSON.stringify(control[key]));
    arrange();
  });
  return control;
}

const [layout, telnet] = [setting("layout", "value"), setting("telnet", "checked")];
const arrange = () => seats.arrange(layout.value, telnet.checked);
arrange();
