"""Finds the cells that a move has changed, for games that don't mark their last move."""

from tictac.client import State
from tictac.drawing.grids import stacks
from tictac.widgets.choosing import Cell, moves_by_arrows

MOST_CELLS = 1024
"""A larger board is a landscape, on which changes are not marked."""


def changed_cells(before: State, after: State) -> set[Cell]:
    """Empty where marks would tell nothing: at the start, or if most of the board has changed."""
    old, new = before.board, after.board
    if not (old and new and (old.cols, old.rows) == (new.cols, new.rows)):
        return set()
    if before.phase == "waiting" or new.cols * new.rows > MOST_CELLS or moves_by_arrows(after):
        return set()
    was, now = _contents(before), _contents(after)
    changed = {cell for cell in was.keys() | now.keys() if was.get(cell) != now.get(cell)}
    for y, rows in enumerate(zip(old.terrain, new.terrain, strict=False)):
        changed.update((x, y) for x, (a, b) in enumerate(zip(*rows, strict=False)) if a != b)
    return changed if 2 * len(changed) <= new.cols * new.rows else set()


def _contents(state: State) -> dict[Cell, list[object]]:
    found = stacks(state.board, state.pieces.values()) if state.board else {}
    return {
        cell: [(it.glyph, it.seat, it.color, it.count, it.picture) for it in stack]
        for cell, stack in found.items()
    }
