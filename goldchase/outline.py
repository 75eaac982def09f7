"""Finds the rectangle in a map's rows, which editors and people pad, trim and indent.

A space is floor, but nobody sees one that is added or lost at the edge. So the visible characters
decide where the map ends, and a row that can be read in two ways is reported.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import median_low

from msgspec import Struct


class Outline(Struct, frozen=True):
    """A map's rows, without indentation and blank lines around them, and the map's width."""

    rows: Sequence[str]
    top: int
    """The line number of the first row."""
    width: int
    walled: bool
    """Whether the map has an outer wall on all four sides."""

    @classmethod
    def of(cls, lines: Sequence[str], top: int) -> "Outline":
        """The outline of some lines, the first of which has the number `top`."""
        lengths = [len(line) for line in lines if line.strip()] or [max(map(len, lines), default=0)]
        floor = " " * max(1, median_low(lengths))
        kept = [at for at, line in enumerate(lines) if line.strip() or line.startswith(floor)]
        if not kept:
            return cls((), top, 0, walled=False)
        rows, top = lines[kept[0] : kept[-1] + 1], top + kept[0]
        left = min((len(row) - len(row.lstrip(" ")) for row in rows if row.strip()), default=0)
        right = max(len(row.rstrip(" ")) for row in rows)
        if _is_walled(rows, left, right):
            return cls([row[left:] for row in rows], top, right - left, walled=True)
        width = _usual_length(rows) or max(right, median_low(map(len, rows)))
        return cls(rows, top, width, walled=False)

    def cells(self) -> str:
        """The rows in one string, each cut or filled with spaces to the map's width."""
        return "".join(row[: self.width].ljust(self.width) for row in self.rows)

    def faults(self) -> Iterator[tuple[int, str]]:
        """The line number of each row that does not fit the map, with the cause."""
        longest = max(self.width, _usual_length(self.rows))
        for number, row in enumerate(self.rows, self.top):
            shifted = len(row) > longest and row.startswith(" ") and row.strip()
            if shifted or len(row.rstrip(" ")) > self.width:
                yield number, f"{self._compare(row)}; take out what is too much, or fill the others"
            elif self.walled and not row.strip() and len(row) < self.width:
                yield number, "this line is blank; remove it, or write a row of floor with dots"

    def doubts(self) -> Iterator[tuple[int, str]]:
        """The same for each short row that does not look like an exit whose spaces were trimmed."""
        for at, row in enumerate(self.rows):
            if 0 < len(row) < self.width and (row[-1] == " " or not self._ends_in_an_exit(at)):
                yield self.top + at, f"{self._compare(row)}; the rest of it is taken for floor"

    def _ends_in_an_exit(self, at: int) -> bool:
        """Whether the floor that fills a short row is in a side wall, and touches other floor."""
        if not 0 < at < len(self.rows) - 1:
            return False
        above, row, below = self.rows[at - 1 : at + 2]
        wall = "*" * (self.width - len(row))
        return not all(other.startswith(wall, len(row)) for other in (above, below))

    def _compare(self, row: str) -> str:
        return f"this row is {len(row)} wide, but the map is {self.width} wide"


def _is_walled(rows: Sequence[str], left: int, right: int) -> bool:
    """Whether each side of the rectangle from column `left` up to `right` is mostly wall."""
    drawn = [row for row in rows if row.strip()]
    if right - left < 3 or len(drawn) < 3:
        return False
    across = [row[left:right].ljust(right - left) for row in (rows[0], rows[-1])]
    down = [[row[column : column + 1] for row in drawn] for column in (left, right - 1)]
    return all(2 * side.count("*") > len(side) for side in (*across, *down))


def _usual_length(rows: Sequence[str]) -> int:
    """The length of most rows, among them the first or the last; 0 if there is no such length."""
    [(length, count)] = Counter(map(len, rows)).most_common(1)
    return length if 2 * count > len(rows) and length in (len(rows[0]), len(rows[-1])) else 0
