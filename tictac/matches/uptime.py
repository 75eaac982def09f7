"""Measures and stores when this node could serve matches, so that no clock pays for an outage."""

import asyncio
import contextlib
from collections import deque
from typing import Final

from msgspec.structs import replace

from tictac.matches.journal import Journal
from tictac.store.base import HELD, KEPT_UPTIMES, Store, StoreError, Uptime
from tictac.system.environment import TimeSource
from tictac.system.tasks import TaskSet, wait_at_most

BEAT: Final = 0.4
"""Seconds between two records while a clock runs in memory. A crash hands back no more."""
SLOWEST_BEAT: Final = 30.0
HANDED_BACK: Final = 0.01
"""With only sleeping clocks, a crash hands back at most this share of the least time left."""
STALL: Final = 1.0
"""A beat that is this many seconds late shows that the node was not running."""
JUMP: Final = 2000
"""Milliseconds by which the wall clock may run ahead, as after a suspend, before it is followed."""
SKEW: Final = 600_000
"""Milliseconds by which other nodes' wall clocks may differ from ours."""


class UptimeLedger:
    """Keeps the Uptimes of this run of the node, and a copy of those that other runs have stored.

    It does nothing while no match has Clocks.
    """

    def __init__(self, store: Store, journal: Journal, time: TimeSource, run: str) -> None:
        self.run = run
        self._store, self._journal, self._time = store, journal, time
        self._offset = time.wall_ms() - int(time.now() * 1000)
        self._own: deque[Uptime] = deque(maxlen=KEPT_UPTIMES)
        self._goes_on_until = 0
        """If nothing is seen of the node by this time, its latest Uptime has ended."""
        self._noted: Uptime | None = None
        self._others: list[Uptime] = []
        """Sorted by `until`."""
        self._read_at = 0
        self._holds: dict[str, set[int]] = {}
        """When each match that has been set aside was."""
        self._awake: set[str] = set()
        self._sleepers_due: int | None = None
        self._tasks = TaskSet()

    def now(self) -> int:
        """Milliseconds since 1970, on a clock that never goes back."""
        return int(self._time.now() * 1000) + self._offset

    def add(self, match: str) -> None:
        """Record uptime closely, for a match in memory that has Clocks."""
        self._awake.add(match)
        self._start()

    def discard(self, match: str) -> None:
        self._awake.discard(match)

    def sleepers_due(self, due: int | None) -> None:
        """Record uptime for the sleeping matches, whose first deadline is at this time."""
        self._sleepers_due = due
        if due is not None:
            self._start()

    async def hold(self, match: str) -> None:
        """Charge a match that is being set aside for no more time, until it runs again."""
        now = self.now()
        self._holds.setdefault(match, set()).add(now)
        with contextlib.suppress(StoreError):  # The journal reports that.
            await self._store.note_uptime(Uptime(HELD + match, now, now))

    def held_at(self, match: str, since: int) -> int | None:
        """When a match was first set aside since then, if it was."""
        holds = self._holds.get(match)
        return min((at for at in holds if at >= since), default=None) if holds else None

    def served(self, run: str, since: int, until: int) -> int:
        """For how many milliseconds between two times that run was up or, for "", any node was."""
        self._see()
        if run == self.run and self._own and (last := self._own[-1]).began <= since:
            return max(0, min(last.until, until) - since)
        spans = []
        for uptimes in (self._own, self._others):
            for it in reversed(uptimes):
                if it.until <= since:
                    break
                if run in ("", it.run):
                    spans.append((it.began, min(it.until, until)))
        total, reached = 0, since
        for began, ended in sorted(spans):
            total += max(0, ended - max(began, reached))
            reached = max(reached, ended)
        return total

    async def refresh(self) -> None:
        """Read what other runs have recorded, before loading their matches. Raises StoreError."""
        if self._read_at and not self._store.shared:
            return
        now = self.now()
        read = await self._store.read_uptimes(max(0, self._read_at - SKEW))
        for it in read:
            if it.run.startswith(HELD):
                self._holds.setdefault(it.run.removeprefix(HELD), set()).add(it.began)
        latest = {(it.run, it.began): it for it in sorted([*self._others, *read], key=_until)}
        others = [it for it in latest.values() if it.run != self.run and it.until > it.began]
        self._others, self._read_at = sorted(others, key=_until)[-KEPT_UPTIMES:], now

    async def stop(self) -> None:
        """Record the last moment of service, before the matches are given up."""
        beating = len(self._tasks)
        await self._tasks.close()
        if beating:
            self._see()
            await wait_at_most(STALL, self._note())

    def _start(self) -> None:
        if not self._tasks:
            self._see()
            self._tasks.start(self._beat())

    async def _beat(self) -> None:
        while self._awake or self._sleepers_due is not None:
            if (ahead := self._time.wall_ms() - self.now()) > JUMP:
                self._offset += ahead
            self._see()
            now = self.now()
            left = 0 if self._awake else (self._sleepers_due or 0) - now
            pause = min(HANDED_BACK * left, 1000 * SLOWEST_BEAT)
            if self._noted is None or now >= self._noted.until + pause:
                await self._note()
            await asyncio.sleep(BEAT)

    def _see(self) -> None:
        """Note that the node is running now."""
        own, journal, now = self._own, self._journal, self.now()
        goes_on = bool(own) and now <= self._goes_on_until
        if journal.is_down:
            if goes_on:  # The outage began with the commit that has not come back.
                began = now - int(1000 * journal.waiting_for)
                own[-1] = replace(own[-1], until=max(own[-1].began, min(own[-1].until, began)))
            self._goes_on_until = 0
            return
        if goes_on:
            own[-1] = Uptime(self.run, own[-1].began, max(now, own[-1].until))
        else:
            own.append(Uptime(self.run, now, now))
        self._goes_on_until = now + int(1000 * (BEAT + STALL))

    async def _note(self) -> None:
        if self._own and (latest := self._own[-1]) != self._noted:
            with contextlib.suppress(StoreError):  # The journal reports that.
                await self._store.note_uptime(latest)
                self._noted = latest


def _until(uptime: Uptime) -> int:
    return uptime.until
