"""A store in memory, which is lost when the process ends."""

import bisect
import itertools
from collections import OrderedDict
from collections.abc import Collection, Sequence

from msgspec.structs import replace

from tictac.engine.events import Closed, LogEntry, Snapshot, decode_events, encode_events
from tictac.store.base import (
    KEPT_UPTIMES,
    MOST_FOUND,
    Batch,
    Chapter,
    Sleeper,
    SleepSchedule,
    Store,
    Uptime,
)

KEPT_EVENTS = 4000
"""A match's earliest chapters are dropped while those before its last hold more events."""


class MemoryStore(Store):
    """Keeps the latest chapters of each match, and the latest `keep` closed matches."""

    def __init__(self, keep: int = 10_000) -> None:
        self._keep = keep
        self._latest: dict[str, list[LogEntry]] = {}
        self._earlier: dict[str, list[list[LogEntry]]] = {}
        self._closed: OrderedDict[str, bytes] = OrderedDict()
        """The last chapters of closed matches. They are encoded, which takes far less memory."""
        self._unclaimed: list[str] = []
        self._failures: dict[str, str] = {}
        self._uptimes: dict[tuple[str, int], int] = {}
        self._sleepers: dict[str, Sleeper] = {}
        self._deadlines: list[tuple[int, str]] = []
        """The sleepers' deadlines and ids, in order."""
        self._named: dict[tuple[str, bool], dict[str, Sleeper]] = {}

    def __str__(self) -> str:
        return "memory"

    async def open(self) -> None:
        self._unclaimed = [match for match in self._latest if match not in self._sleepers]

    async def claim(self, games: Collection[str], nodes: int) -> list[Chapter]:
        matches, self._unclaimed = self._unclaimed, []
        return [self._chapter(match, self._latest[match]) for match in matches]

    async def commit(self, batch: Batch) -> None:
        latest = self._latest
        for match, event in batch:
            if (kind := type(event)) is Snapshot:
                self._open_chapter(match)
            latest[match].append(event)
            if kind is Closed:
                self._closed[match] = encode_events(latest.pop(match))
        while len(self._closed) > self._keep:
            oldest, _ = self._closed.popitem(last=False)
            self._earlier.pop(oldest, None)

    async def sleep(self, sleepers: Sequence[Sleeper]) -> None:
        for sleeper in sleepers:
            self._sleepers[sleeper.match] = sleeper
            if sleeper.due is not None:
                bisect.insort(self._deadlines, (sleeper.due, sleeper.match))
            for name in sleeper.names():
                self._named.setdefault(name, {})[sleeper.match] = sleeper

    async def wake(self, matches: Sequence[str], games: Collection[str]) -> list[Chapter]:
        return [self._wake(match) for match in matches if match in self._sleepers]

    async def read_schedule(self, games: Collection[str], most: int) -> SleepSchedule:
        first = [(match, due) for due, match in self._deadlines[:most]]
        return SleepSchedule(len(self._sleepers), first)

    async def find_sleepers(self, names: Collection[str], invited: bool = False) -> list[Sleeper]:
        each = (self._named.get((name, invited), {}).items() for name in names)
        found = itertools.islice(itertools.chain.from_iterable(each), MOST_FOUND * len(names))
        return list(dict(found).values())

    async def list_sleepers(self, most: int) -> list[Sleeper]:
        return list(itertools.islice(self._sleepers.values(), most))

    async def read(self, match: str, chapter: int | None = None) -> Chapter | None:
        closed = self._closed.get(match)
        latest = self._latest.get(match) if closed is None else decode_events(closed)
        if latest is None:
            return None
        for events in [latest] if chapter is None else [*self._earlier.get(match, ()), latest]:
            opening = events[0]
            if isinstance(opening, Snapshot) and opening.chapter >= (chapter or 0):
                return self._chapter(match, events)
        return None

    async def note_failure(self, match: str, cause: str) -> None:
        if cause:
            self._failures[match] = cause
        else:
            self._failures.pop(match, None)

    async def read_failures(self, prefix: str) -> dict[str, str]:
        return {key: cause for key, cause in self._failures.items() if key.startswith(prefix)}

    async def note_uptime(self, uptime: Uptime) -> None:
        key = uptime.run, uptime.began
        self._uptimes[key] = max(uptime.until, self._uptimes.get(key, uptime.until))
        if len(self._uptimes) > KEPT_UPTIMES:
            del self._uptimes[min(self._uptimes, key=self._uptimes.__getitem__)]

    async def read_uptimes(self, since: int) -> list[Uptime]:
        return [Uptime(*key, until) for key, until in self._uptimes.items() if until >= since]

    async def close(self) -> None:
        """Do nothing: this store has no files or connections."""

    def _chapter(self, match: str, events: list[LogEntry]) -> Chapter:
        failure, asleep = self._failures.get(match, ""), match in self._sleepers
        return Chapter(match, list(events), match in self._closed, failure=failure, asleep=asleep)

    def _wake(self, match: str) -> Chapter:
        sleeper = self._sleepers.pop(match)
        if sleeper.due is not None:
            del self._deadlines[bisect.bisect_left(self._deadlines, (sleeper.due, match))]
        for name in sleeper.names():
            del self._named[name][match]
            if not self._named[name]:
                del self._named[name]
        return replace(self._chapter(match, self._latest[match]), slept_as=sleeper)

    def _open_chapter(self, match: str) -> None:
        if match in self._latest:
            earlier = self._earlier.setdefault(match, [])
            earlier.append(self._latest[match])
            while sum(map(len, earlier)) > KEPT_EVENTS:
                del earlier[0]
        self._latest[match] = []
