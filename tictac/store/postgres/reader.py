"""Reads and prunes matches on a second connection, so that commits never wait for either."""

from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from datetime import timedelta

from msgspec.structs import replace

from tictac.store.base import (
    KEPT_UPTIMES,
    MOST_FOUND,
    Chapter,
    Sleeper,
    SleepSchedule,
    StoreError,
    Uptime,
)
from tictac.store.parts import Head, Part, from_records, from_rows
from tictac.store.postgres.connection import PostgresConnection
from tictac.store.postgres.schema import migrate
from tictac.store.turns import Turns

PRUNE_ROWS = 5000
_FOR_EVER = 1000 * 365 * 86400

# Reads the head and the parts in one statement, so that they agree. The fifth column says whether
# the match was last written by its owner's latest batch. Only that batch can be visible and not yet
# replicated, because a node starts a batch only when the one before is confirmed.
_READ = """
SELECT m.game, m.chapter, m.parts, m.closed IS NOT NULL,
    EXISTS (SELECT FROM tictac_leases AS l WHERE l.id = m.owner AND l.batch = m.batch),
    ARRAY(
        SELECT (id, chapter, number, events) FROM tictac_parts
        WHERE id = $1 AND chapter = (
            SELECT min(chapter) FROM tictac_parts
            WHERE id = $1 AND chapter >= coalesce($2, m.chapter))
        ORDER BY number),
    (SELECT cause FROM tictac_failures WHERE id = $1),
    EXISTS (SELECT FROM tictac_sleepers WHERE id = $1),
    pg_postmaster_start_time()
FROM tictac_matches AS m
WHERE {guard} AND m.id = $1 AND m.chapter >= coalesce($2, m.chapter)
    AND (m.closed IS NULL OR m.closed > now() - $3::interval)
"""
# A pooler may have moved to another server since the read, and a write there would prove nothing.
_CONFIRM = """
UPDATE tictac_format SET version = version WHERE {guard} RETURNING pg_postmaster_start_time()
"""
_NOTE = """
INSERT INTO tictac_failures SELECT $1::text, $2::text WHERE {guard}
ON CONFLICT (id) DO UPDATE SET cause = $2
"""
_ERASE = "DELETE FROM tictac_failures WHERE {guard} AND id = $1"
_FAILURES = "SELECT id, cause FROM tictac_failures WHERE {guard} AND starts_with(id, $1)"
# Only a new row makes it look for old ones to remove.
_NOTE_UPTIME = """
WITH trimmed AS (
    DELETE FROM tictac_uptimes WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM tictac_uptimes
        WHERE NOT EXISTS (SELECT FROM tictac_uptimes WHERE run = $1 AND began = $2)
            AND until < (SELECT until FROM tictac_uptimes ORDER BY until DESC OFFSET $4 LIMIT 1)
        FOR UPDATE SKIP LOCKED))
)
INSERT INTO tictac_uptimes AS u SELECT $1::text, $2::bigint, $3::bigint WHERE {guard}
ON CONFLICT (run, began) DO UPDATE SET until = greatest(u.until, $3)
"""
_UPTIMES = "SELECT run, began, until FROM tictac_uptimes WHERE {guard} AND until >= $1"
_SCHEDULE = """
SELECT (SELECT coalesce(sum(sleepers), 0)::bigint FROM tictac_sleeper_counts), ARRAY(
    SELECT (id, due) FROM unnest($1::text[]) AS wanted (game), LATERAL (
        SELECT id, due FROM tictac_sleepers WHERE game = wanted.game AND due IS NOT NULL
        ORDER BY due LIMIT $2) AS first
    ORDER BY due LIMIT $2)
WHERE {guard}
"""
_FIND = """
SELECT id, record FROM tictac_sleepers WHERE {guard} AND id = ANY (ARRAY(
    SELECT id FROM unnest($1::text[]) AS wanted (name), LATERAL (
        SELECT id FROM tictac_sleeper_names WHERE name = wanted.name AND invited = $2 LIMIT $3
    ) AS found))
"""
_SOME = "SELECT id, record FROM tictac_sleepers WHERE {guard} LIMIT $1"
_PRUNE = "SELECT tictac_prune($1, $2) WHERE {guard}"
_ORPHANS = """
SELECT game, count(*) FROM tictac_matches
WHERE {guard} AND closed IS NULL
    AND owner = ANY (ARRAY(SELECT id FROM tictac_leases WHERE fenced IS NOT NULL))
GROUP BY game
"""


