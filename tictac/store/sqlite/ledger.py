"""The logs in a node's file. Everything here blocks, and belongs to one thread.

A commit appends one row to the tail, however many matches it touches. Now and then the tail is
folded into parts, in one transaction, so that most short matches become a single row.

Each statement hands the interpreter's lock to the event loop and must then wait to get it back.
So a fold works on many rows a statement, and never uses `executemany`.
"""

import sqlite3
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing
from itertools import chain
from pathlib import Path

import msgspec

from tictac.store.base import Batch, Chapter
from tictac.store.events import Event, encode_events
from tictac.store.parts import Head, Logs, Part, bind, cut, gather, outgrown, seal, unseal
from tictac.store.sqlite import file

FOLD_EVENTS = 4096
FOLD_BYTES = 4 * 2**20
FOLD_MATCHES = 256
"""Commits wait for a fold, which takes some 10 µs for each match that it touches."""
PRUNE_ROWS = 2048
_ROWS_A_STATEMENT = 128

_decode_batch = msgspec.msgpack.Decoder(list[tuple[str, Event]]).decode
_decode_heads = msgspec.json.Decoder(list[Head], strict=False).decode

_HEADS = """
SELECT json_group_array(json_array(m.id, game, chapter, parts, closed IS NOT NULL))
FROM json_each(?) AS wanted JOIN matches AS m ON m.id = wanted.value
WHERE closed IS NULL OR closed > ?
"""
# A part beyond the head's chapter means that the head is damaged, so it must come to light.
_LAST_CHAPTER = """
SELECT id, chapter, number, CAST(events AS BLOB) FROM parts
WHERE id = :id AND chapter >= :first ORDER BY chapter, number
"""
_CHAPTER = """
SELECT id, chapter, number, CAST(events AS BLOB) FROM parts
WHERE id = :id AND chapter = (SELECT min(chapter) FROM parts WHERE id = :id AND chapter >= :first)
ORDER BY number
"""
_EXPIRED = "SELECT id FROM matches WHERE closed <= :before ORDER BY closed LIMIT :rows"
_PRUNE_PARTS = f"""
DELETE FROM parts WHERE rowid IN (
    SELECT parts.rowid FROM ({_EXPIRED}) CROSS JOIN parts USING (id) LIMIT :rows)
"""
_PRUNE_HEADS = f"""
DELETE FROM matches
WHERE id IN ({_EXPIRED}) AND NOT EXISTS (SELECT 1 FROM parts WHERE parts.id = matches.id)
"""


