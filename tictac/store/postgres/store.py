"""The PostgreSQL store: a lease, numbered batches and takeover. The fence itself is in v1.sql."""

import asyncio
import math
import time
import uuid
from collections.abc import Collection, Sequence
from datetime import timedelta
from typing import Any

from tictac.store.base import Batch, Chapter, FencedError, Store
from tictac.store.events import Snapshot
from tictac.store.parts import LAST_CHAPTER, Head, Part, bind_last, cut, gather, outgrown
from tictac.store.postgres.address import Address
from tictac.store.postgres.archive import Archive
from tictac.store.postgres.schema import migrate
from tictac.store.postgres.session import Session
from tictac.store.pruning import Pruner

LEASE = 5.0
PATIENCE = 2.5
TRUSTED = 0.9
"""The part of a lease that a node relies on. The rest allows for clocks that disagree."""

MOST_CLAIMED = 5000
_MATCHES_A_LOAD = 250

_COMMIT = f"SELECT tictac_commit({', '.join(f'${n}' for n in range(1, 16))})"
_CLAIM = "SELECT tictac_claim($1, $2, $3, $4, $5, $6, $7)"
_START = """
INSERT INTO tictac_leases (id, node, expires) VALUES ($1, $2, clock_timestamp() + $3::interval)
"""
_FENCE = "UPDATE tictac_leases SET fenced = coalesce(fenced, clock_timestamp()) WHERE id = $1"
_PREDECESSOR = """
SELECT extract(epoch FROM max(expires) - clock_timestamp())::float8 FROM tictac_leases AS l
WHERE node = $1 AND fenced IS NULL
    AND EXISTS (SELECT FROM tictac_matches WHERE owner = l.id AND closed IS NULL)
"""
_OWNED = """
SELECT id, game, chapter, parts, false FROM tictac_matches WHERE owner = $1 AND closed IS NULL
"""
_LOAD = """
SELECT id, chapter, number, events
FROM unnest($1::text[], $2::integer[]) AS head (id, chapter) JOIN tictac_parts USING (id, chapter)
"""


