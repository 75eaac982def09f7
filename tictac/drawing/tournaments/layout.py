"""Lays a tournament's tables out, one line for each row."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from rich.cells import cell_len

from tictac.drawing.words import shorten

T = TypeVar("T")

OWN = ">"
"""The first character of the viewer's own rows."""
NARROWEST = 8
"""The fewest columns to which names are cut."""


@dataclass(frozen=True)
class DrawnTable:
    """A table as lines of text.

    `rows` are by a name or a pairing's number. `left_out` counts those that had no room.
    """

    title: str
    header: str = ""
    rows: Mapping[str, str] = field(default_factory=dict)
    left_out: int = 0
    legend: str = ""


def points_text(points: float) -> str:
    """Such as `0`, `½` or `2½`."""
    whole, half = divmod(round(2 * points), 2)
    return f"{whole or ''}½" if half else str(whole)


def first_and_own(items: Sequence[T], most: int, is_own: Callable[[T], bool]) -> list[T]:
    """The first `most` items, and the last of the viewer's own if it comes after them."""
    return [*items[:most], *[it for it in items[most:] if is_own(it)][-1:]]


def aligned(
    header: Sequence[str],
    rows: Mapping[str, Sequence[str]],
    own: Collection[str],
    to_left: Collection[int],
    width: int,
    gap: str = "  ",
) -> tuple[str, dict[str, str]]:
    """The header's line and each row's. Column 1 has the names, and is cut to fit `width`."""
    widths = [max(map(cell_len, column)) for column in zip(header, *rows.values(), strict=True)]
    excess = 2 + sum(widths) + len(gap) * (len(widths) - 1) - width
    widths[1] = min(widths[1], max(NARROWEST, widths[1] - excess))

    def line(mark: str, cells: Sequence[str]) -> str:
        parts = []
        for at, (cell, room) in enumerate(zip(cells, widths, strict=True)):
            text = shorten(cell, room) if at == 1 else cell
            space = " " * (room - cell_len(text))
            parts.append(text + space if at in to_left else space + text)
        return f"{mark} {gap.join(parts)}".rstrip()

    return line(" ", header), {
        key: line(OWN if key in own else " ", it) for key, it in rows.items()
    }
