"""Reading and pruning, on a connection of their own so that commits never wait for them."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import timedelta

from tictac.store.base import Chapter, StoreError
from tictac.store.parts import Head, Part, bind
from tictac.store.postgres.session import Session

PRUNE_ROWS = 5000
MAX_READERS = 512
LONGEST_QUEUEING = 5.0
_FOR_EVER = 1000 * 365 * 86400

# One statement, so that the head and the parts agree. A node starts a batch only when the one
# before is confirmed, so only a lease's latest batch can be visible and yet not replicated.
_READ = """
SELECT m.game, m.chapter, m.parts, m.closed IS NOT NULL,
    EXISTS (SELECT FROM tictac_leases AS l WHERE l.id = m.owner AND l.batch = m.batch),
    ARRAY(
        SELECT (id, chapter, number, events) FROM tictac_parts
        WHERE id = $1 AND chapter = (
            SELECT min(chapter) FROM tictac_parts
            WHERE id = $1 AND chapter >= coalesce($2, m.chapter))
        ORDER BY number)
FROM tictac_matches AS m
WHERE m.id = $1 AND m.chapter >= coalesce($2, m.chapter)
    AND (m.closed IS NULL OR m.closed > now() - $3::interval)
"""
_CONFIRM = "UPDATE tictac_format SET version = version"
_ORPHANS = """
SELECT game, count(*) FROM tictac_matches
WHERE closed IS NULL AND owner = ANY (ARRAY(SELECT id FROM tictac_leases WHERE fenced IS NOT NULL))
GROUP BY game
"""


class Archive:
    """Any node's matches, running or closed, for any number of callers in turn."""

    def __init__(self, session: Session, keep: float) -> None:
        self._session = session
        self._keep = timedelta(seconds=min(keep, _FOR_EVER))
        self._lock = asyncio.Lock()
        self._callers = 0
        self._closed = False

    async def read(self, match: str, chapter: int | None) -> Chapter | None:
        """A chapter as `Store.read` promises it. No failover can take back what it says."""
        async with self._turn():
            rows = await self._session.fetch(_READ, match, chapter, self._keep)
            if not rows:
                return None
            game, last, count, closed, in_doubt, parts = rows[0]
            if in_doubt:
                # A write is confirmed only once everything before it has been replicated.
                await self._session.fetch(_CONFIRM)
        return bind(Head(match, game, last, count, closed), [Part(*part) for part in parts])

    async def orphans(self) -> dict[str, int]:
        """As `Store.orphans` promises."""
        async with self._turn():
            return {row["game"]: row["count"] for row in await self._session.fetch(_ORPHANS)}

    async def prune(self) -> bool:
        """Remove a bounded number of expired rows. True if there may be more."""
        async with self._turn():
            more = await self._session.value("SELECT tictac_prune($1, $2)", self._keep, PRUNE_ROWS)
        return bool(more)

    def open(self) -> None:
        """Let callers in."""
        self._closed = False

    def close(self) -> None:
        """Hang up, and fail everybody who is waiting."""
        self._closed = True
        self._session.drop()

    @asynccontextmanager
    async def _turn(self) -> AsyncIterator[None]:
        await self._queue()
        try:
            if self._closed:
                raise StoreError("The connection to the database is closed.")
            yield
        finally:
            self._lock.release()
            if self._closed:
                self._session.drop()

    async def _queue(self) -> None:
        self._callers += 1
        try:
            async with asyncio.timeout(LONGEST_QUEUEING if self._callers <= MAX_READERS else 0):
                await self._lock.acquire()
        except TimeoutError:
            raise StoreError("The database is not keeping up with reads.") from None
        finally:
            self._callers -= 1
