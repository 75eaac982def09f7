"""Reads a match's earlier chapters: from its store or, once that has lost them, the archive."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from tictac.engine.state import MatchState
from tictac.store.base import Chapter, Store, StoreError
from tictac.store.records.request import RefusalError


@dataclass
class PastLogs:
    """A store may prune a finished match at any moment, even between two pages of its history."""

    read_archived: Callable[[str, int], Awaitable[Chapter | None]] | None = None
    """node/club/archive.py sets it."""

    async def read(self, store: Store, match: MatchState, last: int, number: int) -> Chapter | None:
        """Like `Store.read`. `last` is the number of the match's last chapter."""
        stored = await store.read(match.id, number)
        is_whole = stored is not None and stored.opening is not None
        if is_whole or number > last or match.phase != "finished" or not self.read_archived:
            return stored
        try:
            return await self.read_archived(match.id, number) or stored
        except RefusalError as error:
            raise StoreError(error.refusal.reason) from None
