"""A view as plain text, for people on telnet."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest

from tictac.rules.view import Board, View

MOST_FACE_DOWN = 8


def draw(view: View, names: Mapping[int | None, str]) -> list[str]:
    """The lines that picture a view. `names` gives the players by seat."""
    lines = [] if view.board is None else _grid(view.board, view)
    lines += view.text.splitlines()
    for zone in view.zones:
        owner = f"{names[zone.seat]}: " if zone.seat in names else ""
        cards = " ".join(f"[{card.label or '?'}]" for card in zone.cards)
        if len(zone.cards) > MOST_FACE_DOWN and not any(card.label for card in zone.cards):
            cards = f"[?] x {len(zone.cards)}"
        lines.append(f"{owner}{zone.name}  {cards or '-'}")
    legend = {
        f"{piece.glyph} {names.get(piece.seat, piece.label)}": None
        for piece in view.pieces
        if piece.seat in names or piece.label
    }
    return lines + [line for line in ("   ".join(legend), view.caption) if line]


def _grid(board: Board, view: View) -> list[str]:
    cells = [[_ground(board, x, y) for x in range(board.cols)] for y in range(board.rows)]
    for piece in view.pieces:
        if 0 <= piece.pos.x < board.cols and 0 <= piece.pos.y < board.rows:
            cells[piece.pos.y][piece.pos.x] = piece.glyph
    if board.col_names or board.row_names:
        return _labelled(board, cells)
    lines = _join(cells, gap="" if board.terrain else " ")
    if board.first_number is None:
        return lines
    numbers = [
        [str(board.first_number + y * board.cols + x) for x in range(board.cols)]
        for y in range(board.rows)
    ]
    return [f"{line}     {key}" for line, key in zip(lines, _join(numbers, " "), strict=True)]


def _labelled(board: Board, cells: Sequence[Sequence[str]]) -> list[str]:
    lines = _join([*cells, list(board.col_names)] if board.col_names else cells, " ")
    if not board.row_names:
        return lines
    width = max(map(len, board.row_names))
    return [
        f"{rank:>{width}}  {line}"
        for rank, line in zip_longest(board.row_names, lines, fillvalue="")
    ]


def _ground(board: Board, x: int, y: int) -> str:
    if not board.terrain:
        return "."
    kind = board.terrain[y][x]
    return board.tiles[kind].glyph if kind in board.tiles else kind


def _join(cells: Sequence[Sequence[str]], gap: str) -> list[str]:
    width = max((len(cell) for row in cells for cell in row), default=1)
    return [gap.join(cell.rjust(width) for cell in row) for row in cells]
