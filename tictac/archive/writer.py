"""Copies a finished match from its store into the records."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass

from tictac.archive import pieces
from tictac.archive.requests import ArchiveMatch, LogPiece
from tictac.archive.summary import SummaryBuilder
from tictac.engine.events import Closed
from tictac.matches.bus import MatchEnded
from tictac.records.access import Records
from tictac.store.base import Chapter, Store, StoreError


@dataclass
class ArchiveWriter:
    """Subscribes to endings. A store prunes only closed matches, and this returns before that."""

    records: Records
    store: Store
    most_bytes: int
    """How much of a log one request may carry."""

    async def archive(self, ending: MatchEnded) -> None:
        """Most logs take one write. A longer one is invisible until its last write."""
        match, builder = ending.match, SummaryBuilder()
        if not match.accounts():
            return
        if (last := await self.store.read(match.id)) is None:
            raise StoreError(f"Match {match.id} is not in the store.")
        times = [it.at for it in last.events if not isinstance(it, Closed)]
        ended = max(times, default=0) or self.records.environment.time.wall_ms()
        batch: list[LogPiece] = []
        async for number, chapter in self._chapters(last):
            if chapter.opening is not None:
                builder.read(chapter.events)
            for piece in pieces.cut(number, await _compress(chapter), self.most_bytes):
                if sum(len(it.data) for it in (*batch, piece)) > self.most_bytes:
                    if not await self.records.run(ArchiveMatch(match.id, ended, batch)):
                        return
                    batch = []
                batch.append(piece)
        summary = builder.summary(ending.game.name, match, ended)
        await self.records.run(ArchiveMatch(match.id, ended, batch, summary))

    async def _chapters(self, last: Chapter) -> AsyncIterator[tuple[int, Chapter]]:
        """Every chapter that the store has, with its number. A damaged one has no events."""
        number = 0
        while last.opening is None or number < last.opening.chapter:
            if (chapter := await self.store.read(last.match, number)) is None:
                return
            number = max(number, chapter.opening.chapter) if chapter.opening else number
            yield number, chapter
            number += 1
        if number == last.opening.chapter:
            yield number, last


async def _compress(chapter: Chapter) -> bytes:
    parts = []
    for part in pieces.compress(chapter.events):
        parts.append(part)
        await asyncio.sleep(0)
    return b"".join(parts)
