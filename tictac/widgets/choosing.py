"""From a key, a cell or a card to the legal moves that it may mean."""

from collections.abc import Sequence
from typing import TypeAlias

from textual.message import Message

from tictac.client import State
from tictac.rules.view import Action, Pos

Cell: TypeAlias = tuple[int, int]

ARROWS = frozenset({"left", "right", "up", "down"})


class MoveChosen(Message):
    """The player has picked a move, or several that only a list can tell apart."""

    def __init__(self, actions: Sequence[Action]) -> None:
        super().__init__()
        self.actions = actions


def cell(pos: Pos | None) -> Cell | None:
    return None if pos is None else (pos.x, pos.y)


def by_key(state: State, *names: str | None) -> Action | None:
    return next((it for it in state.actions if any(name in it.keys for name in names)), None)


def is_steered(state: State) -> bool:
    """Whether the arrow keys make moves, which leaves none for a cursor."""
    return any(ARROWS.intersection(action.keys) for action in state.actions)


def origins(state: State) -> set[Cell]:
    """The cells to choose a piece from. With a single piece to move there is nothing to choose."""
    found = {start for action in state.actions if (start := cell(action.origin)) is not None}
    return found if len(found) > 1 else set()


def targets(state: State, selected: Cell | None) -> dict[Cell, list[Action]]:
    """The moves that end on each cell: the selected piece's, or those that need no selection."""
    choosing = bool(origins(state))
    found: dict[Cell, list[Action]] = {}
    for action in state.actions:
        to = cell(action.to)
        if to is not None and (not choosing or cell(action.origin) == selected):
            found.setdefault(to, []).append(action)
    return found


def needs_cursor(state: State) -> bool:
    pointed = state.board is not None and any(action.to for action in state.actions)
    return pointed and not is_steered(state)


def needs_list(state: State) -> bool:
    """Whether some move has no cell to point at."""
    return any(action.to is None or state.board is None for action in state.actions)
