"""Boards for the best known OpenSpiel games.

A board is parsed from the observation text that its viewer is sent anyway, so it reveals nothing
more.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from string import ascii_lowercase, digits
from typing import Literal, NamedTuple

from tictac.openspiel.chess_moves import ACTIONS_A_SQUARE
from tictac.rules.view import Action, Board, Piece, Pos

BLACK, WHITE, RED, YELLOW = "#18181b", "#f4f4f5", "#ef4444", "#facc15"
_RUNS = str.maketrans({it: "." * int(it) for it in digits})
_LABELS = str.maketrans("", "", f"{digits} ")
KEPT_ROWS, KEPT_ACTIONS, KEPT_GRIDS = 4096, 8192, 1024


class CellStyle(NamedTuple):
    """How a character of the observation is drawn. `player` is OpenSpiel's number."""

    glyph: str
    player: int | None
    color: str = ""
    shape: Literal["glyph", "disc"] = "disc"


@dataclass(frozen=True)
class CellLayout:
    """A position, as one string a row and one character a cell."""

    layout: "Layout"
    rows: Sequence[str]

    @cached_property
    def names(self) -> tuple[list[str], list[str]]:
        """The names of the columns, and the names of the rows."""
        return self.layout.naming(len(self.rows[0]), len(self.rows))

    def board(self) -> Board:
        return _board(self.layout, len(self.rows[0]), len(self.rows))

    def pieces(self, first: int, players: int) -> list[Piece]:
        """`first` is the OpenSpiel player in seat 0."""
        pieces: list[Piece] = []
        for y, row in enumerate(self.rows):
            pieces += _pieces_in_row(self.layout, row, y, first, players)
        return pieces

    def actions(
        self, player: int, moves: Mapping[int, str], labels: Mapping[int, str]
    ) -> list[Action]:
        """The legal moves, with their cells."""
        known = _known_actions(self.layout, len(self.rows[0]), len(self.rows), player)
        if len(known) > KEPT_ACTIONS:
            known.clear()
        try:
            return list(map(known.__getitem__, moves.items()))
        except KeyError:
            return [
                known.get(it) or self._action(player, it, labels[it[0]], known)
                for it in moves.items()
            ]

    def _action(
        self, player: int, key: tuple[int, str], label: str, known: dict[tuple[int, str], Action]
    ) -> Action:
        origin, to = self.cells(player, key[0], label)
        action = offer(key[1], label, to, origin)
        if key[1] == label and not self.layout.looks_at_position(label):
            known[key] = action
        return action

    def cells(self, player: int, action: int, label: str) -> tuple[Pos | None, Pos | None]:
        """The cells where an action starts and ends. Either is None if the action has none."""
        *_, origin, to = None, None, *self.layout.cells(self, player, action, label)
        return origin, to


def offer(move: str, label: str, to: Pos | None = None, origin: Pos | None = None) -> Action:
    shown = label.rpartition(" move=")[2]  # As in universal_poker's `player=0 move=Fold`.
    return Action(move, "" if shown == move else shown, to, origin)


@cache
def _known_actions(
    layout: "Layout", cols: int, rows: int, player: int
) -> dict[tuple[int, str], Action]:
    """The actions that have been offered on such a board, by their numbers and texts."""
    return {}


@cache
def _board(layout: "Layout", cols: int, rows: int) -> Board:
    col_names, row_names = layout.naming(cols, rows)
    return Board(cols, rows, layout.style, col_names=col_names, row_names=row_names)


@lru_cache(KEPT_ROWS)
def _pieces_in_row(layout: "Layout", row: str, y: int, first: int, players: int) -> list[Piece]:
    """The pieces of one row. They are cached by row, because a move changes few rows."""
    return [
        Piece(
            f"{mark}{x},{y}",
            Pos(x, y),
            style.glyph,
            None if style.player is None else (style.player - first) % players,
            style.color,
            shape=style.shape,
            faded=style.player is None,
        )
        for x, mark in enumerate(row)
        if (style := layout.cell_styles.get(mark))
    ]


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


