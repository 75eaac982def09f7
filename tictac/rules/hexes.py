"""The geometry of a board of hexagons: its cells, corners and edges, and what touches what."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from string import ascii_uppercase

from tictac.rules.maps import Link, Map, Marker, Place

# A point is counted in half widths across and in half sides down, which makes all of them whole.
_CORNERS = ((0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1))


class Hexes:
    """A board whose rows have the given lengths, such as 3, 4, 5, 4, 3.

    Rows are centred, unless `indents` gives the half cells before each. A cell's id is its row's
    letter and its number, such as `B2`. Corners are numbered in reading order, from `1`. An edge is
    named for its corners, such as `4-8`.
    """

    def __init__(self, rows: Sequence[int], indents: Sequence[int] = ()) -> None:
        indents = indents or [max(rows) - length for length in rows]
        if any((one - other) % 2 == 0 for one, other in pairwise(indents)):
            raise ValueError("Each row of hexes must lie half a cell to the side of the one above.")
        centres = {
            f"{ascii_uppercase[y]}{x + 1}": (indent + 2 * x + 1, 3 * y + 2)
            for y, (length, indent) in enumerate(zip(rows, indents, strict=True))
            for x in range(length)
        }
        rings = {it: [(x + dx, y + dy) for dx, dy in _CORNERS] for it, (x, y) in centres.items()}
        points = sorted({it for ring in rings.values() for it in ring}, key=lambda it: it[::-1])
        numbers = {point: number for number, point in enumerate(points, 1)}
        self._points = centres | {str(number): point for point, number in numbers.items()}
        self._corners: dict[str, list[str]] = defaultdict(list)
        self._edges: dict[str, list[str]] = defaultdict(list)
        self._cells: dict[str, list[str]] = defaultdict(list)
        for cell, ring in rings.items():
            around = [numbers[point] for point in ring]
            for one, other in zip(around, [*around[1:], around[0]], strict=True):
                self._add_side(cell, one, other)
        self.cells, self.corners = tuple(centres), tuple(map(str, numbers.values()))
        self.edges = tuple(dict.fromkeys(it for at in self.corners for it in self._edges[at]))

    def cells_at(self, place: str) -> tuple[str, ...]:
        """The cells that touch a corner or an edge, or that lie beside a cell."""
        return tuple(self._cells.get(place, ()))

    def corners_at(self, place: str) -> tuple[str, ...]:
        """The corners of a cell, the two ends of an edge, or the corners one edge from a corner."""
        return tuple(self._corners.get(place, ()))

    def edges_at(self, place: str) -> tuple[str, ...]:
        """The edges of a cell, or those that meet at a corner."""
        return tuple(self._edges.get(place, ()))

    def cell(self, cell: str, label: str = "", color: str = "", badge: str = "") -> Place:
        """A cell as a place, for `map`."""
        return Place(cell, *self._position(cell), label, color, "hex", badge)

    def map(
        self,
        name: str,
        cells: Iterable[Place] = (),
        markers: Iterable[Marker] = (),
        edges: Mapping[str, int] | None = None,
        color: str = "",
    ) -> Map:
        """The board as a Map. `cells` are those that are not plain.

        `edges` has the seat that holds each edge. Leave it out for a game that has no use for edges
        and corners, which are then not drawn.
        """
        given = {cell.id: cell for cell in cells}
        places = [given.get(cell) or self.cell(cell) for cell in self.cells]
        if edges is None:
            return Map(name, places, markers=list(markers), color=color)
        places += [Place(it, *self._position(it), shape="dot") for it in self.corners]
        links = [Link(*self._ends(it), it, edges.get(it)) for it in self.edges]
        return Map(name, places, links, list(markers), color)

    def _add_side(self, cell: str, one: int, other: int) -> None:
        a, b = map(str, sorted((one, other)))
        edge = f"{a}-{b}"
        for neighbour in self._cells[edge]:
            self._cells[cell].append(neighbour)
            self._cells[neighbour].append(cell)
        if not self._cells[edge]:
            self._corners[edge] = [a, b]
            for end, far in ((a, b), (b, a)):
                self._edges[end].append(edge)
                self._corners[end].append(far)
        self._cells[edge].append(cell)
        self._cells[str(one)].append(cell)
        self._corners[cell].append(str(one))
        self._edges[cell].append(edge)

    def _ends(self, edge: str) -> tuple[str, str]:
        return self._corners[edge][0], self._corners[edge][1]

    def _position(self, place: str) -> tuple[float, float]:
        x, y = self._points[place]
        return round(x * math.sqrt(3) / 2, 2), y / 2
