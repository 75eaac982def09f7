"""The task that puts idle matches to sleep, and wakes sleepers when their deadlines come."""

import asyncio
import contextlib
import logging
from dataclasses import dataclass, field

from tictac.matches.registry import MatchRegistry
from tictac.sleep.idle import IdleMatches
from tictac.sleep.seats import SleepingSeats
from tictac.sleep.waker import BATCH, Waker
from tictac.store.base import StoreError
from tictac.system.tasks import TaskSet, until, wait_at_most

log = logging.getLogger(__name__)

TICK = 1.0
"""The most seconds between two looks for idle matches, and at the store's first deadlines."""
SHORTEST_PAUSE = 0.005
PAUSE_AFTER_LOSING = 0.1
"""Seconds to wait if other nodes have taken all the matches that this one tried to wake."""
DRAIN_SECONDS = 2.0
"""The longest that a draining node spends on putting matches to sleep."""
LOAD_SECONDS = 30.0
"""The longest wait for one batch to be loaded before the next is woken."""


@dataclass
class SleepScheduler:
    """Wakes one batch at a time, and puts matches to sleep in between.

    However many are due together, few are thus in memory, and a commit waits for one batch at most.
    Every node of a shared store does this, so deadlines are kept while any node is up.
    """

    matches: MatchRegistry
    idle: IdleMatches
    waker: Waker
    seats: SleepingSeats
    _tasks: TaskSet = field(default_factory=TaskSet)

    async def start(self) -> None:
        """Learn whether any match sleeps, before a login can ask. Raises StoreError."""
        await self._read_deadlines()
        self._tasks.start(self._run())

    async def sleep_all(self) -> None:
        """Put to sleep at once every match that may, so that no node has to load it."""
        with contextlib.suppress(StoreError):
            await wait_at_most(DRAIN_SECONDS, self.idle.sweep(idle=0))

    async def stop(self) -> None:
        for tasks in (self._tasks, self.waker.tasks, self.seats.tasks):
            await tasks.close()

    async def _run(self) -> None:
        while True:
            pause = TICK
            try:
                await self.idle.sweep()
                if self.matches.index.asleep or self.matches.context.store.shared:
                    pause = await self._wake_due()
            except StoreError:  # The journal reports that.
                pass
            except Exception:
                log.exception("Slow matches could not be put to sleep or woken.")
            await asyncio.sleep(max(pause, SHORTEST_PAUSE))

    async def _wake_due(self) -> float:
        """Wake one batch, and return the seconds until there may be another."""
        first, matches = await self._read_deadlines(), self.matches
        if not (first and self.waker.is_able):
            return TICK
        now = matches.context.uptime.now()
        if not (due := [match for match, deadline in first if deadline <= now]):
            return min(TICK, (first[0][1] - now) / 1000)
        await self.waker.wake(*due)
        if not any(map(matches.is_running, due)):
            return PAUSE_AFTER_LOSING
        await until(lambda: matches.recovery.waiting.keys().isdisjoint(due), LOAD_SECONDS)
        return 0

    async def _read_deadlines(self) -> list[tuple[str, int]]:
        context = self.matches.context
        games = self.waker.catalogue.by_node[context.router.name]
        schedule = await context.store.read_schedule(games, BATCH)
        self.matches.index.asleep = schedule.count
        context.uptime.sleepers_due(schedule.first[0][1] if schedule.first else None)
        return schedule.first
