// Zones of cards. The viewer's own lie nearest, and cards that can be played or picked are buttons.

import { html, redraw } from "../dom.js";
import { drawCard, isFaceDown, lookOf, mayOverlap } from "./cards.js";
import { paint, seatMark } from "./colors.js";
import { isDie } from "./faces.js";
import { cardName, cardsInSight, cardSpot } from "./scene.js";
import { nameAt, plural } from "./words.js";

const MOST_BACKS = 8;

/** The widths of a card that are tried when zones lack room, in rem. */
const SMALLER_CARDS = [3.3, 3, 2.7, 2.4];

/** Draw the zones of some `sides`, in that order: "far" for those of other players, "middle" for
 * shared ones, and "near" for the viewer's. `click` gets the id of a card that is offered, either
 * by `choices` or by one of the moves. */
export function drawZones(element, sides, state, choices, click) {
  const side = ({ seat }) => (seat == null ? "middle" : seat === state.seat ? "near" : "far");
  element.hidden = !state.zones.some((it) => sides.includes(side(it)));
  const picks = [...choices].map(([spot, { picked }]) => [spot, picked]);
  const playable = new Set(state.actions.map((action) => action.piece));
  const facts = [sides, state.zones, [...playable], state.players, state.seat, state.teams, picks];
  redraw(element, facts, () =>
    sides.map((name) => {
      const zones = state.zones.filter((zone) => side(zone) === name);
      return (
        zones.length > 0 &&
        html(
          "div",
          { class: name },
          zones.map((it) => zone(it, state, { choices, playable, click })),
        )
      );
    }),
  );
}

/** Make the cards smaller until the zones fit their height. If they never do, they scroll. */
export function fitZones(element) {
  const overflows = () => element.scrollHeight > element.clientHeight + 1;
  const { scrollTop } = element;
  element.style.removeProperty("--fitting");
  for (const width of SMALLER_CARDS) {
    if (overflows()) element.style.setProperty("--fitting", `${width}rem`);
  }
  // When they first scroll, it is the viewer's own that stay in sight.
  const own = element.tabIndex < 0 && element.querySelector(".near");
  element.scrollTop = own ? own.offsetTop - 8 : scrollTop;
  element.tabIndex = overflows() ? 0 : -1;
}

function zone(given, state, offers) {
  const { name, seat, cards = [], layout = "hand", cols = 5 } = given;
  const owner = seat == null ? "" : seat === state.seat ? "You" : nameAt(state, seat);
  const title = [owner, name].filter(Boolean).join(" · ");
  const unknown = (card) => isFaceDown(card) && !card.id && card.seat == null && card.count == null;
  const size = cards.reduce((sum, it) => sum + (it.count ?? 1), 0);
  const closed = cards.length > 0 && layout === "hand" && cards.every(unknown);
  const wide = layout === "grid" && cards.some((it) => !mayOverlap(it) && it.label && !it.face);
  const shown = closed ? cards.slice(0, MOST_BACKS) : cardsInSight(given);
  const look = lookOf(shown, wide);
  const drawn = shown.map((card) =>
    html("div", { class: "slot" }, cardElement(card, state, offers, look), playedBy(card, state)),
  );
  const summary = cards.length > 0 &&
    (closed || (layout === "pile" && cards.every(unknown))) && {
      role: "img",
      "aria-label": `${plural(cards.length, "card")}, face down`,
    };
  const mayFan = (card) => mayOverlap(card) && card.count == null;
  const classes = [
    `cards as-${layout}`,
    closed && "closed",
    wide && "wide",
    layout === "hand" && !closed && cards.every(mayFan) && "fanned",
    layout === "pile" && cards.length > 1 && "thick",
  ];
  const across = Math.max(1, Math.min(cols, cards.length));
  const style = { "--across": across, "--down": Math.ceil(cards.length / across) || 1 };
  const counted = layout === "pile" || (layout === "hand" && cards.length > 1);
  return html(
    "div",
    {
      class: `zone of-${layout}${summary || !cards.length ? " unread" : ""}`,
      role: "group",
      "aria-label": title,
    },
    html(
      "div",
      { class: classes.filter(Boolean).join(" "), style, ...summary },
      drawn.length ? drawn : html("span", { class: "card none" }),
    ),
    html("p", {}, title, counted && html("span", { class: "count" }, size)),
  );
}

function cardElement(card, state, { choices, playable, click }, look) {
  const classes = ["card", card.faded && "faded", isDie(card.face) && "die"];
  const [kind, face] = [classes.filter(Boolean).join(" "), drawCard(card, state.gameID, look)];
  const choice = card.id && choices.get(cardSpot(card.id));
  const name = cardName(card) + (card.faded ? ", faded" : "");
  if (!choice && !(card.id && playable.has(card.id)))
    return html("span", { class: kind, role: "img", "aria-label": name }, face);
  const attributes = {
    type: "button",
    class: choice ? `${kind} choice` : kind,
    "aria-label": choice ? name : `Play ${name}`,
    "aria-pressed": choice ? String(choice.picked) : null,
    "data-key": card.id,
    onclick: () => click(card.id),
  };
  return html("button", attributes, face);
}

function playedBy({ seat }, state) {
  if (seat == null) return null;
  const name = seat === state.seat ? "You" : (nameAt(state, seat) ?? `Player ${seat + 1}`);
  return html("bdi", { class: "by", style: paint(seatMark(state, seat).color) }, name);
}
