"""The table of Uptimes in a node's SQLite file. Every call blocks."""

import sqlite3

from tictac.store.base import KEPT_UPTIMES, Uptime

_LENGTHEN = "UPDATE uptimes SET until = max(until, :until) WHERE run = :run AND began = :began"
_ADD = "INSERT INTO uptimes VALUES (:run, :began, :until)"
_TRIM = """
DELETE FROM uptimes WHERE until < (SELECT until FROM uptimes ORDER BY until DESC LIMIT 1 OFFSET ?)
"""


def note(db: sqlite3.Connection, uptime: Uptime) -> None:
    """Implements `Store.note_uptime`."""
    row = {"run": uptime.run, "began": uptime.began, "until": uptime.until}
    if not db.execute(_LENGTHEN, row).rowcount:
        db.execute(_ADD, row)
        db.execute(_TRIM, (KEPT_UPTIMES - 1,))


def read(db: sqlite3.Connection, since: int) -> list[Uptime]:
    """Implements `Store.read_uptimes`."""
    rows = db.execute("SELECT run, began, until FROM uptimes WHERE until >= ?", (since,))
    return [Uptime(*row) for row in rows]
