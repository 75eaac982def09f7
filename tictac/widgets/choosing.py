"""Finds the legal moves that a key press or a chosen cell may mean."""

from collections.abc import Sequence
from typing import TypeAlias

from textual.message import Message

from tictac.client import State
from tictac.rules.view import Action, Pos
from tictac.widgets import chessmen

Cell: TypeAlias = tuple[int, int]

ARROWS = frozenset({"left", "right", "up", "down"})


class MoveChosen(Message):
    """The player has picked a move. If the pick fits several, a list must settle which is meant."""

    def __init__(self, actions: Sequence[Action]) -> None:
        super().__init__()
        self.actions = actions


def cell(pos: Pos | None) -> Cell | None:
    return None if pos is None else (pos.x, pos.y)


def by_key(state: State, *names: str | None) -> Action | None:
    return next((it for it in state.actions if any(name in it.keys for name in names)), None)


def moves_by_arrows(state: State) -> bool:
    """Whether the arrow keys play moves, in which case they can't move a cursor."""
    return any(ARROWS.intersection(action.keys) for action in state.actions)


def is_chess(state: State) -> bool:
    checkered = state.board is not None and state.board.style == "checkered"
    return checkered and any(map(chessmen.kind_of, state.pieces.values()))


def how_to_move(state: State) -> str:
    if state.board and state.board.intersections:
        return "To move, click on a point, or use the arrows and Enter."
    if is_chess(state):
        return "To move, drag or click, or use the arrows and Enter."
    return "To move, click on green, or use the arrows and Enter."


def origins(state: State) -> set[Cell]:
    """The cells from which a piece can be chosen. Empty if at most one piece can move."""
    found = {start for action in state.actions if (start := cell(action.origin)) is not None}
    return found if len(found) > 1 else set()


def targets(state: State, selected: Cell | None) -> dict[Cell, list[Action]]:
    """The legal moves by the cell that they end on.

    If a piece must be chosen first, these are the moves that start at `selected`, or with nothing
    selected, the moves that have no origin.
    """
    choosing = bool(origins(state))
    found: dict[Cell, list[Action]] = {}
    for action in state.actions:
        to = cell(action.to)
        if to is not None and (not choosing or cell(action.origin) == selected):
            found.setdefault(to, []).append(action)
    return found


def needs_cursor(state: State) -> bool:
    has_board = state.board is not None or bool(state.boards)
    pointed = has_board and any(action.to or action.place for action in state.actions)
    return pointed and not moves_by_arrows(state)


def needs_list(state: State) -> bool:
    """Whether some legal move has no cell to click, and so must be offered in a list."""
    return any(action.to is None or state.board is None for action in state.actions)
