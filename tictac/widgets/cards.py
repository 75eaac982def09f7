"""Zones of cards."""

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text
from textual import events
from textual.widgets import Static

from tictac.client import State
from tictac.rules.view import Action, Card, Zone
from tictac.widgets.choosing import MoveChosen
from tictac.widgets.words import color_or, plain, seat_color

MOST_FACE_DOWN = 8
FACE, PLAYABLE, BACK = "#d4d4d8", "#fef9c3", "#3b5b92"


class ZonesView(Static):
    """A line or more for each zone. A click on a playable card posts MoveChosen."""

    ALLOW_SELECT = False

    _playing: dict[str, list[Action]]

    def show(self, state: State) -> None:
        self._playing = {}
        for action in state.actions:
            if action.piece:
                self._playing.setdefault(action.piece, []).append(action)
        titles = [_title(state, zone) for zone in state.zones]
        width = max((title.cell_len for title in titles), default=0) + 2
        lines = [
            Text.assemble(title, " " * (width - cell_len(title.plain)), self._cards(zone))
            for title, zone in zip(titles, state.zones, strict=True)
        ]
        self.update(Text("\n\n" if len(lines) < 6 else "\n").join(lines))

    def on_click(self, event: events.Click) -> None:
        if (card := event.style.meta.get("card")) and card in self._playing:
            self.post_message(MoveChosen(self._playing[card]))

    def _cards(self, zone: Zone) -> Text:
        if not zone.cards:
            return Text("none", "dim")
        if len(zone.cards) > MOST_FACE_DOWN and not any(card.label for card in zone.cards):
            return Text.assemble(self._card(Card()), f" {len(zone.cards)} cards")
        return Text(" ").join(map(self._card, zone.cards))

    def _card(self, card: Card) -> Text:
        playable = card.id in self._playing
        face = PLAYABLE if playable else FACE if card.label else BACK
        ink = color_or(card.color, "#18181b") if card.label else "#93b4e8"
        # No-break spaces keep a card on one line.
        text = plain(f" {card.label or '░░'} ".replace(" ", "\u00a0"))
        look = Style(color=ink, bgcolor=face, bold=playable, underline=playable)
        text.stylize(look + Style.from_meta({"card": card.id}))
        return text


def _title(state: State, zone: Zone) -> Text:
    if zone.seat is None or zone.seat not in state.names:
        return plain(zone.name)
    owner = "Your" if zone.seat == state.seat else f"{state.names[zone.seat]}'s"
    return plain(f"{owner} {zone.name}", seat_color(state, zone.seat))