def _named(grid: CellLayout, player: int, action: int, label: str) -> list[Pos]:
    cols, rows = grid.names
    found = re.findall(r"([a-z])(\d+)", label)
    return [Pos(cols.index(x), rows.index(y)) for x, y in found if x in cols and y in rows]


def _numbered(grid: CellLayout, player: int, action: int, label: str) -> list[Pos]:
    y, x = divmod(action, len(grid.rows[0]))
    return [Pos(x, y)]


def _dropped(grid: CellLayout, player: int, action: int, label: str) -> list[Pos]:
    return [Pos(action, sum(row[action] == "." for row in grid.rows) - 1)]


def _chess_move(grid: CellLayout, player: int, action: int, label: str) -> list[Pos]:
    """The cells where a chess move starts and ends.

    The action's number gives the starting square, with ranks counted from the mover's side.
    """
    size, white = len(grid.rows), player == 1
    if label.startswith("O-O"):
        home = size - 1 if white else 0
        king = grid.rows[home].index("K" if white else "k")
        return [Pos(king, home), Pos(2 if label.startswith("O-O-O") else 6, home)]
    x, rank = divmod(action // ACTIONS_A_SQUARE["chess"], 8)
    target = _named(grid, player, action, label)[-1:]
    return [Pos(x, size - 1 - rank if white else rank), *target] if target else []


@dataclass(frozen=True, eq=False)
class Layout:
    """How to read one game's observations and actions."""

    cell_styles: Mapping[str, CellStyle]
    empty: str = "."
    style: Literal["lines", "checkered", "plain"] = "lines"
    naming: Callable[[int, int], tuple[list[str], list[str]]] = _chessboard
    cells: Callable[[CellLayout, int, int, str], list[Pos]] = _named
    fen: bool = False

    def looks_at_position(self, label: str) -> bool:
        """Whether an action's cells depend on more than its number and its label."""
        return self.cells is _dropped or label.startswith("O-O")


@lru_cache(KEPT_GRIDS)
def read_grid(layout: Layout, observation: str) -> CellLayout | None:
    """Parse the grid in an observation. None if the operator's parameters make it no grid."""
    if layout.fen:
        lines = observation.partition(" ")[0].translate(_RUNS).split("/")
    elif "8" in layout.cell_styles:  # In checkers, "8" is a king, so strip only the row's label.
        lines = [line[1:] for line in observation.splitlines()]
    else:
        lines = observation.translate(_LABELS).splitlines()
    marks = "".join([*layout.cell_styles, layout.empty])
    rows = [line for line in lines if line and not line.strip(marks)]
    is_grid = len(rows) > 1 and len(set(map(len, rows))) == 1
    return CellLayout(layout, rows) if is_grid and len(rows[0]) < len(ascii_lowercase) else None


def _stones(black: str, white: str, player: int = 0) -> dict[str, CellStyle]:
    """The styles for two colours of stone. `player` is the OpenSpiel player who has black."""
    return {black: CellStyle("X", player, BLACK), white: CellStyle("O", 1 - player, WHITE)}


_CHESSMEN = {
    mark: CellStyle(glyph, player, color, "glyph")
    for marks, glyphs, player, color in (
        ("kqrbnp", "♚♛♜♝♞♟", 0, BLACK),
        ("KQRBNP", "♔♕♖♗♘♙", 1, WHITE),
    )
    for mark, glyph in zip(marks, glyphs, strict=True)
} | {"?": CellStyle("?", None, shape="glyph")}
_CHESS = Layout(_CHESSMEN, style="checkered", cells=_chess_move, fen=True)
_GO = Layout(_stones("X", "O"), "+", naming=_goban)
_MARKS = {"x": CellStyle("X", 0, shape="glyph"), "o": CellStyle("O", 1, shape="glyph")}
_IN_A_ROW = Layout(_MARKS, naming=_from_zero, cells=_numbered)
_DISCS = {"x": CellStyle("X", 0, RED), "o": CellStyle("O", 1, YELLOW)}
_KINGS = {"*": CellStyle("♚", 1, BLACK), "8": CellStyle("♔", 0, WHITE)}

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