class Ledger:
    """An open, locked file. A call that raises has left both the file and this as they were."""

    def __init__(self, path: Path, keep: float) -> None:
        self._path = path
        self._keep = keep
        self._tail: Logs = {}
        self._batches = self._events = self._bytes = 0
        self._ticket: object = None
        with ExitStack() as held:
            held.callback(file.lock(path).close)
            file.create_if_missing(path)
            with closing(file.inspect(path)) as db:
                self._load_tail(db)
            self._db = held.enter_context(closing(file.connect(path)))
            self._inode = path.stat().st_ino
            self._held = held.pop_all()

    def append(self, ticket: int, batch: Batch) -> None:
        """Keep the batch durably, unless the last batch that was kept had the same ticket."""
        if ticket == self._ticket:
            return
        if (
            len(self._tail) >= FOLD_MATCHES
            or self._events >= FOLD_EVENTS
            or self._bytes >= FOLD_BYTES
        ):
            self.tidy()
        file.check_in_place(self._path, self._inode)
        number = self._batches + 1
        sealed = seal(f"tail {number}", encode_events(batch))
        self._db.execute("INSERT INTO tail VALUES (?, ?)", (number, sealed))
        self._ticket = ticket
        self._remember(batch, len(sealed))

    def running(self) -> list[Chapter]:
        """The last chapter of every match that is not closed."""
        folded = [row[0] for row in self._db.execute("SELECT id FROM matches WHERE closed IS NULL")]
        if self._db.execute("SELECT running FROM totals").fetchall() != [(len(folded),)]:
            raise file.damaged(self._path, "its list of running matches is incomplete")
        chapters = (
            self.read(match, None) or Chapter(match, (), damage="its stored log is missing")
            for match in dict.fromkeys(chain(folded, self._tail))
        )
        return [chapter for chapter in chapters if not chapter.closed]

    def read(self, match: str, chapter: int | None) -> Chapter | None:
        """A chapter as `Store.read` promises it, whether or not it has been folded."""
        heads = self._heads([match], closed_after=time.time() - self._keep)
        moved, fresh = cut({match: self._tail[match]} if match in self._tail else {}, heads)
        head = moved[0] if moved else heads.get(match)
        if head is None:
            return None
        first = head.chapter if chapter is None else chapter
        if first > head.chapter:
            return None
        query = _LAST_CHAPTER if first == head.chapter else _CHAPTER
        rows = self._db.execute(query, {"id": match, "first": first})
        parts = [*map(Part._make, rows), *(part for part in fresh if part.chapter >= first)]
        if first < head.chapter:
            parts = [part for part in parts if part.chapter == parts[0].chapter]
        return bind(head, parts)

    def tidy(self) -> bool:
        """Fold the tail and prune a bounded number of rows. True if there may be more to prune."""
        self._db.execute("BEGIN IMMEDIATE")
        try:
            added = self._fold() if self._batches else 0
            # Pruning can remove more than folding adds, so it keeps up with any load.
            limits = {"before": time.time() - self._keep, "rows": PRUNE_ROWS + added}
            pruned = self._db.execute(_PRUNE_PARTS, limits).rowcount
            self._db.execute(_PRUNE_HEADS, limits)
            self._db.execute("COMMIT")
        finally:
            self._db.rollback()
        self._tail = {}
        self._batches = self._events = self._bytes = 0
        return pruned >= PRUNE_ROWS

    def close(self) -> None:
        """Let go of the file. The tail is durable, so it can wait for the next start."""
        self._held.close()

    def _load_tail(self, db: sqlite3.Connection) -> None:
        if db.execute("PRAGMA quick_check(tail)").fetchall() != [("ok",)]:
            raise file.damaged(self._path, "its tail is malformed")
        for (sealed,) in db.execute("SELECT CAST(batch AS BLOB) FROM tail ORDER BY number"):
            number = self._batches + 1
            try:
                batch = _decode_batch(unseal(f"tail {number}", sealed))
            except (ValueError, msgspec.DecodeError):
                # There is no telling which matches it touched, so none can be trusted.
                raise file.damaged(self._path, f"batch {number} of its tail is bad") from None
            self._remember(batch, len(sealed))

    def _remember(self, batch: Batch, size: int) -> None:
        gather(batch, self._tail)
        self._batches += 1
        self._events += len(batch)
        self._bytes += size

    def _fold(self) -> int:
        before = self._heads(list(self._tail))
        heads, parts = cut(self._tail, before)
        opened = sum(not h.closed for h in heads) - sum(not h.closed for h in before.values())
        self._db.execute("UPDATE totals SET running = running + ?", (opened,))
        now = time.time()
        self._insert("INSERT INTO parts", parts)
        self._insert("REPLACE INTO matches", [(*h[:4], now if h.closed else None) for h in heads])
        for dropped in outgrown(parts):
            self._db.execute("DELETE FROM parts WHERE id = ? AND chapter <= ?", dropped)
        self._db.execute("DELETE FROM tail")
        return len(parts)

    def _heads(self, matches: list[str], closed_after: float = 0) -> dict[str, Head]:
        wanted = msgspec.json.encode(matches).decode()
        [(found,)] = self._db.execute(_HEADS, (wanted, closed_after))
        try:
            return {head.match: head for head in _decode_heads(found)}
        except msgspec.DecodeError:
            raise file.damaged(self._path, "its list of matches is unreadable") from None

    def _insert(self, verb: str, rows: Sequence[tuple[object, ...]]) -> None:
        for start in range(0, len(rows), _ROWS_A_STATEMENT):
            some = rows[start : start + _ROWS_A_STATEMENT]
            marks = ",".join([f"({','.join('?' * len(some[0]))})"] * len(some))
            self._db.execute(f"{verb} VALUES {marks}", list(chain.from_iterable(some)))
