"""A grid of cells as plain text, for telnet."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from msgspec.structs import replace
from rich.cells import cell_len

from tictac.drawing.marks import (
    BRACKETS,
    TAKEN,
    bracket_gaps,
    brackets_by_cell,
    on_board,
    owner_signs,
)
from tictac.drawing.seats import Seating
from tictac.drawing.words import glyph_text, picture_text
from tictac.protocol.text import escape
from tictac.rules.view import Board, Mark, Piece, Pos, Tile

MOST_LISTED_APART = 2
"""A player with more kinds of piece has one entry in the legend for them all."""


def piece_text(piece: Piece) -> str:
    if not (piece.glyph or piece.picture):  # It is a plain disc.
        return "" if piece.count is None else str(piece.count)
    return glyph_text(piece.glyph, piece.label, piece.picture, piece.count)


def tile_text(tile: Tile) -> str:
    pictured = tile.picture and not tile.glyph.strip()
    return (tile.label or picture_text(tile.picture) or " ")[0] if pictured else tile.glyph


def stacks(board: Board, pieces: Iterable[Piece]) -> dict[tuple[int, int], list[Piece]]:
    """The pieces on each cell of the board that has any, the top one last."""
    found: dict[tuple[int, int], list[Piece]] = {}
    for piece in pieces:
        for pos in (piece.pos, *piece.span):
            if 0 <= pos.x < board.cols and 0 <= pos.y < board.rows:
                found.setdefault((pos.x, pos.y), []).append(piece)
    return found


def cell_name(board: Board, x: int, y: int) -> str:
    """As `Board.cell_name`, but "" for a cell that lies beyond the board's names."""
    try:
        return board.cell_name(Pos(x, y))
    except IndexError:
        return ""


def stack_notes(board: Board, pieces: Iterable[Piece]) -> Iterator[str]:
    """What lies on each cell where one piece hides another. A long piece shows elsewhere."""
    for (x, y), stacked in stacks(board, (it for it in pieces if not it.span)).items():
        if len(stacked) > 1:
            yield f"On {cell_name(board, x, y)}: {' '.join(map(piece_text, stacked))}"


def faces_away(board: Board, seat: int | None) -> bool:
    """Whether the board must be turned round for the player in this seat."""
    return seat in board.far_seats


def grid_lines(
    board: Board, pieces: Iterable[Piece], marks: Iterable[Mark] = (), turned: bool = False
) -> list[str]:
    marks, stacked = on_board(board, marks), stacks(board, pieces)
    cells, signs = _ground(board), owner_signs(marks)
    for mark in (it for it in marks if it.kind == "owned"):
        cells[mark.pos.y][mark.pos.x] = signs[mark.color][0]
    for (x, y), stack in stacked.items():
        cells[y][x] = piece_text(stack[-1])
    brackets = brackets_by_cell(marks, (at for at, stack in stacked.items() if stack[-1].faded))
    step = -1 if turned else 1
    columns, rows = range(board.cols)[::step], range(board.rows)[::step]
    cells = [row[::step] for row in cells[::step]]
    around = [[brackets.get((x, y), "  ") for x in columns] for y in rows] if brackets else []
    if board.col_names or board.row_names:
        return _labelled(board.col_names[::step], board.row_names[::step], cells, around)
    if _has_gaps(board) and around:
        lines = _bracketed(cells, around)
    else:
        lines = _join(cells, gap=" " * _has_gaps(board))
    if board.first_number is None:
        return [line.rstrip() for line in lines] if around else lines
    numbers = [[cell_name(board, x, y) for x in columns] for y in rows]
    return [f"{line}     {key}" for line, key in zip(lines, _join(numbers, " "), strict=True)]


