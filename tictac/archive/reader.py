"""Reads archived logs, for the calls about a match that no store has any more."""

import asyncio
from dataclasses import dataclass, field

from msgspec.structs import replace

from tictac.archive import pieces
from tictac.archive.requests import LogPiece, ReadLogPiece
from tictac.cluster.catalogue import Catalogue
from tictac.cluster.locator import MAX_HOPS
from tictac.cluster.messages import STORE_AWAY
from tictac.records.access import Records
from tictac.rules.refusal import Refusal
from tictac.store.base import Chapter, Store, StoreError
from tictac.store.records.request import RecordsAwayError, RefusalError

AT_ONCE = 4
"""Reads by one node. Anybody can ask about ids, and that must not crowd logins out."""
READ_SECONDS = 3.0


@dataclass
class ArchiveReader:
    """Sends no request while the cluster has no records."""

    records: Records
    store: Store
    catalogue: Catalogue
    _turns: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(AT_ONCE))

    async def find(self, match: str, hops: int) -> str | Chapter | Refusal | None:
        """For the locator: the last chapter, or a node that has the game if this one lacks it."""
        try:
            if (chapter := await self.read(match)) is None:
                return None
            failures = await self.store.read_failures(match)
        except RefusalError as error:
            return error.refusal
        except StoreError:
            return STORE_AWAY
        hosts = [node for node, games in self.catalogue.by_node.items() if chapter.game in games]
        if hosts and self.records.keeper.router.name not in hosts and hops < MAX_HOPS:
            return min(hosts)
        return replace(chapter, failure=failures.get(match, ""))

    async def read(self, match: str, chapter: int | None = None) -> Chapter | None:
        """Like `Store.read`, but it raises RefusalError."""
        if not self.records.exist:
            return None
        try:
            async with asyncio.timeout(READ_SECONDS), self._turns:
                found = await self._read_pieces(match, chapter)
        except TimeoutError:
            raise RecordsAwayError from None
        return pieces.join(match, found) if found else None

    async def _read_pieces(self, match: str, chapter: int | None) -> list[LogPiece]:
        found: list[LogPiece] = []
        while not found or len(found) < found[0].pieces:
            request = ReadLogPiece(match, found[0].chapter if found else chapter, len(found))
            if (piece := await self.records.run(request)) is None:
                return []
            found.append(piece)
        return found
