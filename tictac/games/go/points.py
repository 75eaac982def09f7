"""Points of the board, and sets of them.

A point is a number that does not depend on the board's size: A1 is 0, B1 is 1, and A2 is `STRIDE`.
A set of points is an int, with one bit for each. One column stays unused, so that a shift to the
side never carries a point into the next row.
"""

from collections.abc import Iterator
from functools import cache
from typing import TypeAlias

Point: TypeAlias = int
Points: TypeAlias = int

SMALLEST, LARGEST = 9, 19
STRIDE = LARGEST + 1
COLUMNS = "ABCDEFGHJKLMNOPQRST"


def point_at(column: int, row: int) -> Point:
    """Columns count from 0 at the left, and rows from 0 at the bottom."""
    return row * STRIDE + column


NAMES = {
    point_at(column, row): f"{letter}{row + 1}"
    for row in range(LARGEST)
    for column, letter in enumerate(COLUMNS)
}
BY_NAME = {name: point for point, name in NAMES.items()}


@cache
def whole_board(size: int) -> Points:
    return sum(((1 << size) - 1) << point_at(0, row) for row in range(size))


def each(points: Points) -> Iterator[Point]:
    """The points of a set, lowest first."""
    digits = bin(points)[:1:-1]
    point = digits.find("1")
    while point >= 0:
        yield point
        point = digits.find("1", point + 1)


def first(points: Points) -> Point:
    return (points & -points).bit_length() - 1


def beside(points: Points) -> Points:
    """The neighbours of these points. Some may lie off the board."""
    return points << 1 | points >> 1 | points << STRIDE | points >> STRIDE


def diagonal(points: Points) -> Points:
    """The diagonal neighbours of these points. Some may lie off the board."""
    sideways = points << 1 | points >> 1
    return sideways << STRIDE | sideways >> STRIDE


def connected(start: Points, within: Points) -> Points:
    """The points of `within` that can be reached from those of `start` without leaving it."""
    reached = start & within
    while (more := (reached | beside(reached)) & within) != reached:
        reached = more
    return reached


def parts(points: Points) -> Iterator[Points]:
    """The connected parts of a set: the groups among stones, or the regions among empty points."""
    while points:
        part = connected(points & -points, points)
        yield part
        points ^= part
