"""The Store that a simulated node is given, and the faulty way from it to its Database."""

import asyncio
import math
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, Literal, TypeAlias, TypeVar

from sim.database import Database, Lease, at_once
from tictac.engine.events import Closed
from tictac.store.base import (
    Batch,
    Chapter,
    FencedError,
    Sleeper,
    SleepSchedule,
    Store,
    StoreError,
    Uptime,
)
from tictac.store.postgres.store import TRUSTED
from tictac.store.sqlite.store import DISK_TIMEOUT
from tictac.system.environment import Now
from tictac.system.tasks import RunningTimeout
from tictac.system.timing import DEFAULT, Timing

T = TypeVar("T")
Trouble: TypeAlias = Literal["down", "full", "failing", "forgetful"]
"""Every call fails; every write does; half of the calls do; half of the answers are lost."""

LATENCY = (0.0003, 0.004)


@dataclass
class StorePath:
    """The way from one machine to its disk or database. It outlives the machine's processes."""

    database: Database
    loop: asyncio.AbstractEventLoop
    """Where the database runs: a request arrives even if its sender has died."""
    chance: Random
    troubles: Counter[Trouble] = field(default_factory=Counter)
    stalled_until: float = 0.0
    _arrives: float = 0.0

    async def call(self, work: Callable[[], T], writes: bool, timeout: float) -> T:
        loop = asyncio.get_running_loop()
        future: asyncio.Future[T | StoreError] = loop.create_future()

        def finish(result: T | StoreError) -> None:
            if not future.done():
                future.set_result(result)

        def answer(result: T | StoreError) -> None:
            loop.call_soon(finish, result)

        self.carry(work, writes, answer)
        try:
            async with RunningTimeout(timeout):
                result = await future
        except TimeoutError:
            raise StoreError("The store has not answered in time.") from None
        if isinstance(result, StoreError):
            raise type(result)(str(result))
        return result

    def carry(self, work: Callable[[], Any], writes: bool, answer: Callable[[Any], None]) -> None:
        """Have the database do the work. `answer` gets its result, a StoreError, or nothing."""
        arrives = max(self.loop.time(), self.stalled_until) + self.chance.uniform(*LATENCY)
        if not self.database.shared:  # A disk's thread takes its jobs in order.
            arrives = self._arrives = max(arrives, self._arrives + 1e-6)
        self.loop.call_at(arrives, self._serve, work, writes, answer)

    def _serve(self, work: Callable[[], Any], writes: bool, answer: Callable[[Any], None]) -> None:
        troubles, chance = self.troubles, self.chance
        if troubles["down"] or (troubles["failing"] and chance.random() < 0.5):
            return answer(StoreError("The store does not answer."))
        if troubles["full"] and writes:
            return answer(StoreError("The disk is full."))
        try:
            result = work()
        except StoreError as error:
            result = error
        if troubles["forgetful"] and chance.random() < 0.5:
            if self.database.shared and chance.random() < 0.3:
                return None
            result = StoreError("The answer was lost.")
        self.loop.call_later(chance.uniform(*LATENCY), answer, result)
        return None


