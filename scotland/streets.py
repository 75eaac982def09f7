"""The city as a map: a crossing for each square, and the streets between the crossings."""

from collections.abc import Iterator
from functools import cache

from scotland.city import PLACES, QUEEN_MOVES, ROOK_MOVES, SQUARES
from tictac import Link, Place

BACKGROUND = "#e9e2cf"
# A district changes no rule. It helps players to say where they mean.
_DISTRICTS = (
    "pppooomm",
    "pppoommm",
    "ppoooomm",
    "rrooooor",
    "orrroorr",
    "ooorrrro",
    "mmoooopp",
    "mmmooppp",
)
_COLORS = {"p": "#bfdfae", "o": "#fffdf8", "m": "#f6cfa3", "r": "#b3d7f0"}

CROSSINGS = tuple(
    Place(str(square), at.x, at.y, color=_COLORS[_DISTRICTS[at.y][at.x]])
    for square, at in enumerate(PLACES)
)


def _links_among(squares: frozenset[int], diagonal: bool) -> Iterator[tuple[int, int]]:
    """The pairs of these squares that are neighbours, either on a diagonal or in a line."""
    for a in sorted(squares):
        for b in QUEEN_MOVES[a]:
            across, down = abs(PLACES[a].x - PLACES[b].x), abs(PLACES[a].y - PLACES[b].y)
            if a < b and b in squares and max(across, down) == 1 and diagonal == (across == down):
                yield a, b


_STREETS = {
    (a, b): Link(str(a), str(b)) for a, b in _links_among(frozenset(SQUARES), diagonal=False)
}
STREETS = tuple(_STREETS.values())


@cache
def streets_from(square: int, diagonals: bool, color: str) -> tuple[Link, ...]:
    """Every street, with the ways that lead from a square in a colour."""
    in_line = frozenset(ROOK_MOVES[square])
    ways = list(_links_among(in_line, diagonal=False))
    if diagonals:
        ways += _links_among(frozenset(QUEEN_MOVES[square]) - in_line | {square}, diagonal=True)
    return tuple((_STREETS | {(a, b): Link(str(a), str(b), color=color) for a, b in ways}).values())
