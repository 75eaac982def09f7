"""Reads and writes match logs in a node's SQLite file. Every call blocks; use only one thread.

A commit appends one row to the `tail` table, however many matches it touches. From time to time the
tail is *folded*: one transaction moves its events into each match's parts (see store/parts.py).
Most short matches thus end up as a single row.
"""

import sqlite3
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain
from pathlib import Path

import msgspec
from msgspec.structs import replace

from tictac.engine.events import LogEntry, encode_events
from tictac.store.base import Batch, Chapter, Sleeper, SleepSchedule, StoreError, Uptime
from tictac.store.parts import (
    Head,
    Logs,
    Part,
    add_checksum,
    from_rows,
    strip_checksum,
    to_logs,
    to_rows,
    too_long,
)
from tictac.store.sqlite import file, sleepers, uptimes
from tictac.store.sqlite.rows import as_json, insert

FOLD_EVENTS = 4096
FOLD_BYTES = 4 * 2**20
FOLD_MATCHES = 256
"""Fold once the tail has this many matches. Commits wait for a fold, at some 10 µs a match."""
PRUNE_ROWS = 2048
FIRST_RELEASE_TAGS = range(7)
"""The kinds of log entry that the first release can read."""

_decode_batch = msgspec.msgpack.Decoder(list[tuple[str, LogEntry]]).decode
_decode_heads = msgspec.json.Decoder(list[Head], strict=False).decode

_HEADS = """
SELECT json_group_array(json_array(m.id, game, chapter, parts, closed IS NOT NULL))
FROM json_each(?) AS wanted JOIN matches AS m ON m.id = wanted.value
WHERE closed IS NULL OR closed > ?
"""
# This also selects parts beyond the head's chapter. Any such part means that the head is damaged,
# and `from_rows` must see the part to report that.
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


