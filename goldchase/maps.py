"""Maps: reads them from files and layouts, and explains what is wrong with a bad one."""

import itertools
import json
import logging
import os
import re
import unicodedata
from array import array
from collections.abc import Iterator, Sequence
from functools import cached_property
from importlib.resources import files

from msgspec import Struct

from goldchase.outline import Outline

log = logging.getLogger(__name__)

WALL, FLOOR = "*", "."
MAX_PLAYERS = 5
MAX_CELLS = 32_767
"""The gateway's frames hold a cell's offset in a signed 16-bit number."""
MAX_FILE = 1 << 20
MAX_WARNINGS = 5
MAX_LAYOUT_GOLD = 250
"""Limits the size of updates, which list every gold, since any client may send a layout."""

STEPS = {"h": (-1, 0), "j": (0, 1), "k": (0, -1), "l": (1, 0)}

_split_lines = re.compile(r"\r{0,2}\n|\r").split
_is_count = re.compile(r"[0-9]{1,9}").fullmatch
_find_bad_character = re.compile(r"[^*. ]").search
_is_layout = re.compile(r"[0-9]{1,5}(/([0-9]{0,5}[*.])+)+").fullmatch
_runs = re.compile(r"([0-9]*)([*.])").findall


class MapError(ValueError):
    """A map can't be used. The message names the line and the cause."""


class GoldMap(Struct, frozen=True, dict=True):
    """A rectangle of `*` (wall) and `.` (floor), row after row. A cell is named by its offset."""

    gold: int
    cols: int
    cells: str

    @property
    def rows(self) -> int:
        return len(self.cells) // self.cols

    @cached_property
    def lines(self) -> tuple[str, ...]:
        """The cells, one string a row."""
        return tuple(self.cells[at : at + self.cols] for at in range(0, len(self.cells), self.cols))

    @cached_property
    def region(self) -> Sequence[int]:
        """The cells in play, ascending: the largest connected area of floor that has an exit."""
        seen: set[int] = set()
        largest: list[int] = []
        for cell, kind in enumerate(self.cells):
            if kind == FLOOR and cell not in seen and self.way_out(cell):
                largest = max(largest, self._flood(cell, seen), key=len)
        return array("H", sorted(largest))

    @cached_property
    def exits(self) -> frozenset[int]:
        """The region's cells on the border."""
        return frozenset(cell for cell in self.region if self.way_out(cell))

    def beside(self, cell: int, step: str) -> int | None:
        """The cell, wall or floor, that a step leads to; None if the step leaves the map."""
        y, x = divmod(cell, self.cols)
        x, y = x + STEPS[step][0], y + STEPS[step][1]
        return y * self.cols + x if 0 <= x < self.cols and 0 <= y < self.rows else None

    def neighbours(self, cell: int) -> Iterator[tuple[str, int]]:
        """Each step that leads to floor, with the cell that it leads to."""
        for step in STEPS:
            if (to := self.beside(cell, step)) is not None and self.cells[to] == FLOOR:
                yield step, to

    def way_out(self, cell: int) -> str | None:
        """The step that leaves the map from a cell; None unless the cell is on the border."""
        return next((step for step in STEPS if self.beside(cell, step) is None), None)

    def describe(self) -> str:
        """The text for `goldchase --check`: a picture of the map, and its counts."""
        picture = ["*" if kind == WALL else "~" for kind in self.cells]
        for cell in self.region:
            picture[cell] = "E" if cell in self.exits else " "
        lines = ["".join(picture[at : at + self.cols]) for at in range(0, len(picture), self.cols)]
        lines.append(
            f"{_count(self.rows, 'row')}, {_count(self.cols, 'column')},"
            f" {_count(self.gold, 'gold')}, {_count(len(self.region), 'floor cell')},"
            f" {_count(len(self.exits), 'exit')} (E)."
        )
        if unused := picture.count("~"):
            lines.append(f"Cut off from the rest, and not used: {_count(unused, 'cell')} (~).")
        return "\n".join(lines)

    def layout(self) -> str:
        """The map as one word, for `NEW 1 goldchase layout=...`."""
        return "/".join([str(self.gold), *map(_shorten, self.lines)])

    def _flood(self, start: int, seen: set[int]) -> list[int]:
        reached = [start]
        seen.add(start)
        for cell in reached:
            for _, to in self.neighbours(cell):
                if to not in seen:
                    seen.add(to)
                    reached.append(to)
        return reached


def load(path: str | os.PathLike[str]) -> GoldMap:
    """The map in a file. Whatever is wrong with it, a missing file too, raises `MapError`."""
    try:
        with open(path, "rb") as file:
            return parse(file.read(MAX_FILE + 1), str(path))
    except OSError as error:
        raise MapError(f"Can't read the map {path}: {error.strerror}.") from None
    except MapError as error:
        raise MapError(f"{path}, {error}") from None


