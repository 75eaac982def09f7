"""The replies that list things, in each mode."""

from collections.abc import Mapping, Sequence
from typing import Any

from rich.cells import cell_len, set_cell_size

from tictac.protocol.text import Mode, to_comments, to_fields, to_json, to_word


def render(
    mode: Mode,
    name: str,
    rows: Sequence[Mapping[str, Any]],
    words: Sequence[str],
    fields: Mapping[str, Any],
    columns: Sequence[str],
) -> str:
    """A list called `name`: `rows` in JSON, and otherwise `words`, with a table in board mode.

    Fields that are None or an empty list are left out.
    """
    fields = {key: value for key, value in fields.items() if value not in (None, [])}
    if mode == "json":
        return to_json({name: rows, **fields})
    text = (" ".join(words) + to_fields(fields)).lstrip()
    return text + to_comments(_table(rows, columns)) if mode == "board" and rows else text


def _table(rows: Sequence[Mapping[str, Any]], columns: Sequence[str]) -> list[str]:
    return table_lines([columns, *([_cell(row[column]) for column in columns] for row in rows)])


def table_lines(cells: Sequence[Sequence[str]]) -> list[str]:
    """Rows of cells, padded into columns."""
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(set_cell_size, row, widths)) for row in cells]


def _cell(value: object) -> str:
    return value if isinstance(value, str) else to_word(value)