class PostgresStore(Store):
    """Keeps every node's matches in one database, and closed ones for `keep` seconds.

    A node that has not renewed its lease for `lease` seconds loses its matches to the others.
    A host that has not answered for `patience` seconds is given up for the next.
    """

    shared = True
    spacing = 0.004

    def __init__(
        self, url: str, *, node: str, keep: float, lease: float = LEASE, patience: float = PATIENCE
    ) -> None:
        self.valid_until = -math.inf
        self._address = Address(url)
        self._node = node
        self._term = timedelta(seconds=lease)
        self._seconds = lease
        self._session = Session(self._address, f"tictac {node}", patience)
        self._archive = Archive(Session(self._address, f"tictac {node} reads", patience), keep)
        self._pruner = Pruner(self._archive.prune, keep)
        self._lease: uuid.UUID | None = None
        self._forget()

    def __str__(self) -> str:
        return str(self._address)

    async def open(self) -> None:
        self.valid_until = -math.inf
        await migrate(self._session)
        await self.release()
        await self._outwait_predecessor()
        self._forget()
        self._lease = uuid.uuid4()
        began = time.monotonic()
        await self._session.fetch(_START, self._lease, self._node, self._term)
        self.valid_until = began + self._seconds * TRUSTED
        self._archive.open()
        self._pruner.start()

    async def claim(self, games: Collection[str], nodes: int) -> list[Chapter]:
        await self._settle_claim()
        self._claim_in_doubt = True
        taken = await self._send(_CLAIM, list(games), max(nodes, 1), MOST_CLAIMED)
        self._claim_in_doubt = False
        self._unloaded |= taken > 0
        return await self._load() if self._unloaded else []

    async def commit(self, batch: Batch) -> None:
        await self._settle_claim()
        logs = gather(batch, {})
        for match, events in logs.items():
            if match not in self._heads and type(events[0]) is not Snapshot:
                raise self._fenced(f"This node wrote to match {match}, which it does not own.")
        heads, parts = cut(logs, self._heads)
        await self._write(heads, parts)
        for head in heads:
            if head.closed:
                self._heads.pop(head.match, None)
            else:
                self._heads[head.match] = head

    async def read(self, match: str, chapter: int | None = None) -> Chapter | None:
        if not match.isprintable() or (chapter or 0) > LAST_CHAPTER:
            return None
        return await self._archive.read(match, chapter)

    async def orphans(self) -> dict[str, int]:
        return await self._archive.orphans()

    def forfeit(self) -> None:
        self.valid_until, self._forfeited = -math.inf, True

    async def release(self) -> None:
        self.valid_until = -math.inf
        if self._lease is not None:
            await self._session.fetch(_FENCE, self._lease)
            self._lease = None

    async def close(self) -> None:
        self.valid_until = -math.inf
        await self._pruner.stop()
        self._archive.close()
        self._session.drop()

    def _forget(self) -> None:
        self._batch = 0
        self._heads: dict[str, Head] = {}
        self._shaken = False  # Whether the last numbered batch failed.
        self._forfeited = False
        self._claim_in_doubt = False
        self._unloaded = False  # Whether we may own matches that `claim` has not returned.

    async def _outwait_predecessor(self) -> None:
        """After a crash, wait out the old lease, so that the first claim finds its matches.

        Fencing it early would break its `valid_until`, should it be a live node of the same name.
        """
        left = await self._session.value(_PREDECESSOR, self._node)
        if left is not None and left > 0:
            await asyncio.sleep(min(left, self._seconds) + 0.02)

    async def _send(self, statement: str, *arguments: object) -> Any:
        """Run the next numbered batch. Until it succeeds, its number stays the next."""
        shaken, self._shaken = self._shaken, True
        began = time.monotonic()
        result = await self._session.value(
            statement, self._lease, self._batch + 1, self._term, shaken, *arguments
        )
        if result is None or result is False or self._forfeited:
            raise self._fenced("This node has lost its lease, and other nodes may run its matches.")
        self._batch += 1
        self._shaken = False
        self.valid_until = began + self._seconds * TRUSTED
        return result

    async def _write(self, heads: Sequence[Head], parts: Sequence[Part]) -> None:
        columns = *_columns(heads, 5), *_columns(parts, 4), *_columns(outgrown(parts), 2)
        await self._send(_COMMIT, *columns)

    async def _settle_claim(self) -> None:
        """Use up a failed claim's number: events sent under it could pass for a retry."""
        if self._claim_in_doubt:
            await self._write((), ())
            self._claim_in_doubt = False
            self._unloaded = True

    async def _load(self) -> list[Chapter]:
        """Newly owned matches. If that takes long, the rest wait until the lease is renewed."""
        enough = time.monotonic() + self._seconds / 5
        rows = await self._session.fetch(_OWNED, self._lease)
        heads = [Head(*row) for row in rows if row[0] not in self._heads]
        chapters: list[Chapter] = []
        while some := heads[len(chapters) : len(chapters) + _MATCHES_A_LOAD]:
            ids, _, last, _, _ = _columns(some, 5)
            rows = await self._session.fetch(_LOAD, ids, last)
            chapters += bind_last(some, map(Part._make, rows))
            if time.monotonic() > enough:
                break
        self._heads.update((head.match, head) for head in heads[: len(chapters)])
        self._unloaded = len(chapters) < len(heads)
        return chapters

    def _fenced(self, reason: str) -> FencedError:
        self.valid_until = -math.inf
        return FencedError(reason)


def _columns(rows: Sequence[tuple[object, ...]], width: int) -> list[tuple[object, ...]]:
    return list(zip(*rows, strict=True)) if rows else [()] * width
