"""A picture in characters, each with its colours and the ids of the things that it shows."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from rich.cells import cell_len, split_graphemes

from tictac.protocol.text import escape

Point: TypeAlias = tuple[int, int]
"""A column and a row."""


class Ink(NamedTuple):
    """How a character is printed. Telnet ignores it."""

    color: str = ""
    ground: str = ""
    bold: bool = False


class Character(NamedTuple):
    """What one column of one row holds. The column after a wide character holds no text."""

    text: str = " "
    ink: Ink = Ink()
    ids: tuple[str, ...] = ()


NO_INK, EMPTY = Ink(), Character()


def width_of(text: str) -> int:
    """How many columns a text takes once it is escaped."""
    return len(text) if text.isascii() and text.isprintable() else cell_len(escape(text))


class Canvas:
    """A picture in characters, which grows to hold what is put on it. All text is escaped."""

    def __init__(self, text: str = "", ink: Ink = NO_INK, ids: tuple[str, ...] = ()) -> None:
        self.characters: dict[Point, Character] = {}
        self.width = self.height = 0
        self.put(0, 0, text, ink, ids)

    def put(self, x: int, y: int, text: str, ink: Ink = NO_INK, ids: tuple[str, ...] = ()) -> int:
        """Write over what is there, and return the column after the text."""
        if not (columns := _columns(text)):
            return x
        held, end = self.characters, x + len(columns)
        # Half of a wide character can't be shown.
        if not held.get((x, y), EMPTY).text:
            held[x - 1, y] = held[x - 1, y]._replace(text=" ")
        if not held.get((end, y), EMPTY).text:
            held[end, y] = held[end, y]._replace(text=" ")
        for at, column in enumerate(columns, x):
            held[at, y] = Character(column, ink, ids)
        self.width, self.height = max(self.width, end), max(self.height, y + 1)
        return end

    def centre(
        self, x: int, y: int, text: str, ink: Ink = NO_INK, ids: tuple[str, ...] = ()
    ) -> int:
        """As `put`, with the middle of the text at `x`."""
        return self.put(x - width_of(text) // 2, y, text, ink, ids)

    def paste(self, x: int, y: int, other: "Canvas") -> None:
        """Copy another canvas to a part of this one that holds no wide character."""
        for (across, down), character in other.characters.items():
            self.characters[x + across, y + down] = character
        if other.characters:
            self.width = max(self.width, x + other.width)
            self.height = max(self.height, y + other.height)

    def trimmed(self) -> "Canvas":
        """A copy that starts at the first row and the first column that hold something."""
        moved = Canvas()
        left = min((x for x, _ in self.characters), default=0)
        moved.paste(-left, -min((y for _, y in self.characters), default=0), self)
        return moved

    def row(self, y: int) -> list[Character]:
        return [self.characters.get((x, y), EMPTY) for x in range(self.width)]

    def lines(self) -> list[str]:
        return ["".join([it.text for it in self.row(y)]).rstrip() for y in range(self.height)]

    def points_by_id(self) -> dict[str, list[Point]]:
        found: dict[str, list[Point]] = {}
        for point, character in self.characters.items():
            for id in character.ids:
                found.setdefault(id, []).append(point)
        return found


def flow(blocks: Iterable[Canvas], width: int, gap: int = 1, leading: int = 0) -> Canvas:
    """Blocks from left to right, and on further rows where they would pass `width`."""
    page, x, y = Canvas(), 0, 0
    for block in blocks:
        if block.width:
            if x and x + block.width > width:
                x, y = 0, page.height + leading
            page.paste(x, y, block)
            x += block.width + gap
    return page


def stack(blocks: Iterable[Canvas], leading: int = 0) -> Canvas:
    """Blocks from top to bottom."""
    return flow(blocks, 0, leading=leading)


def beside(blocks: Sequence[Canvas], gap: int = 1) -> Canvas:
    """Blocks from left to right."""
    return flow(blocks, sum(block.width + gap for block in blocks), gap)


def _columns(text: str) -> Sequence[str]:
    if text.isascii() and text.isprintable():
        return text
    text, columns = escape(text), []
    for start, end, width in split_graphemes(text)[0]:
        if width:
            columns += [text[start:end], *[""] * (width - 1)]
    return columns
