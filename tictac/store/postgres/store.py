"""The PostgreSQL store: this node's lease, its commits, and its claims on dead nodes' matches.

Every commit, claim, sleep and wake is a *numbered batch*. The database keeps each lease's latest
number, so it applies a retry only once. The SQL functions that check the number and the lease are
in v1.sql and sleepers.sql.
"""

import asyncio
import itertools
import math
import time
import uuid
from collections.abc import Collection, Sequence
from datetime import timedelta
from typing import Any

from msgspec.structs import replace

from tictac.engine.events import Snapshot
from tictac.store.base import Batch, Chapter, FencedError, Sleeper, SleepSchedule, Store, Uptime
from tictac.store.parts import (
    LAST_CHAPTER,
    Head,
    Part,
    from_record,
    last_chapters,
    to_logs,
    to_record,
    to_rows,
    too_long,
)
from tictac.store.postgres.address import DatabaseAddress
from tictac.store.postgres.connection import PostgresConnection
from tictac.store.postgres.reader import PostgresReader
from tictac.store.pruning import Pruner
from tictac.system.timing import Timing

SLOW_TIMEOUT = 2.5
"""The least timeout, in seconds, for migrations, reads and pruning. No lease waits for those."""
TRUSTED = 0.9
"""The fraction of a lease's term that a node relies on. The rest allows for clocks that drift."""

MOST_CLAIMED = 5000
PARTS_A_LOAD = 2000
"""How many parts one `claim` loads. Commits wait for it, and so does the loop while it decodes."""

_COMMIT = f"SELECT tictac_commit({', '.join(f'${n}' for n in range(1, 16))}) WHERE {{guard}}"
_SLEEP = f"SELECT tictac_sleep({', '.join(f'${n}' for n in range(1, 11))}) WHERE {{guard}}"
_WAKE = "SELECT tictac_wake($1, $2, $3, $4, $5, $6) WHERE {guard}"
# After an outage, tictac_claim waits for the caller's own term before it fences anybody. A node
# with a longer term needs longer to come back. While its lease is lapsing, only renew our own.
_CLAIM = """
SELECT CASE WHEN EXISTS (
    SELECT FROM tictac_leases AS mine, tictac_leases AS other
    LEFT JOIN tictac_terms ON tictac_terms.id = other.id,
    LATERAL (SELECT coalesce(term, interval '5 s') AS theirs) AS terms
    WHERE mine.id = $1 AND other.node <> mine.node AND other.fenced IS NULL
        AND theirs > $3::interval AND other.expires < clock_timestamp() + $3::interval / 2
        AND mine.steady > clock_timestamp() - theirs)
THEN CASE WHEN tictac_renew($1, $2, $3, $4) <> 'fenced' THEN 0 END
ELSE tictac_claim($1, $2, $3, $4, $5, $6, $7) END
WHERE {guard}
"""
_START = """
WITH lease AS (
    INSERT INTO tictac_leases (id, node, expires) VALUES ($1, $2, clock_timestamp() + $3::interval)
), unused AS (DELETE FROM tictac_terms WHERE id NOT IN (SELECT id FROM tictac_leases))
INSERT INTO tictac_terms SELECT $1, $3 WHERE {guard}
"""
_FENCE = """
UPDATE tictac_leases SET fenced = coalesce(fenced, clock_timestamp()) WHERE {guard} AND id = $1
"""
_OLD_LEASE_LEFT = """
SELECT extract(epoch FROM max(expires) - clock_timestamp())::float8 FROM tictac_leases AS l
WHERE {guard} AND node = $1 AND fenced IS NULL
    AND EXISTS (SELECT FROM tictac_matches WHERE owner = l.id AND closed IS NULL)
"""
_OWNED = """
SELECT id, game, chapter, parts, coalesce(cause, '')
FROM tictac_matches LEFT JOIN tictac_failures USING (id)
WHERE {guard} AND owner = $1 AND closed IS NULL
"""
_OWNED_AMONG = """
SELECT id, game, chapter, parts, coalesce(cause, '')
FROM tictac_matches LEFT JOIN tictac_failures USING (id)
WHERE {guard} AND id = ANY ($2::text[]) AND (owner = $1 AND closed IS NULL) IS TRUE
"""
"""IS TRUE keeps the planner from reading all of this lease's matches to find a few."""
_LOAD = """
SELECT id, chapter, number, events
FROM unnest($1::text[], $2::integer[]) AS head (id, chapter) JOIN tictac_parts USING (id, chapter)
WHERE {guard}
"""


