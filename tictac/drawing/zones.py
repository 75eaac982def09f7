"""Lays out the cards of a zone, whatever each card looks like."""

from collections.abc import Sequence

from tictac.drawing.canvas import Canvas, flow
from tictac.drawing.words import picture_text
from tictac.rules.view import Card, Zone

MOST_FACE_DOWN = 8


def face_text(card: Card) -> str:
    """What a card says, or "" if it lies face down."""
    return card.label or card.text or picture_text(card.picture)


def small_text(card: Card) -> str:
    """The words that go under a card's `face_text`."""
    words = card.text if card.label else ""
    return words if card.count is None else f"{words} x{card.count}".lstrip()


def size_of(zone: Zone) -> int:
    """How many cards a zone holds, with all that each stands for."""
    return sum(1 if card.count is None else card.count for card in zone.cards)


def is_counted(zone: Zone) -> bool:
    """Whether a zone is shown as its last card and the number of its cards."""
    if zone.layout == "pile":
        return bool(zone.cards)
    many = zone.layout != "grid" and len(zone.cards) > MOST_FACE_DOWN
    return many and not any(face_text(card) or card.id or card.fill for card in zone.cards)


def visible_cards(zone: Zone) -> Sequence[Card]:
    return zone.cards[-1:] if is_counted(zone) else zone.cards


def column_widths(zone: Zone, needed: Sequence[int], width: int) -> list[int]:
    """The width for each card, given what each needs. In a grid, they line up."""
    if zone.layout != "grid" or not needed:
        return list(needed)
    for cols in range(max(1, min(zone.cols, len(needed), width)), 0, -1):
        if (max(needed) + 1) * cols - 1 <= width:
            break
        widths = [max(needed[column::cols]) for column in range(cols)]
        if sum(widths) + cols - 1 <= width:
            return [widths[at % cols] for at in range(len(needed))]
    return [max(needed)] * len(needed)


def arrange(zone: Zone, cards: Sequence[Canvas], width: int, leading: int = 0) -> Canvas:
    """The drawn cards in rows. A grid has fewer columns than it asks for if they don't fit."""
    if zone.layout == "grid":
        width = min(width, sum(card.width + 1 for card in cards[: max(1, zone.cols)]) - 1)
    return flow(cards, width, leading=leading)
