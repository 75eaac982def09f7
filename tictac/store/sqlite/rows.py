"""Statements that work on many rows at once. Every call blocks.

Each SQL statement releases the GIL to the event loop's thread, and must then wait to get it back.
So the store writes many rows with each statement, and never uses `executemany`.
"""

import sqlite3
from collections.abc import Iterable, Sequence
from itertools import chain

import msgspec

_ROWS_A_STATEMENT = 128


def insert(db: sqlite3.Connection, verb: str, rows: Sequence[tuple[object, ...]]) -> None:
    """Run `verb`, such as INSERT INTO parts, on the rows."""
    for start in range(0, len(rows), _ROWS_A_STATEMENT):
        some = rows[start : start + _ROWS_A_STATEMENT]
        marks = ",".join([f"({','.join('?' * len(some[0]))})"] * len(some))
        db.execute(f"{verb} VALUES {marks}", list(chain.from_iterable(some)))


def as_json(values: Iterable[object]) -> str:
    """The values as one parameter, for `json_each`."""
    return msgspec.json.encode(list(values)).decode()
