"""The widget that shows zones of cards and dice: hands, piles, rows and grids."""

from collections.abc import Iterator

from tictac.client import State
from tictac.drawing.canvas import Canvas, Ink, beside, flow, stack, width_of
from tictac.drawing.colors import FAINT, WHITE, blend, contrast
from tictac.drawing.words import shorten
from tictac.drawing.zones import arrange, column_widths, is_counted, size_of, visible_cards
from tictac.rules.view import Card, Zone
from tictac.widgets.canvas_view import MovesOnCanvas
from tictac.widgets.faces import LARGE, card_width, draw_card
from tictac.widgets.pointing import is_taken
from tictac.widgets.text import TARGET, seat_color


class ZonesView(MovesOnCanvas):
    """Shows the zones, with cards as large as fit. Picking a playable card posts MoveChosen."""

    DEFAULT_CSS = "ZonesView { height: auto; overflow: hidden hidden; }"

    rows = 0
    """How many rows there are for the zones. If they need more, cards are drawn small."""
    _state: State | None = None

    def __init__(
        self,
        content: object = "",
        *,
        expand: bool = False,
        shrink: bool = False,
        markup: bool = True,
        name: str | None = None,
        id: str | None = None,
        classes: str | None = None,
        disabled: bool = False,
    ) -> None:
        """Takes the arguments of a Static, as the first release did, and ignores the first four."""
        super().__init__(name=name, id=id, classes=classes, disabled=disabled)

    def show(self, state: State) -> None:
        self._state = state
        ids = {card.id for zone in state.zones for card in visible_cards(zone)} - {""}
        self.offer_moves((it.piece, it) for it in state.actions if it.piece in ids)

    def open_ink(self, ink: Ink) -> Ink:
        light = contrast(ink.ground) != WHITE
        return Ink(ink.color, blend(ink.ground, TARGET, 0.4 if light else 0.3), True)

    def draw(self, width: int, height: int) -> Canvas:
        page = Canvas()
        if self._state is not None:
            for page in self._layouts(self._state, width):
                if page.height <= self.rows:
                    break
        return page

    def _layouts(self, state: State, width: int) -> Iterator[Canvas]:
        """The ways to lay out the zones, the most spacious first."""
        if self.rows > LARGE:
            blocks = [(it.seat, self._large(state, it, width)) for it in state.zones]
            others = [block for seat, block in blocks if seat not in (None, state.seat)]
            shared = [block for seat, block in blocks if seat is None]
            own = [block for seat, block in blocks if seat is not None and seat == state.seat]
            yield stack([flow(others, width, 3, 1), *shared, *own], 1)
            yield stack([flow(group, width, 3, 1) for group in (others, shared, own)], 1)
            yield flow([*others, *shared, *own], width, 3, 1)
        titles = [_title(state, zone, width // 3) for zone in state.zones]
        left = max((it.width for it in titles), default=0) + 1
        lines = []
        for title, zone in zip(titles, state.zones, strict=True):
            if zone.layout == "grid":
                title = _title(state, zone, width)
                lines.append(stack([title, self._cards(state, zone, width, 1)]))
            else:
                title.paste(left, 0, self._cards(state, zone, width - left, 1))
                lines.append(title)
        yield stack(lines, 1)
        yield stack(lines)

    def _large(self, state: State, zone: Zone, width: int) -> Canvas:
        hidden = zone.seat not in (None, state.seat) and not any(it != Card() for it in zone.cards)
        cards = self._cards(state, zone, width, 1 if hidden else LARGE)
        if not hidden and not zone.cards:
            # An empty zone keeps its height, so that those below it don't jump.
            cards.put(0, LARGE - (zone.layout != "row"), " ")
        return stack([_title(state, zone, width), cards])

    def _cards(self, state: State, zone: Zone, width: int, height: int) -> Canvas:
        cards = visible_cards(zone)
        if not cards:
            return Canvas("none", Ink(FAINT))
        across = min(len(cards), zone.cols) if zone.layout == "grid" else len(cards)
        # Cards lose their margins before they take another row.
        for margin in (4, 2, 1, 0) if zone.layout == "grid" else (2, 0):
            needed = [min(width, card_width(it, zone, height, margin)) for it in cards]
            widths = column_widths(zone, needed, width)
            if sum(widths[:across]) + across - 1 <= width:
                break
        drawn = [
            self._card(state, card, zone, size, height)
            for card, size in zip(cards, widths, strict=True)
        ]
        if is_counted(zone):
            count = size_of(zone)
            drawn.append(Canvas(f"{count} card{'s' * (count != 1)}"))
        return arrange(zone, drawn, width, leading=height > 1)

    def _card(self, state: State, card: Card, zone: Zone, width: int, height: int) -> Canvas:
        taken = any(map(is_taken, self.actions.get(card.id, ())))
        face = draw_card(card, zone, width, height, taken)
        if card.seat is None:
            return face
        name = state.names.get(card.seat, "")
        name = shorten(name, max(width, min(width_of(name), 8)))
        player = Canvas(name, Ink(seat_color(state, card.seat)))
        return stack([face, player]) if height > 1 else beside([player, face])


def _title(state: State, zone: Zone, width: int) -> Canvas:
    if zone.seat is None or zone.seat not in state.names:
        return Canvas(shorten(zone.name, width))
    owner = "Your" if zone.seat == state.seat else f"{state.names[zone.seat]}'s"
    return Canvas(shorten(f"{owner} {zone.name}", width), Ink(seat_color(state, zone.seat)))
