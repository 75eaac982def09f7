"""A view's marks in plain characters, for telnet."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from tictac.drawing.canvas import Point
from tictac.drawing.seats import symbol
from tictac.rules.view import Board, Mark

BRACKETS = {"last": "()", "alert": "[]"}
"""What stands on both sides of a marked cell. The later kind wins where a cell has both."""
TAKEN = " *"
"""The same for a faded piece on an owned cell, such as a dead stone."""


def on_board(board: Board, marks: Iterable[Mark]) -> list[Mark]:
    return [it for it in marks if 0 <= it.pos.x < board.cols and 0 <= it.pos.y < board.rows]


def owner_signs(marks: Sequence[Mark]) -> dict[str, tuple[str, str]]:
    """For each colour of `owned` marks, the character of its empty cells, and its usual label.

    The character is the initial of the first word that tells the label from the others.
    """
    labels: dict[str, list[str]] = {}
    for mark in marks:
        if mark.kind == "owned":
            labels.setdefault(mark.color, []).append(mark.label)
    usual = {color: max(dict.fromkeys(it), key=it.count) for color, it in sorted(labels.items())}
    signs: dict[str, tuple[str, str]] = {}
    for color, label in usual.items():
        shared = {word for it, text in usual.items() if it != color for word in text.split()}
        initials = [word[0].lower() for word in label.split() if word not in shared]
        used = [sign for sign, _ in signs.values()]
        free = [it for it in initials if it.isascii() and it.isalpha() and it not in used]
        signs[color] = (free[0] if free else symbol(len(signs)), label)
    return signs


def brackets_by_cell(marks: Sequence[Mark], faded: Iterable[Point]) -> dict[Point, str]:
    owned = {(it.pos.x, it.pos.y) for it in marks if it.kind == "owned"}
    found = dict.fromkeys(owned.intersection(faded), TAKEN)
    for kind, pair in BRACKETS.items():
        found |= {(it.pos.x, it.pos.y): pair for it in marks if it.kind == kind}
    return found


def bracket_gaps(row: Sequence[str]) -> list[str]:
    """What stands before, between and after the cells of a row, given each cell's brackets.

    Neighbours with the same brackets share one pair.
    """
    gaps = []
    for left, right in pairwise(["  ", *row, "  "]):
        if left == right != TAKEN:
            gaps.append(" ")
        else:
            gaps.append(right[0].strip() or left[1])
    return gaps
