"""Lays out lines of text, by the columns that their characters take."""

import re
from collections.abc import Iterable, Sequence

from rich.cells import cell_len, chop_cells, set_cell_size

from tictac.drawing.canvas import width_of
from tictac.protocol.text import escape
from tictac.rules.panels import Table

WIDTH = 77
"""The columns of a drawing for telnet. With the `# ` before it, a line fits 80 with one spare."""


def wrap(text: str, width: int = WIDTH, indent: str = "  ") -> list[str]:
    """A text, broken at spaces. Lines after the first are indented."""
    text = escape(text)
    if cell_len(text) <= width:
        return [text] if text else []
    longest = max(2, width - len(indent))
    words = [part for word in text.split(" ") for part in chop_cells(word, longest) or [""]]
    return _fill_lines(words, width, " ", indent)


def wrap_list(text: str, indent: str = "  ") -> list[str]:
    """As `wrap`, but broken after commas, so that each item of a list stays whole."""
    return pack(re.split("(?<=,) ", text), WIDTH, " ", indent)


def pack(items: Iterable[str], width: int = WIDTH, gap: str = "   ", indent: str = "") -> list[str]:
    """Items on as few lines as hold them. Only one that is too long for a line is broken."""
    parts = [part for item in items for part in wrap(item, width - len(indent), "")]
    return _fill_lines(parts, width, gap, indent)


def _fill_lines(parts: Iterable[str], width: int, gap: str, indent: str) -> list[str]:
    lines: list[str] = []
    for part in parts:
        if lines and cell_len(lines[-1] + gap + part) <= width:
            lines[-1] += gap + part
        else:
            lines.append(indent + part if lines else part)
    return lines


def shorten(text: str, width: int) -> str:
    text = escape(text)
    return text if cell_len(text) <= width else set_cell_size(text, max(0, width - 1)) + "…"


def listed(names: Sequence[str]) -> str:
    """Such as `ana, bob and cy`."""
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def columns(rows: Sequence[Sequence[object]], width: int = WIDTH) -> list[str]:
    """Rows in columns, with numbers to the right. The widest columns wrap to fit `width`."""
    count = max(map(len, rows), default=0)
    texts = [[escape(str(it)) for it in row] + [""] * (count - len(row)) for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*texts, strict=True)]
    widths = [min(it, width) for it in widths]
    for _ in range(sum(widths) + 2 * (count - 1) - width):
        if max(widths) > 4:
            widths[widths.index(max(widths))] -= 1
    lines = []
    for row, cells in zip(rows, texts, strict=True):
        wrapped = [wrap(text, room, "") for text, room in zip(cells, widths, strict=True)]
        for at in range(max(map(len, wrapped), default=0)):
            parts = []
            for column, room in enumerate(widths):
                text = "".join(wrapped[column][at : at + 1])
                space = " " * (room - cell_len(text))
                is_number = column < len(row) and isinstance(row[column], int | float)
                parts.append(space + text if is_number else text + space)
            lines.append("  ".join(parts).rstrip())
    return lines


def table_lines(table: Table, width: int) -> list[str]:
    """A table's headings, if it has any, and its rows."""
    return columns([table.columns, *table.rows], width)


def picture_text(picture: str) -> str:
    """What stands for a picture that came with no text: its file's name."""
    return picture.rpartition("/")[2].partition(".")[0]


def glyph_text(glyph: str, label: str, picture: str, count: int | None = None) -> str:
    """The characters of a piece or a marker."""
    glyph = next(filter(width_of, (glyph, label[:1], picture_text(picture)[:1], "?")))
    return glyph if count is None else f"{glyph}{count}"
