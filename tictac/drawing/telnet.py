"""A view as plain text, for people on telnet."""

from collections.abc import Collection, Mapping, Sequence
from itertools import zip_longest

from rich.cells import cell_len, set_cell_size

from tictac.drawing.canvas import Canvas, beside, stack, width_of
from tictac.drawing.grids import faces_away, grid_legend, grid_lines, mark_legend, stack_notes
from tictac.drawing.maps import map_lines
from tictac.drawing.seats import Seating, side_of
from tictac.drawing.words import WIDTH, columns, pack, shorten, table_lines, wrap
from tictac.drawing.zones import (
    arrange,
    column_widths,
    face_text,
    is_counted,
    size_of,
    small_text,
    visible_cards,
)
from tictac.rules.maps import Map
from tictac.rules.panels import Score, Team
from tictac.rules.view import Card, Grid, View, Zone

LAST_LOG_LINES = 4
_GAP = 5


def draw(
    view: View,
    names: Mapping[int | None, str],
    teams: Sequence[Team] = (),
    roles: Mapping[int, str] | None = None,
    typed: Collection[str] = (),
    seat: int | None = None,
) -> list[str]:
    """Draw a view as lines of text.

    `names` and `roles` are by seat. A card whose id is among `typed` has that id written below it.
    The boards face the viewer's `seat`.
    """
    seating = Seating({it: name for it, name in names.items() if it is not None})
    lines, legend = [], []
    if view.board and not any(isinstance(it, Map) and it.replaces_board for it in view.boards):
        lines = grid_lines(view.board, view.pieces, view.marks, faces_away(view.board, seat))
        legend = grid_legend(view.board, view.pieces, seating, main=True)
        legend += stack_notes(view.board, view.pieces)
        legend += mark_legend(view.board, view.pieces, view.marks) if view.marks else []
    if view.boards:
        lines += _side_by_side([_board(it, seating, seat) for it in view.boards])
        for grid in (it for it in view.boards if isinstance(it, Grid)):
            legend += grid_legend(grid.board, grid.pieces, seating, main=False)
    lines += view.text.splitlines()
    for zone in view.zones:
        lines += _zone(zone, seating, typed)
    lines += pack(dict.fromkeys(legend))
    if view.scores or view.tables or teams or roles:
        panels = [_players(view.scores, seating, teams, roles or {})]
        panels += [[*wrap(it.name), *table_lines(it, WIDTH)] for it in view.tables]
        lines += _side_by_side(panels)
    for line in view.log[-LAST_LOG_LINES:]:
        lines += wrap(f"> {line}")
    return lines if view.caption in view.log[-1:] else lines + wrap(view.caption or "")


def _board(board: Grid | Map, seating: Seating, seat: int | None) -> list[str]:
    if isinstance(board, Map):
        return [*wrap(board.name), *map_lines(board, seating)]
    notes = pack(stack_notes(board.board, board.pieces))
    lines = grid_lines(board.board, board.pieces, turned=faces_away(board.board, seat))
    return [*wrap(board.name), *lines, *notes]


def _side_by_side(blocks: Sequence[Sequence[str]]) -> list[str]:
    """Blocks of lines, each beside the one before if there is room, and otherwise below it."""
    lines: list[str] = []
    row: list[str] = []
    for block in blocks:
        left = max(map(cell_len, row), default=0) + _GAP
        if row and left + max(map(cell_len, block), default=0) <= WIDTH:
            pairs = zip_longest(row, block, fillvalue="")
            row = [(set_cell_size(one, left) + other).rstrip() for one, other in pairs]
        else:
            lines, row = lines + row, list(block)
    return lines + row


def _zone(zone: Zone, seating: Seating, typed: Collection[str]) -> list[str]:
    owner = "".join(f"{name}: " for seat, name in seating.names.items() if seat == zone.seat)
    title = Canvas(shorten(owner + zone.name, WIDTH))
    above = zone.layout == "grid" or title.width > WIDTH // 3
    room = WIDTH if above else WIDTH - title.width - 2
    faces = [_card(card, zone, seating, typed) for card in visible_cards(zone)]
    if is_counted(zone):
        faces.append([f"x {size_of(zone)}"])
    faces = [[shorten(line, room) for line in face] for face in faces]
    widths = column_widths(zone, [max(map(width_of, face)) for face in faces], room)
    cards = [
        stack(Canvas(set_cell_size(line, width)) for line in face)
        for face, width in zip(faces, widths, strict=True)
    ]
    body = arrange(zone, cards, room) if cards else Canvas("-")
    return (stack([title, body]) if above else beside([title, body], 2)).lines()


def _card(card: Card, zone: Zone, seating: Seating, typed: Collection[str]) -> list[str]:
    """A card's lines. A faded card has round brackets."""
    words, below = face_text(card) or "?", [small_text(card)]
    if zone.layout != "grid":
        words, below = " ".join(filter(None, (words, *below))), []
    if card.id in typed and card.id != face_text(card):
        below.append(card.id)
    if card.seat is not None:
        below.append(seating.name(card.seat))
    return [f"({words})" if card.faded else f"[{words}]", *(f" {it}" for it in below if it)]


def _players(
    scores: Sequence[Score], seating: Seating, teams: Sequence[Team], roles: Mapping[int, str]
) -> list[str]:
    """A row for each player, with their side and their scores, and then the match's own scores."""
    by_seat = {(it.seat, it.label): it.value for it in scores if it.seat is not None}
    labels = list(dict.fromkeys(label for _, label in by_seat))
    seats = sorted({*seating.names, *(seat for seat, _ in by_seat)})
    sides = {seat: side_of(seat, teams, roles.get(seat, "")) for seat in seats}
    with_sides = any(sides.values())
    shared = [f"{it.label}: {it.value}" for it in scores if it.seat is None]
    if len(labels) == 1 and not with_sides:
        each = ", ".join(f"{seating.name(seat)} {value}" for (seat, _), value in by_seat.items())
        return wrap(f"{labels[0]}: {each}") + pack(shared)
    rows: list[list[object]] = [["", *[""] * with_sides, *labels]]
    for seat in seats if labels or with_sides else ():
        values = [by_seat.get((seat, label), "") for label in labels]
        rows.append([seating.name(seat), *[sides[seat]] * with_sides, *values])
    return columns(rows) + pack(shared)