def parse(data: bytes, name: str = "The map") -> GoldMap:
    """The map in a file's bytes. Warnings about doubtful rows start with `name`."""
    # Map files may be UTF-8, UTF-16 or UTF-32. Like JSON, they start with an ASCII character.
    text = data.decode(json.detect_encoding(data), errors="replace")
    lines = _split_lines(text.removesuffix("\x1a"))  # Ctrl-Z ends a file for some Windows tools.
    first = next((index for index, line in enumerate(lines) if line.strip()), 0)
    count = lines[first].strip()
    if not _is_count(count):
        found = f"is {count[:20]!r}" if count else "is empty"
        raise _error(first + 1, f"a map starts with the number of golds, but this line {found}")
    if len(data) > MAX_FILE:
        raise _error(len(lines), f"the file is far too long; a map has at most {MAX_CELLS:,} cells")
    outline = Outline.of(lines[first + 1 :], first + 2)
    for number in range(outline.top, outline.top + len(outline.rows)):
        _check_characters(lines[number - 1], number)
    made = _build(int(count), outline, first + 1)
    for number, doubt in itertools.islice(outline.doubts(), MAX_WARNINGS):
        log.warning("%s, line %d: %s.", name, number, doubt)
    return made


def from_layout(layout: str) -> GoldMap:
    """The map that `GoldMap.layout` wrote, checked like a file whose lines end at each `/`."""
    if not _is_layout(layout):
        raise MapError("a layout is the number of golds and the rows, as in 1/2*.2*/*3.*/*3.*/5*.")
    count, *rows = layout.split("/")
    if int(count) > MAX_LAYOUT_GOLD:
        raise _error(1, f"a layout has at most {MAX_LAYOUT_GOLD} golds")
    runs = [[(int(times or 1), kind) for times, kind in _runs(row)] for row in rows]
    _check_size([sum(times for times, _ in row) for row in runs], 2)
    lines = ["".join(times * kind for times, kind in row) for row in runs]
    return _build(int(count), Outline.of(lines, 2), 1)


def from_field(text: str) -> GoldMap:
    """The map in a view's `map` field: rows joined by `/`. The field has no count of golds."""
    return GoldMap(0, len(text.partition("/")[0]), text.replace("/", ""))


def shipped() -> dict[str, GoldMap]:
    """The maps that come with the game, by name."""
    found = sorted(files("goldchase").joinpath("data").iterdir(), key=lambda file: file.name)
    return {file.name[:-4]: parse(file.read_bytes()) for file in found if file.name[-4:] == ".txt"}


def _build(gold: int, outline: Outline, count_line: int) -> GoldMap:
    """Check the rows and make the map. `count_line` is the line number of the count of golds."""
    top, bottom = outline.top, outline.top + len(outline.rows) - 1
    if gold < 1:
        raise _error(count_line, "a map needs at least one gold, the real one")
    if not outline.width:
        raise _error(top, "the rows are missing; draw them with * for wall and spaces for floor")
    if fault := next(outline.faults(), None):
        raise _error(*fault)
    _check_size([outline.width] * len(outline.rows), top)
    made = GoldMap(gold, outline.width, outline.cells().replace(" ", FLOOR))
    if not made.region:
        raise MapError(
            f"line {top} to line {bottom}: there is no exit; leave a gap in the outer wall."
        )
    if len(made.region) < gold + MAX_PLAYERS:
        raise _error(
            count_line,
            f"too little floor: {_count(gold, 'gold')} and {MAX_PLAYERS} players need"
            f" {gold + MAX_PLAYERS} connected cells with an exit, and there are {len(made.region)}",
        )
    return made


def _check_characters(row: str, number: int) -> None:
    if (found := _find_bad_character(row)) is None:
        return
    if found[0] == "\t":
        what = "a tab, whose width is anybody's guess"
    elif found[0] == "\ufffd":
        what = "a strange character that is neither UTF-8 nor UTF-16"
    else:
        name = unicodedata.name(found[0], "").lower() or "unprintable"
        what = f"the strange character {found[0]!r} ({name})"
    raise _error(number, f"column {found.start() + 1} holds {what}; use only * and spaces")


def _check_size(widths: Sequence[int], top: int) -> None:
    for rows, cols in enumerate(itertools.accumulate(widths, max), 1):
        if rows * cols > MAX_CELLS:
            size = f"{len(widths):,} x {max(widths):,}"
            raise _error(top + rows - 1, f"the map, {size}, grows past {MAX_CELLS:,} cells here")


def _shorten(row: str) -> str:
    return re.sub(r"(.)\1{2,}", lambda run: f"{len(run[0])}{run[1]}", row)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _error(line: int, cause: str) -> MapError:
    return MapError(f"line {line}: {cause}.")