class SqliteDatabase:
    """An open, locked store file. A call that raises leaves the file and this object unchanged."""

    def __init__(self, path: Path, keep: float) -> None:
        self._path = path
        self._keep = keep
        self._tail: Logs = {}
        self._batches = self._events = self._bytes = 0
        self._last_batch_id: object = None
        self._last_woken: dict[str, Sleeper | None] = {}
        with ExitStack() as held:
            held.callback(file.lock(path).close)
            file.create_if_missing(path)
            with file.inspect(path) as db:
                for batch, size in read_tail(db, path):
                    self._remember(batch, size)
            self._db = held.enter_context(file.connect(path))
            self._inode = path.stat().st_ino
            self._held = held.pop_all()

    def append(self, batch_id: int, batch: Batch) -> None:
        """Store the batch durably. Do nothing for a retry, which has the last stored batch's id."""
        if batch_id == self._last_batch_id:
            return
        if (
            len(self._tail) >= FOLD_MATCHES
            or self._events >= FOLD_EVENTS
            or self._bytes >= FOLD_BYTES
        ):
            self.fold_and_prune()
        file.check_in_place(self._path, self._inode)
        number = self._batches + 1
        checked = add_checksum(f"tail {number}", encode_events(batch))
        self._db.execute("INSERT INTO tail VALUES (?, ?)", (number, checked))
        self._last_batch_id = batch_id
        self._remember(batch, len(checked))

    def sleep(self, batch_id: int, matches: Sequence[Sleeper]) -> None:
        """Implements `Store.sleep`. A retry is known by its id, as in `append`."""
        if batch_id == self._last_batch_id:
            return
        file.check_in_place(self._path, self._inode)
        with self._transaction(fold=any(it.match in self._tail for it in matches)):
            sleepers.add(self._db, matches)
        self._last_batch_id = batch_id

    def wake(self, batch_id: int, matches: Sequence[str]) -> list[Chapter]:
        """Implements `Store.wake`. A retry is known by its id, as in `append`."""
        if batch_id != self._last_batch_id:
            file.check_in_place(self._path, self._inode)
            with self._transaction(fold=False):
                woken = sleepers.remove(self._db, matches)
            self._last_batch_id, self._last_woken = batch_id, woken
        records = self._last_woken.items()
        return [replace(self._last_chapter(match), slept_as=it) for match, it in records]

    def read_schedule(self, most: int) -> SleepSchedule:
        """Implements `Store.read_schedule`."""
        return sleepers.schedule(self._db, most)

    def find_sleepers(self, names: Collection[str], invited: bool) -> list[Sleeper]:
        """Implements `Store.find_sleepers`."""
        return sleepers.find(self._db, names, invited)

    def list_sleepers(self, most: int) -> list[Sleeper]:
        """Implements `Store.list_sleepers`."""
        return sleepers.some(self._db, most)

    def running(self) -> list[Chapter]:
        """The last chapter of every match that is neither closed nor asleep."""
        folded = [row[0] for row in self._db.execute("SELECT id FROM matches WHERE closed IS NULL")]
        if self._db.execute("SELECT running FROM totals").fetchall() != [(len(folded),)]:
            raise file.damaged(self._path, "its list of running matches is incomplete")
        chapters = map(self._last_chapter, dict.fromkeys(chain(folded, self._tail)))
        return [chapter for chapter in chapters if not chapter.closed]

    def read(self, match: str, chapter: int | None) -> Chapter | None:
        """Implements `Store.read`, from both the folded parts and the tail."""
        heads = self._heads([match], closed_after=time.time() - self._keep)
        newer, unfolded = to_rows({match: self._tail[match]} if match in self._tail else {}, heads)
        head = newer[0] if newer else heads.get(match)
        if head is None:
            return None
        if asleep := head.parts < 0:  # sleepers.py explains this.
            head = head._replace(parts=-head.parts, closed=False)
        first = head.chapter if chapter is None else chapter
        if first > head.chapter:
            return None
        query = _LAST_CHAPTER if first == head.chapter else _CHAPTER
        rows = self._db.execute(query, {"id": match, "first": first})
        parts = [*map(Part._make, rows), *(part for part in unfolded if part.chapter >= first)]
        if first < head.chapter:
            parts = [part for part in parts if part.chapter == parts[0].chapter]
        found = from_rows(head, parts)
        return replace(found, asleep=True) if asleep else found

    def note_uptime(self, uptime: Uptime) -> None:
        """Implements `Store.note_uptime`."""
        file.check_in_place(self._path, self._inode)
        uptimes.note(self._db, uptime)

    def read_uptimes(self, since: int) -> list[Uptime]:
        """Implements `Store.read_uptimes`."""
        return uptimes.read(self._db, since)

    def fold_and_prune(self) -> bool:
        """Fold the tail and prune a bounded number of rows. True if there may be more to prune."""
        with self._transaction(fold=True) as added:
            # Pruning can remove more than folding adds, so it keeps up with any load.
            limits = {"before": time.time() - self._keep, "rows": PRUNE_ROWS + added}
            pruned = self._db.execute(_PRUNE_PARTS, limits).rowcount
            self._db.execute(_PRUNE_HEADS, limits)
        return pruned >= PRUNE_ROWS

    def close(self) -> None:
        """Close and unlock the file. The tail is durable, so the next start can fold it.

        But the first release refuses a whole file for one entry in the tail that it can't read.
        Folded, such an entry costs it only that match.
        """
        with self._held, suppress(sqlite3.Error, StoreError):
            if any(map(_is_later_entry, chain.from_iterable(self._tail.values()))):
                self.fold_and_prune()

    @contextmanager
    def _transaction(self, fold: bool) -> Iterator[int]:
        """A transaction, which may begin with a fold. It gives how many parts the fold added."""
        self._db.execute("BEGIN IMMEDIATE")
        try:
            yield self._fold() if fold and self._batches else 0
            self._db.execute("COMMIT")
        finally:
            self._db.rollback()
        if fold:
            self._tail = {}
            self._batches = self._events = self._bytes = 0

    def _last_chapter(self, match: str) -> Chapter:
        return self.read(match, None) or Chapter(match, (), damage="its stored log is missing")

    def _remember(self, batch: Batch, size: int) -> None:
        to_logs(batch, self._tail)
        self._batches += 1
        self._events += len(batch)
        self._bytes += size

    def _fold(self) -> int:
        """Move the tail's events into parts, and return how many parts that added."""
        before = self._heads(list(self._tail))
        heads, parts = to_rows(self._tail, before)
        opened = sum(not h.closed for h in heads) - sum(not h.closed for h in before.values())
        self._db.execute("UPDATE totals SET running = running + ?", (opened,))
        now = time.time()
        insert(self._db, "INSERT INTO parts", parts)
        insert(
            self._db, "REPLACE INTO matches", [(*h[:4], now if h.closed else None) for h in heads]
        )
        for dropped in too_long(parts):
            self._db.execute("DELETE FROM parts WHERE id = ? AND chapter <= ?", dropped)
        self._db.execute("DELETE FROM tail")
        return len(parts)

    def _heads(self, matches: list[str], closed_after: float = 0) -> dict[str, Head]:
        [(found,)] = self._db.execute(_HEADS, (as_json(matches), closed_after))
        try:
            return {head.match: head for head in _decode_heads(found)}
        except msgspec.DecodeError:
            raise file.damaged(self._path, "its list of matches is unreadable") from None


def read_tail(db: sqlite3.Connection, path: Path) -> Iterator[tuple[Batch, int]]:
    """The batches that have not been folded, each with its size in bytes."""
    if db.execute("PRAGMA quick_check(tail)").fetchall() != [("ok",)]:
        raise file.damaged(path, "its tail is malformed")
    rows = db.execute("SELECT CAST(batch AS BLOB) FROM tail ORDER BY number")
    for number, (checked,) in enumerate(rows, 1):
        try:
            batch = _decode_batch(strip_checksum(f"tail {number}", checked))
        except (ValueError, msgspec.DecodeError):
            # The bad batch could have touched any match, so no match can be trusted.
            raise file.damaged(path, f"batch {number} of its tail is bad") from None
        yield batch, len(checked)


def _is_later_entry(entry: LogEntry) -> bool:
    return entry.__struct_config__.tag not in FIRST_RELEASE_TAGS
