"""Finds where a map's places go in a picture of a given size."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise

from tictac.drawing.canvas import Point
from tictac.rules.maps import Place

_HALF_WIDTH = math.sqrt(3) / 2


@dataclass(frozen=True)
class HexScale:
    """The size of a hexagon in characters.

    `half` is half its width. `slope` is the rows from its top corner to the two beside it; with
    none, hexagons look like bricks. `pitch` is the rows from one row of hexagons to the next.
    """

    half: int
    slope: int
    pitch: int

    @property
    def outlined(self) -> bool:
        return self.pitch > 1

    def point(self, x: float, y: float) -> Point:
        """Where a position goes, with `y` measured from the top corner of the top hexagon."""
        row, within = divmod(round(2 * y, 1), 3)
        side = self.pitch - self.slope
        down = within * self.slope if within <= 1 else self.slope + (within - 1) * side / 2
        return round(x / _HALF_WIDTH * self.half), int(row * self.pitch + down)

    def corners(self, centre: Point) -> list[Point]:
        """A hexagon's corners, clockwise from the top."""
        x, top = centre[0], centre[1] - (self.slope + self.pitch) // 2
        left, right, upper, lower = x - self.half, x + self.half, top + self.slope, top + self.pitch
        bottom = lower + self.slope
        return [(x, top), (right, upper), (right, lower), (x, bottom), (left, lower), (left, upper)]


HEX_SCALES = (
    HexScale(8, 2, 6),
    HexScale(6, 2, 5),
    HexScale(6, 2, 4),
    HexScale(4, 2, 4),
    HexScale(6, 0, 3),
    HexScale(5, 0, 3),
    HexScale(4, 0, 3),
    HexScale(4, 0, 2),
    HexScale(3, 0, 2),
    HexScale(2, 0, 1),
)
"""From the largest to the smallest."""


def hex_points(places: Sequence[Place], scale: HexScale) -> dict[str, Point]:
    first = min((it for it in places if it.shape == "hex"), key=lambda it: it.y)
    return {it.id: scale.point(it.x - first.x, it.y - first.y + 1) for it in places}


def spread_points(places: Sequence[Place], box: int, width: int, height: int) -> dict[str, Point]:
    """Places that are `box` wide, spread over a room, but no further apart than is useful."""
    apart = (max(abs(a.x - b.x), abs(a.y - b.y)) for a, b in combinations(places, 2))
    nearest = max(min(apart, default=1), 1e-9)
    xs = _spread([it.x for it in places], width - box, (box + 8) / nearest)
    ys = _spread([it.y for it in places], height - 1, 4 / nearest)
    return {it.id: point for it, point in zip(places, zip(xs, ys, strict=True), strict=True)}


def line_points(start: Point, end: Point) -> Iterator[Point]:
    """The points of a straight line, without its ends."""
    (x, y), (right, down) = sorted((start, end))
    across, down = right - x, down - y
    steps = max(across, abs(down))
    for step in range(1, steps):
        yield x + round(across * step / steps), y + round(down * step / steps)


def _spread(values: Sequence[float], room: int, most: float) -> list[int]:
    distinct = sorted(set(values))
    low, span = distinct[0], distinct[-1] - distinct[0]
    if span < 1e-9:
        return [0] * len(values)
    scale = min(max(room, 1) / span, most)
    # Places on a lattice get a whole number of characters a step, so that they stay evenly spaced.
    step = min(b - a for a, b in pairwise(distinct))
    if scale * step >= 2 and all(abs(math.remainder(it - low, step)) < 1e-6 for it in distinct):
        scale = math.floor(scale * step + 1e-6) / step
    return [round((it - low) * scale) for it in values]
