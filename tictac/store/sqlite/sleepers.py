"""The tables of sleepers in a node's SQLite file. Every call blocks.

A sleeper's head stays in `matches`, changed in two ways that keep the first release off it. Its
closing time is infinite, so no node starts or prunes it. Its number of parts is negated, so that
release takes its log for incomplete, and refuses commands about it without touching it.
"""

import math
import sqlite3
from collections.abc import Collection, Sequence

from tictac.store.base import MOST_FOUND, Sleeper, SleepSchedule
from tictac.store.parts import from_record, from_records, to_record
from tictac.store.sqlite.rows import as_json, insert

_GIVEN = "id IN (SELECT value FROM json_each(:ids))"
_MARK_HEADS = f"UPDATE matches SET closed = :never, parts = -parts WHERE {_GIVEN} AND parts > 0"
_UNMARK_HEADS = f"UPDATE matches SET closed = NULL, parts = -parts WHERE {_GIVEN} AND parts < 0"
_RECORDS = f"SELECT id, CAST(record AS BLOB) FROM sleepers WHERE {_GIVEN}"
# Without the casts, SQLite would search by name alone.
_REMOVE_NAMES = """
DELETE FROM sleeper_names WHERE (name, invited, id) IN (
    SELECT CAST(json_extract(value, '$[0]') AS TEXT), CAST(json_extract(value, '$[1]') AS INTEGER),
        CAST(json_extract(value, '$[2]') AS TEXT)
    FROM json_each(?))
"""
_FIRST = "SELECT id, due FROM sleepers WHERE due IS NOT NULL ORDER BY due LIMIT ?"
_FIND = """
SELECT id, CAST(record AS BLOB) FROM sleepers WHERE id IN (
    SELECT found.id FROM json_each(?) AS wanted CROSS JOIN sleeper_names AS found
    ON found.name = wanted.value AND found.invited = ? LIMIT ?)
"""


def add(db: sqlite3.Connection, sleepers: Sequence[Sleeper]) -> None:
    """Put folded matches to sleep. Call it within a transaction."""
    given = {"ids": as_json(it.match for it in sleepers), "never": math.inf}
    marked = db.execute(_MARK_HEADS, given).rowcount
    insert(db, "INSERT INTO sleepers", [(it.match, it.due, to_record(it)) for it in sleepers])
    insert(db, "REPLACE INTO sleeper_names", _name_rows(sleepers))
    _count(db, asleep=len(sleepers), running=-marked)


def remove(db: sqlite3.Connection, matches: Sequence[str]) -> dict[str, Sleeper | None]:
    """Wake those of the matches that sleep, and return their records. Call it in a transaction."""
    given = {"ids": as_json(matches)}
    found = {match: from_record(match, record) for match, record in db.execute(_RECORDS, given)}
    if found:
        unmarked = db.execute(_UNMARK_HEADS, given).rowcount
        db.execute(f"DELETE FROM sleepers WHERE {_GIVEN}", given)
        db.execute(_REMOVE_NAMES, (as_json(_name_rows([it for it in found.values() if it])),))
        _count(db, asleep=-len(found), running=unmarked)
    return found


def schedule(db: sqlite3.Connection, most: int) -> SleepSchedule:
    """Implements `Store.read_schedule`."""
    [(count,)] = db.execute("SELECT sleepers FROM sleeper_total")
    return SleepSchedule(count, db.execute(_FIRST, (most,)).fetchall())


def find(db: sqlite3.Connection, names: Collection[str], invited: bool) -> list[Sleeper]:
    """Implements `Store.find_sleepers`."""
    rows = db.execute(_FIND, (as_json(names), invited, MOST_FOUND * len(names)))
    return from_records(rows)


def some(db: sqlite3.Connection, most: int) -> list[Sleeper]:
    """Implements `Store.list_sleepers`."""
    return from_records(
        db.execute("SELECT id, CAST(record AS BLOB) FROM sleepers LIMIT ?", (most,))
    )


def _name_rows(sleepers: Sequence[Sleeper]) -> list[tuple[str, bool, str]]:
    return [(name, invited, it.match) for it in sleepers for name, invited in sorted(it.names())]


def _count(db: sqlite3.Connection, asleep: int, running: int) -> None:
    db.execute("UPDATE sleeper_total SET sleepers = sleepers + ?", (asleep,))
    db.execute("UPDATE totals SET running = running + ?", (running,))
