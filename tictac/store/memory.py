"""A store that lasts as long as its process."""

from collections import deque
from collections.abc import Collection

from tictac.store.base import Batch, Chapter, Store
from tictac.store.events import Closed, Event, Snapshot

KEPT_CHAPTERS = 16


class MemoryStore(Store):
    """Keeps the latest chapters of each match, and the latest `keep` closed matches."""

    def __init__(self, keep: int = 10_000) -> None:
        self._keep = keep
        self._latest: dict[str, list[Event]] = {}
        self._earlier: dict[str, list[list[Event]]] = {}
        self._closed: deque[str] = deque()
        self._unclaimed: list[str] = []

    def __str__(self) -> str:
        return "memory"

    async def open(self) -> None:
        self._unclaimed = [
            match for match, events in self._latest.items() if type(events[-1]) is not Closed
        ]

    async def claim(self, games: Collection[str], nodes: int) -> list[Chapter]:
        matches, self._unclaimed = self._unclaimed, []
        return [Chapter(match, list(self._latest[match])) for match in matches]

    async def commit(self, batch: Batch) -> None:
        for match, event in batch:
            if type(event) is Snapshot:
                self._open_chapter(match)
            self._latest[match].append(event)
            if type(event) is Closed:
                self._closed.append(match)
        while len(self._closed) > self._keep:
            oldest = self._closed.popleft()
            del self._latest[oldest]
            self._earlier.pop(oldest, None)

    async def read(self, match: str, chapter: int | None = None) -> Chapter | None:
        latest = self._latest.get(match)
        if latest is None:
            return None
        for events in [latest] if chapter is None else [*self._earlier.get(match, ()), latest]:
            opening = events[0]
            if isinstance(opening, Snapshot) and opening.chapter >= (chapter or 0):
                return Chapter(match, list(events), closed=type(latest[-1]) is Closed)
        return None

    async def close(self) -> None:
        """There is nothing to let go of."""

    def _open_chapter(self, match: str) -> None:
        if match in self._latest:
            earlier = self._earlier.setdefault(match, [])
            earlier.append(self._latest[match])
            del earlier[: 1 - KEPT_CHAPTERS]
        self._latest[match] = []
