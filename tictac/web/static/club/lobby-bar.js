// @ts-check
// The line above the lobby's games: the club's welcome, and a member's switch for rated play.

import { html, redraw } from "../dom.js";
import { session } from "../net/client.js";
import { toggle } from "../pages/options.js";
import { cancelFastSeeks } from "../pages/seeks.js";
import { complain } from "../shell.js";
import { canRate, preferRated, prefersRated } from "./rated.js";
import { club } from "./settings.js";

/** Call its `draw` once GMS has told what the cluster takes. @param {AbortSignal} signal */
export function lobbyBar(signal) {
  const element = html("div", { class: "lobby-bar" });
  const draw = () =>
    redraw(element, canRate(), () => [
      club.welcome && html("p", {}, html("bdi", {}, club.welcome)),
      canRate() && ratedSwitch(),
    ]);
  session.on("player", draw, { signal });
  draw();
  return { element, draw };
}

function ratedSwitch() {
  const { input, element } = toggle("Rated quick match", prefersRated());
  input.addEventListener("change", () => {
    preferRated(input.checked);
    cancelFastSeeks().catch(complain);
  });
  return element;
}