class PostgresStore(Store):
    """Keeps every node's matches in one database, and closed ones for `keep` seconds.

    A node that has not renewed its lease for `lease` seconds loses its matches to the others.
    A host that has not answered for `timeout` seconds is given up, and the next host is tried.
    """

    shared = True
    spacing = 0.004
    _unlisted: bool
    _wake_in_doubt: bool
    _unloaded: list[Any]

    def __init__(self, url: str, *, node: str, keep: float, lease: float, timeout: float) -> None:
        self.valid_until = -math.inf
        self._address = DatabaseAddress(url)
        self._node = node
        self._term = timedelta(seconds=lease)
        self._lease_seconds = lease
        self.heartbeat = Timing(lease).heartbeat
        self._connection = PostgresConnection(self._address, f"tictac {node}", timeout)
        for_reads = PostgresConnection(
            self._address, f"tictac {node} reads", max(timeout, SLOW_TIMEOUT)
        )
        self._reader = PostgresReader(for_reads, keep)
        self._pruner = Pruner(self._reader.prune, keep)
        self._lease: uuid.UUID | None = None
        self._reset()

    def __str__(self) -> str:
        return str(self._address)

    async def open(self) -> None:
        self.valid_until = -math.inf
        await self._reader.open()
        await self.release()
        await self._wait_for_old_lease()
        self._reset()
        self._lease = uuid.uuid4()
        began = time.monotonic()
        await self._connection.fetch(_START, self._lease, self._node, self._term)
        self.valid_until = began + self._lease_seconds * TRUSTED
        self._pruner.start()

    async def claim(self, games: Collection[str], nodes: int) -> list[Chapter]:
        await self._settle_claim()
        if not self._unloaded:
            self._claim_in_doubt = True
            taken = await self._send(_CLAIM, list(games), max(nodes, 1), MOST_CLAIMED)
            self._claim_in_doubt = False
            self._unlisted |= taken > 0
        if self._unlisted:
            rows = await self._connection.fetch(_OWNED, self._lease)
            self._unloaded = [row for row in rows if row[0] not in self._heads]
            self._unlisted = False
        sizes = itertools.accumulate(row[3] for row in self._unloaded)
        some = self._unloaded[: 1 + sum(size < PARTS_A_LOAD for size in sizes)]
        chapters = await self._load(some)
        del self._unloaded[: len(some)]  # The next call loads more.
        return chapters

    async def commit(self, batch: Batch) -> None:
        await self._settle_claim()
        logs = to_logs(batch, {})
        for match, events in logs.items():
            if match not in self._heads and type(events[0]) is not Snapshot:
                raise self._fenced(f"This node wrote to match {match}, which it does not own.")
        heads, parts = to_rows(logs, self._heads)
        await self._write(heads, parts)
        for head in heads:
            if head.closed:
                self._heads.pop(head.match, None)
            else:
                self._heads[head.match] = head

    async def sleep(self, sleepers: Sequence[Sleeper]) -> None:
        await self._settle_claim()
        rows = [(it.match, it.due, to_record(it)) for it in sleepers]
        names = [(it.match, *name) for it in sleepers for name in sorted(it.names())]
        await self._send(_SLEEP, *_columns(rows, 3), *_columns(names, 3))
        for sleeper in sleepers:
            del self._heads[sleeper.match]

    async def wake(self, matches: Sequence[str], games: Collection[str]) -> list[Chapter]:
        await self._settle_claim()
        is_retry, self._wake_in_doubt = self._wake_in_doubt, True
        taken = await self._send(_WAKE, list(matches), list(games))
        records = {match: it for match, it in zip(matches, taken, strict=True) if it is not None}
        ids = list(records)
        if is_retry:
            claimed = {row[0] for row in self._unloaded}
            ids = [match for match in matches if match not in self._heads and match not in claimed]
        rows = await self._connection.fetch(_OWNED_AMONG, self._lease, ids) if ids else []
        chapters = await self._load(rows)
        self._wake_in_doubt = False
        return [
            replace(it, slept_as=from_record(it.match, records.get(it.match))) for it in chapters
        ]

    async def read_schedule(self, games: Collection[str], most: int) -> SleepSchedule:
        return await self._reader.read_schedule(games, most)

    async def find_sleepers(self, names: Collection[str], invited: bool = False) -> list[Sleeper]:
        return await self._reader.find_sleepers(names, invited)

    async def list_sleepers(self, most: int) -> list[Sleeper]:
        return await self._reader.list_sleepers(most)

    async def read(self, match: str, chapter: int | None = None) -> Chapter | None:
        if not match.isprintable() or (chapter or 0) > LAST_CHAPTER:
            return None
        return await self._reader.read(match, chapter)

    async def note_failure(self, match: str, cause: str) -> None:
        await self._reader.note_failure(match, cause)

    async def read_failures(self, prefix: str) -> dict[str, str]:
        return await self._reader.read_failures(prefix)

    async def note_uptime(self, uptime: Uptime) -> None:
        await self._reader.note_uptime(uptime)

    async def read_uptimes(self, since: int) -> list[Uptime]:
        return await self._reader.read_uptimes(since)

    async def orphans(self) -> dict[str, int]:
        return await self._reader.orphans()

    def forfeit(self) -> None:
        self.valid_until, self._forfeited = -math.inf, True

    async def release(self) -> None:
        self.valid_until = -math.inf
        if self._lease is not None:
            await self._connection.fetch(_FENCE, self._lease)
            self._lease = None

    async def close(self) -> None:
        self.valid_until = -math.inf
        await self._pruner.stop()
        self._reader.close()
        self._connection.drop()

    def _reset(self) -> None:
        self._batch = 0
        self._heads: dict[str, Head] = {}
        self._last_failed = False  # Whether the last numbered batch failed.
        self._forfeited = False
        self._claim_in_doubt = self._wake_in_doubt = False
        self._unlisted = False  # Whether we may own matches that we have not listed yet.
        self._unloaded = []  # The rows of _OWNED that `claim` has yet to return.

    async def _wait_for_old_lease(self) -> None:
        """After a crash, let the old lease expire, so that the first claim gets its matches.

        The old lease can't be fenced early. Its holder may be a live node of the same name, which
        relies on the lease until its `valid_until`.
        """
        left = await self._connection.value(_OLD_LEASE_LEFT, self._node)
        if left is not None and left > 0:
            await asyncio.sleep(min(left, self._lease_seconds) + 0.02)

    async def _send(self, statement: str, *arguments: object) -> Any:
        """Run a statement as the next numbered batch. After a failure, the number is used again."""
        last_failed, self._last_failed = self._last_failed, True
        began = time.monotonic()
        result = await self._connection.value(
            statement, self._lease, self._batch + 1, self._term, last_failed, *arguments
        )
        if result is None or result is False or self._forfeited:
            raise self._fenced("This node has lost its lease, and other nodes may run its matches.")
        self._batch += 1
        self._last_failed = False
        self.valid_until = began + self._lease_seconds * TRUSTED
        return result

    async def _write(self, heads: Sequence[Head], parts: Sequence[Part]) -> None:
        columns = *_columns(heads, 5), *_columns(parts, 4), *_columns(too_long(parts), 2)
        await self._send(_COMMIT, *columns)

    async def _settle_claim(self) -> None:
        """If the last claim failed, send an empty batch to use up its number.

        The claim may have committed. The database would then take events with the same number for a
        retry, and not store them.
        """
        if self._claim_in_doubt:
            await self._write((), ())
            self._claim_in_doubt = False
            self._unlisted = True

    async def _load(self, some: Sequence[Any]) -> list[Chapter]:
        """Load the last chapters of newly owned matches, given as rows of _OWNED."""
        if not some:
            return []
        heads = [Head(match, game, last, parts, False) for match, game, last, parts, _ in some]
        ids, _, last, _, causes = _columns(some, 5)
        rows = await self._connection.fetch(_LOAD, ids, last)
        self._heads.update(zip(ids, heads, strict=True))
        chapters = zip(last_chapters(heads, map(Part._make, rows)), causes, strict=True)
        return [replace(chapter, failure=cause) for chapter, cause in chapters]

    def _fenced(self, reason: str) -> FencedError:
        self.valid_until = -math.inf
        return FencedError(reason)


def _columns(rows: Sequence[Sequence[Any]], width: int) -> list[tuple[Any, ...]]:
    """Turn rows into `width` columns, which the SQL functions take as arrays."""
    return list(zip(*rows, strict=True)) if rows else [()] * width