class SimulatedStore(Store):
    """Stands in for SQLite or, if its Database is shared, for PostgreSQL."""

    spacing = 0.004

    def __init__(self, path: StorePath, node: str, now: Now, timing: Timing = DEFAULT) -> None:
        self.shared, self.heartbeat = path.database.shared, timing.heartbeat
        self.valid_until = -math.inf if self.shared else math.inf
        self.lease: Lease | None = None
        self.waiting_since: float | None = None
        """When, by the database's clock, the write began that has yet to succeed."""
        self._path, self._database, self._logs = path, path.database, path.database.logs
        self._node, self._now = node, now
        self._term = timing.lease if self.shared else math.inf
        self._timeout = timing.patience if self.shared else DISK_TIMEOUT
        self._number = 0
        self._failed = self._must_repeat = self._forfeited = False
        self._known: set[str] = set()
        """The matches that the node knows to be its own."""

    def __str__(self) -> str:
        return "simulated"

    async def open(self) -> None:
        await self.release()
        left = await self._call(lambda: self._database.old_lease_left(self._node))
        if left > 0:
            await asyncio.sleep(left + 0.02)
        began = self._now()
        self.lease = await self._call(lambda: self._database.open(self._node, self._term), True)
        self._number, self._known = 0, set()
        self._failed = self._must_repeat = self._forfeited = False
        self.valid_until, self.waiting_since = began + self._term * TRUSTED, None

    async def claim(self, games: Collection[str], nodes: int) -> list[Chapter]:
        known = self._known
        try:
            found = await self._write(
                lambda lease: self._database.claim(lease, games, nodes, known)
            )
        finally:
            self._must_repeat = False  # The next claim returns whatever this one took.
        known.update(chapter.match for chapter in found)
        return found

    async def commit(self, batch: Batch) -> None:
        events = list(batch)
        await self._write(lambda lease: self._database.commit(lease, events))
        self._known.update(match for match, _ in events)
        self._known.difference_update(match for match, it in events if type(it) is Closed)

    async def sleep(self, sleepers: Sequence[Sleeper]) -> None:
        await self._write(lambda lease: self._database.sleep(lease, sleepers))
        self._known.difference_update(it.match for it in sleepers)

    async def wake(self, matches: Sequence[str], games: Collection[str]) -> list[Chapter]:
        woken = await self._write(lambda lease: self._database.wake(lease, matches, games))
        self._known.update(chapter.match for chapter in woken)
        return woken

    async def read_schedule(self, games: Collection[str], most: int) -> SleepSchedule:
        return await self._call(lambda: at_once(self._logs.read_schedule(games, most)))

    async def find_sleepers(self, names: Collection[str], invited: bool = False) -> list[Sleeper]:
        return await self._call(lambda: at_once(self._logs.find_sleepers(names, invited)))

    async def list_sleepers(self, most: int) -> list[Sleeper]:
        return await self._call(lambda: at_once(self._logs.list_sleepers(most)))

    async def read(self, match: str, chapter: int | None = None) -> Chapter | None:
        return await self._call(lambda: at_once(self._logs.read(match, chapter)))

    async def note_failure(self, match: str, cause: str) -> None:
        await self._call(lambda: at_once(self._logs.note_failure(match, cause)), True)

    async def read_failures(self, prefix: str) -> dict[str, str]:
        return await self._call(lambda: at_once(self._logs.read_failures(prefix)))

    async def note_uptime(self, uptime: Uptime) -> None:
        await self._call(lambda: at_once(self._logs.note_uptime(uptime)), True)

    async def read_uptimes(self, since: int) -> list[Uptime]:
        return await self._call(lambda: at_once(self._logs.read_uptimes(since)))

    def forfeit(self) -> None:
        self.valid_until, self._forfeited = -math.inf, True

    async def release(self) -> None:
        if self.shared and (lease := self.lease) is not None:
            self.valid_until = -math.inf
            await self._call(lambda: self._database.fence(lease), True)
            self.lease = None

    async def close(self) -> None:
        if self.shared:
            self.valid_until = -math.inf

    async def _write(self, work: Callable[[Lease], T]) -> T:
        """A numbered write. After a failure the same call comes again, under the same number."""
        if (lease := self.lease) is None:
            raise FencedError("This node has no lease.")
        self._number += not self._must_repeat
        number, shaken, began = self._number, self._failed, self._now()
        self._failed = self._must_repeat = True
        if self.waiting_since is None:
            self.waiting_since = self._database.now()
        try:
            result = await self._call(
                lambda: self._database.write(lease, number, shaken, lambda: work(lease)), True
            )
            if self._forfeited:
                raise FencedError("This node has lost its lease.")
        except FencedError:
            self.valid_until = -math.inf
            raise
        self._failed = self._must_repeat = False
        self.valid_until, self.waiting_since = began + self._term * TRUSTED, None
        return result

    async def _call(self, work: Callable[[], T], writes: bool = False) -> T:
        return await self._path.call(work, writes, self._timeout)
