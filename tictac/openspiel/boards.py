"""Boards for the best known games, read from the observation that a player is sent anyway."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_lowercase
from typing import Literal, NamedTuple

from tictac.rules.view import Board, Piece, Pos

BLACK, WHITE, RED, YELLOW = "#18181b", "#f4f4f5", "#ef4444", "#facc15"
CHESS_ACTIONS_A_SQUARE = 73


class Look(NamedTuple):
    """How a character of the observation is drawn. `player` is OpenSpiel's number."""

    glyph: str
    player: int | None
    color: str = ""
    shape: Literal["glyph", "disc"] = "disc"


@dataclass(frozen=True)
class Grid:
    """A position, as one string a row and one character a cell."""

    layout: "Layout"
    rows: Sequence[str]

    @cached_property
    def names(self) -> tuple[list[str], list[str]]:
        """Those of the columns, and of the rows."""
        return self.layout.naming(len(self.rows[0]), len(self.rows))

    def board(self) -> Board:
        cols, rows = self.names
        style = self.layout.style
        return Board(len(self.rows[0]), len(self.rows), style, col_names=cols, row_names=rows)

    def pieces(self, seat_of: Callable[[int], int]) -> list[Piece]:
        return [
            Piece(
                f"{mark}{x},{y}",
                Pos(x, y),
                look.glyph,
                None if look.player is None else seat_of(look.player),
                look.color,
                shape=look.shape,
                faded=look.player is None,
            )
            for y, row in enumerate(self.rows)
            for x, mark in enumerate(row)
            if (look := self.layout.looks.get(mark))
        ]

    def cells(self, player: int, action: int, label: str) -> tuple[Pos | None, Pos | None]:
        """Where an action starts and ends, as far as it does."""
        *_, origin, to = None, None, *self.layout.cells(self, player, action, label)
        return origin, to


def _chessboard(cols: int, rows: int) -> tuple[list[str], list[str]]:
    return list(ascii_lowercase[:cols]), [str(rows - y) for y in range(rows)]


def _from_the_top(cols: int, rows: int) -> tuple[list[str], list[str]]:
    return list(ascii_lowercase[:cols]), [str(y + 1) for y in range(rows)]


def _goban(cols: int, rows: int) -> tuple[list[str], list[str]]:
    return list(ascii_lowercase.replace("i", "")[:cols]), _chessboard(cols, rows)[1]


def _from_zero(cols: int, rows: int) -> tuple[list[str], list[str]]:
    return [str(x) for x in range(cols)], [str(y) for y in range(rows)]


def _columns(cols: int, rows: int) -> tuple[list[str], list[str]]:
    return _from_zero(cols, rows)[0], []


def _named(grid: Grid, player: int, action: int, label: str) -> list[Pos]:
    cols, rows = grid.names
    found = re.findall(r"([a-z])(\d+)", label)
    return [Pos(cols.index(x), rows.index(y)) for x, y in found if x in cols and y in rows]


def _numbered(grid: Grid, player: int, action: int, label: str) -> list[Pos]:
    y, x = divmod(action, len(grid.rows[0]))
    return [Pos(x, y)]


def _dropped(grid: Grid, player: int, action: int, label: str) -> list[Pos]:
    return [Pos(action, sum(row[action] == "." for row in grid.rows) - 1)]


def _chess_move(grid: Grid, player: int, action: int, label: str) -> list[Pos]:
    """An action's number gives the square that it leaves, counted from the mover's side."""
    size, white = len(grid.rows), player == 1
    if label.startswith("O-O"):
        home = size - 1 if white else 0
        king = grid.rows[home].index("K" if white else "k")
        return [Pos(king, home), Pos(2 if label.startswith("O-O-O") else 6, home)]
    x, rank = divmod(action // CHESS_ACTIONS_A_SQUARE, 8)
    target = _named(grid, player, action, label)[-1:]
    return [Pos(x, size - 1 - rank if white else rank), *target] if target else []


@dataclass(frozen=True)
class Layout:
    """How to read one game's observations and actions."""

    looks: Mapping[str, Look]
    empty: str = "."
    style: Literal["lines", "checkered", "plain"] = "lines"
    naming: Callable[[int, int], tuple[list[str], list[str]]] = _chessboard
    cells: Callable[[Grid, int, int, str], list[Pos]] = _named
    fen: bool = False

    def read(self, observation: str) -> Grid | None:
        """The grid in an observation, unless the operator's parameters have made it no grid."""
        if self.fen:
            placing = observation.partition(" ")[0]
            lines = re.sub(r"\d", lambda run: "." * int(run[0]), placing).split("/")
        else:
            lines = [self._unlabelled(line) for line in observation.splitlines()]
        rows = [line for line in lines if line and set(line) <= {*self.looks, *self.empty}]
        is_grid = len(rows) > 1 and len(set(map(len, rows))) == 1
        return Grid(self, rows) if is_grid and len(rows[0]) < len(ascii_lowercase) else None

    def _unlabelled(self, line: str) -> str:
        if "8" in self.looks:  # A king in checkers, whose rows have a label of one character.
            return line[1:]
        return re.sub(r"[\d ]", "", line)


def _stones(black: str, white: str, blacks_player: int = 0) -> dict[str, Look]:
    return {black: Look("X", blacks_player, BLACK), white: Look("O", 1 - blacks_player, WHITE)}


_CHESSMEN = {
    mark: Look(glyph, player, color, "glyph")
    for marks, glyphs, player, color in (
        ("kqrbnp", "♚♛♜♝♞♟", 0, BLACK),
        ("KQRBNP", "♔♕♖♗♘♙", 1, WHITE),
    )
    for mark, glyph in zip(marks, glyphs, strict=True)
} | {"?": Look("?", None, shape="glyph")}
_CHESS = Layout(_CHESSMEN, style="checkered", cells=_chess_move, fen=True)
_GO = Layout(_stones("X", "O"), "+", naming=_goban)
_MARKS = {"x": Look("X", 0, shape="glyph"), "o": Look("O", 1, shape="glyph")}
_IN_A_ROW = Layout(_MARKS, naming=_from_zero, cells=_numbered)
_DISCS = {"x": Look("X", 0, RED), "o": Look("O", 1, YELLOW)}
_KINGS = {"*": Look("♚", 1, BLACK), "8": Look("♔", 0, WHITE)}

LAYOUTS = {
    "breakthrough": Layout(_stones("b", "w"), style="checkered"),
    "checkers": Layout(_stones("+", "o", 1) | _KINGS, style="checkered"),
    "chess": _CHESS,
    "clobber": Layout(_stones("x", "o", 1), style="checkered"),
    "connect_four": Layout(_DISCS, naming=_columns, cells=_dropped),
    "dark_chess": _CHESS,
    "go": _GO,
    "gomoku": Layout(_stones("b", "w"), naming=_from_zero, cells=_numbered),
    "lines_of_action": Layout(_stones("x", "o"), style="checkered"),
    "mnk": _IN_A_ROW,
    "othello": Layout(_stones("x", "o"), "-", naming=_from_the_top),
    "tic_tac_toe": _IN_A_ROW,
}