class PostgresReader:
    """Reads any node's matches, running or closed. Callers take turns on the one connection."""

    def __init__(self, connection: PostgresConnection, keep: float) -> None:
        self._connection = connection
        self._keep = timedelta(seconds=min(keep, _FOR_EVER))
        self._turns = Turns("The database is not keeping up with reads.")
        self._closed = False

    async def read(self, match: str, chapter: int | None) -> Chapter | None:
        """Implements `Store.read`. The result has been replicated, so no failover can undo it."""
        async with self._exclusive():
            rows = await self._connection.fetch(_READ, match, chapter, self._keep)
            if not rows:
                return None
            game, last, count, closed, in_doubt, parts, cause, asleep, server = rows[0]
            # Wait for replication by making a write: the server confirms a write only once
            # everything before it has been replicated.
            if in_doubt and await self._connection.value(_CONFIRM) != server:
                raise StoreError("The database moved to another server during a read.")
        found = from_rows(Head(match, game, last, count, closed), [Part(*part) for part in parts])
        return replace(found, failure=cause or "", asleep=asleep)

    async def note_failure(self, match: str, cause: str) -> None:
        """Implements `Store.note_failure`."""
        async with self._exclusive():
            await self._connection.fetch(*((_NOTE, match, cause) if cause else (_ERASE, match)))

    async def read_failures(self, prefix: str) -> dict[str, str]:
        """Implements `Store.read_failures`."""
        async with self._exclusive():
            return {row[0]: row[1] for row in await self._connection.fetch(_FAILURES, prefix)}

    async def note_uptime(self, uptime: Uptime) -> None:
        """Implements `Store.note_uptime`."""
        row = uptime.run, uptime.began, uptime.until
        async with self._exclusive():
            await self._connection.fetch(_NOTE_UPTIME, *row, KEPT_UPTIMES - 1)

    async def read_uptimes(self, since: int) -> list[Uptime]:
        """Implements `Store.read_uptimes`."""
        async with self._exclusive():
            return [Uptime(*row) for row in await self._connection.fetch(_UPTIMES, since)]

    async def read_schedule(self, games: Collection[str], most: int) -> SleepSchedule:
        """Implements `Store.read_schedule`."""
        async with self._exclusive():
            [(count, first)] = await self._connection.fetch(_SCHEDULE, list(games), most)
        return SleepSchedule(count, first)

    async def find_sleepers(self, names: Collection[str], invited: bool) -> list[Sleeper]:
        """Implements `Store.find_sleepers`."""
        async with self._exclusive():
            rows = await self._connection.fetch(_FIND, list(names), invited, MOST_FOUND)
        return from_records(rows)

    async def list_sleepers(self, most: int) -> list[Sleeper]:
        """Implements `Store.list_sleepers`."""
        async with self._exclusive():
            return from_records(await self._connection.fetch(_SOME, most))

    async def orphans(self) -> dict[str, int]:
        """Implements `Store.orphans`."""
        async with self._exclusive():
            return {row["game"]: row["count"] for row in await self._connection.fetch(_ORPHANS)}

    async def prune(self) -> bool:
        """Remove a bounded number of expired rows. True if there may be more."""
        async with self._exclusive():
            return bool(await self._connection.value(_PRUNE, self._keep, PRUNE_ROWS))

    async def open(self) -> None:
        """Make or update the tables, and accept calls again after `close`."""
        self._closed = False
        async with self._exclusive():
            await migrate(self._connection)

    def close(self) -> None:
        """Drop the connection, and fail every call that is waiting for it."""
        self._closed = True
        self._connection.drop()

    @asynccontextmanager
    async def _exclusive(self) -> AsyncIterator[None]:
        async with self._turns.take():
            try:
                if self._closed:
                    raise StoreError("The connection to the database is closed.")
                yield
            finally:
                if self._closed:
                    self._connection.drop()
