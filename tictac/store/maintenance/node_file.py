"""Reads all that a stopped node has stored, as rows for PostgreSQL. Every call blocks."""

import hashlib
import sqlite3
import time
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path
from typing import Any, TypeAlias
from urllib.parse import unquote

from tictac.store.maintenance.clocks import ServedTime, settle
from tictac.store.maintenance.folder import explaining
from tictac.store.parts import Head, Logs, Part, from_rows, to_logs, to_rows
from tictac.store.sqlite import failures, file, uptimes
from tictac.store.sqlite.database import read_tail

Rows: TypeAlias = Iterator[tuple[Any, ...]]

_HEADS = "SELECT id, game, chapter, abs(parts), closed, parts < 0 FROM matches"
_PARTS = "SELECT id, chapter, number, CAST(events AS BLOB) FROM parts"
_SLEEPERS = """
SELECT id, coalesce(game, ''), due, CAST(record AS BLOB) FROM sleepers LEFT JOIN matches USING (id)
"""


class NodeFile:
    """Gives the rows as they would be after a fold, though the file is only read.

    Rows are passed on unread wherever they can be, so a damaged match stays as it is.
    """

    def __init__(self, path: Path, db: sqlite3.Connection) -> None:
        self.path, self._db = path, db
        self.node = unquote(path.stem)
        self.lease = uuid.uuid4()
        """The fenced lease under which the node's matches wait to be claimed."""
        self.failures = failures.load(path)
        self._tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
        self.uptimes = uptimes.read(db, 0) if "uptimes" in self._tables else []
        self._new_heads: dict[str, Head] = {}
        self._new_parts: dict[str, list[Part]] = {}
        self._new_matches = 0
        running = "SELECT running = (SELECT count(*) FROM matches WHERE closed IS NULL) FROM totals"
        if db.execute(running).fetchall() != [(1,)]:
            raise file.damaged(path, "its list of running matches is incomplete")
        tail: Logs = {}
        for batch, _ in read_tail(db, path):
            to_logs(batch, tail)
        self._append(tail)

    def settle_clocks(self, everybody: ServedTime) -> None:
        """Log the time that each sleeping clock has used so far. clocks.py says why."""
        own = ServedTime(self.uptimes)
        with explaining(self.path):
            for head, _, _ in list(self._heads("WHERE closed IS NULL OR parts < 0")):
                where = "WHERE id = ? AND chapter >= ? ORDER BY chapter, number"
                stored = self._db.execute(f"{_PARTS} {where}", (head.match, head.chapter))
                new = self._new_parts.get(head.match, [])
                parts = [
                    *map(Part._make, stored),
                    *(it for it in new if it.chapter == head.chapter),
                ]
                if not head.closed and (entry := settle(from_rows(head, parts), own, everybody)):
                    self._append({head.match: [entry]})

    def counts(self) -> dict[str, int]:
        """How many rows each of PostgreSQL's tables must get."""
        return {
            "tictac_matches": self._count("matches") + self._new_matches,
            "tictac_parts": self._count("parts") + sum(map(len, self._new_parts.values())),
            "tictac_sleepers": self._count("sleepers"),
            "tictac_sleeper_names": self._count("sleeper_names"),
        }

    def rows(self, table: str) -> Rows:
        """The rows for one of those tables, with its columns in their order."""
        with explaining(self.path):
            if table == "tictac_matches":
                yield from self._matches()
            elif table == "tictac_parts":
                yield from self._db.execute(_PARTS)
                yield from chain.from_iterable(self._new_parts.values())
            elif "sleepers" not in self._tables:  # Only the first release has used the file.
                return
            elif table == "tictac_sleepers":
                yield from self._db.execute(_SLEEPERS)
            else:
                names = self._db.execute("SELECT id, name, invited FROM sleeper_names")
                yield from ((match, name, bool(invited)) for match, name, invited in names)

    def _matches(self) -> Rows:
        for head, closed, asleep in self._heads():
            when = datetime.fromtimestamp(closed or time.time(), UTC) if head.closed else None
            # postgres/sleepers.sql explains a sleeper's owner.
            own = uuid.UUID(bytes=hashlib.sha256(head.match.encode()).digest()[:16])
            yield *head[:4], when, own if asleep else self.lease, 0

    def _heads(self, where: str = "") -> Iterator[tuple[Head, float | None, bool]]:
        """Each head, with its stored closing time and whether it sleeps."""
        new = dict(self._new_heads)
        for match, game, chapter, parts, closed, asleep in self._db.execute(f"{_HEADS} {where}"):
            stored = Head(match, game, chapter, parts, closed is not None and not asleep)
            yield new.pop(match, stored), closed, asleep
        for head in new.values():
            yield head, None, False

    def _append(self, logs: Logs) -> None:
        before = {}
        for match in logs:
            if match in self._new_heads:
                before[match] = self._new_heads[match]
            elif row := self._db.execute(f"{_HEADS} WHERE id = ?", (match,)).fetchone():
                before[match] = Head._make([*row[:4], False])
        heads, parts = to_rows(logs, before)
        self._new_matches += len(logs) - len(before)
        self._new_heads.update((it.match, it) for it in heads)
        for part in parts:
            self._new_parts.setdefault(part.match, []).append(part)

    def _count(self, table: str) -> int:
        with explaining(self.path):
            query = f"SELECT count(*) FROM {table}" if table in self._tables else "SELECT 0"
            return int(self._db.execute(query).fetchone()[0])