def mark_legend(board: Board, pieces: Iterable[Piece], marks: Iterable[Mark]) -> list[str]:
    """What the marks mean. A board with no room for brackets names the marked cells instead."""
    marks = on_board(board, marks)
    entries = [f"{sign} {label}" for sign, label in owner_signs(marks).values() if label]
    faded = [at for at, stack in stacks(board, pieces).items() if stack[-1].faded]
    if _has_gaps(board) and TAKEN in brackets_by_cell(marks, faded).values():
        entries.append(f"{TAKEN.strip()} dead")
    for kind, pair in BRACKETS.items():
        if found := [it for it in marks if it.kind == kind]:
            words = "last move" if kind == "last" else found[0].label or kind
            cells = " ".join(cell_name(board, it.pos.x, it.pos.y) for it in found)
            entries.append(f"{' '.join(pair)} {words}" if _has_gaps(board) else f"{words}: {cells}")
    return entries


def grid_legend(board: Board, pieces: Iterable[Piece], seating: Seating, main: bool) -> list[str]:
    """What the glyphs mean. On the `main` board, a seat's piece is called by its player's name."""
    entries = []
    pieces = list(pieces)
    glyphs: dict[int | None, set[str]] = {}
    for piece in pieces if main else ():
        glyphs.setdefault(piece.seat, set()).add(piece_text(replace(piece, count=None)))
    one_owner = len({it.seat for it in pieces} - {None}) == 1
    for piece in pieces:
        owner = seating.names.get(piece.seat, "") if piece.seat is not None else ""
        if main or not piece.label:
            words = owner or piece.label
        else:
            words = f"{piece.label} ({owner})" if owner and not one_owner else piece.label
        if owner and len(own := glyphs.get(piece.seat, ())) > MOST_LISTED_APART:
            gap = " " * any(len(it) > 1 for it in own)
            entries.append(f"{gap.join(sorted(own))} {owner}")
        elif words:
            entries.append(f"{piece_text(replace(piece, count=None))} {words}")
    for kind, tile in board.tiles.items():
        if tile.label and tile_text(tile).strip() and any(kind in row for row in board.terrain):
            entries.append(f"{tile_text(tile)} {tile.label}")
    return entries


def _has_gaps(board: Board) -> bool:
    return bool(board.col_names or board.row_names or not board.terrain)


def _labelled(
    col_names: Sequence[str],
    row_names: Sequence[str],
    cells: Sequence[Sequence[str]],
    around: Sequence[Sequence[str]],
) -> list[str]:
    cells = [*cells, col_names] if col_names else cells
    lines = [it.rstrip() for it in _bracketed(cells, around)] if around else _join(cells, " ")
    if not row_names:
        return lines
    ranks, gap = _join([[name] for name in (*row_names, "")], ""), " " if around else "  "
    return [rank + gap + line for rank, line in zip_longest(ranks[:-1], lines, fillvalue=ranks[-1])]


def _bracketed(cells: Sequence[Sequence[str]], around: Sequence[Sequence[str]]) -> list[str]:
    """As `_join`, with a column more on each side. Rows beyond `around` have no brackets."""
    padded, lines = _padded(cells), []
    for y, row in enumerate(cells):
        first, *gaps = bracket_gaps(around[y] if y < len(around) else ["  "] * len(row))
        lines.append(first + "".join(padded[it] + gap for it, gap in zip(row, gaps, strict=True)))
    return lines


def _ground(board: Board) -> list[list[str]]:
    if not board.terrain:
        cells = [["."] * board.cols for _ in range(board.rows)]
        for star in board.stars:
            if 0 <= star.x < board.cols and 0 <= star.y < board.rows:
                cells[star.y][star.x] = "+"
        return cells
    glyphs = {kind: tile_text(tile) for kind, tile in board.tiles.items()}
    return [
        [glyphs.get(row[x], row[x]) for x in range(board.cols)]
        for row in map(board.terrain.__getitem__, range(board.rows))
    ]


def _join(cells: Sequence[Sequence[str]], gap: str) -> list[str]:
    padded = _padded(cells)
    return [gap.join(map(padded.__getitem__, row)) for row in cells]


def _padded(cells: Sequence[Sequence[str]]) -> dict[str, str]:
    """Each cell's text, escaped and as wide as the widest."""
    texts = {cell: escape(cell) for cell in set().union(*cells)}
    width = max(map(cell_len, texts.values()), default=1)
    return {cell: " " * (width - cell_len(text)) + text for cell, text in texts.items()}
