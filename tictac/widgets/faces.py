"""Draws one card or die in colour, either on one row or LARGE."""

import re

from tictac.drawing.canvas import Canvas, Ink, width_of
from tictac.drawing.colors import GROUND, blend, color_or, contrast, legible
from tictac.drawing.words import shorten
from tictac.drawing.zones import face_text, small_text
from tictac.rules.view import Card, Zone

LARGE = 3
FACE, BACK = "#e9e9ec", Ink("#93b4e8", "#3b5b92")

_PIPS = {
    "die1": ("     ", "  ●  ", "     "),
    "die2": ("●    ", "     ", "    ●"),
    "die3": ("●    ", "  ●  ", "    ●"),
    "die4": ("●   ●", "     ", "●   ●"),
    "die5": ("●   ●", "  ●  ", "●   ●"),
    "die6": ("●   ●", "●   ●", "●   ●"),
}
_is_standard = re.compile("(10|[2-9AJQK])[SHDC]").fullmatch


def card_width(card: Card, zone: Zone, height: int, margin: int) -> int:
    """The columns that a card needs, with `margin` to spare if it has no set shape."""
    if height == LARGE and _face(card) in _PIPS:
        return 7
    plain_back = not face_text(card) and card.count is None
    if height == LARGE and margin and (_is_standard(_face(card)) or plain_back):
        return 5
    return max(2 - bool(margin), *map(width_of, _lines(card, zone, height))) + margin


def draw_card(card: Card, zone: Zone, width: int, height: int, taken: bool) -> Canvas:
    face, ids, ink = Canvas(), (card.id,) if card.id else (), _ink(card)
    lines = _lines(card, zone, height)
    for y, line in enumerate(lines):
        face.put(0, y, ("░" if ink is BACK else " ") * width, ink, ids)
        text = shorten(line, width)
        x = (width - width_of(text)) // 2
        if height == LARGE and _is_standard(_face(card)):
            # The rank stands in two corners, as on a real card. A narrow one shows only the first.
            x, text = (0, x, width - width_of(text))[y], text if width > 4 or not y else ""
        if ink is not BACK or card.count is not None:
            face.put(x, y, text, ink._replace(bold=line == face_text(card) and not card.faded), ids)
    if taken and height == LARGE:
        face.put(0, LARGE - 1, "✓", ink, ids)
    return face


def _face(card: Card) -> str:
    """A standard face leaves no room for a count, so a card with one shows its label."""
    return card.face if card.count is None else ""


def _lines(card: Card, zone: Zone, height: int) -> tuple[str, ...]:
    label, small = face_text(card) or "░░", small_text(card)
    if height == LARGE:
        standard = (label, label[-1], label) if _is_standard(_face(card)) else None
        return _PIPS.get(_face(card)) or standard or ("", label, small)
    if zone.layout == "grid" and any(map(small_text, zone.cards)):
        return label, small
    return (f"{label} {small}".rstrip(),)


def _ink(card: Card) -> Ink:
    if not face_text(card) and not card.fill:
        return BACK
    fill = color_or(card.fill, FACE)
    if card.faded:
        fill = blend(fill, GROUND, 0.55)
        return Ink(blend(contrast(fill), fill, 0.2), fill)
    color = legible(color_or(card.color, contrast(fill)), fill)
    return Ink(color if face_text(card) else fill, fill)
