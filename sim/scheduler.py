"""Virtual time, and one event loop for each simulated process, all run in one repeatable order."""

import asyncio
import heapq
import itertools
from collections import deque
from collections.abc import Callable, Coroutine
from contextvars import Context
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from tictac.system.environment import TimeSource

T = TypeVar("T")

STEP = 0.00002
"""The seconds that each callback takes, so that time passes even for a loop that never waits."""
EPOCH = 1_800_000_000
"""The wall time at which a run begins."""


@dataclass(slots=True)
class MachineClock:
    """A machine's two clocks. Both run at `rate`, and only the wall clock jumps."""

    scheduler: "Scheduler"
    reading: float
    """What the monotonic clock showed at the true time `since`."""
    since: float = 0.0
    rate: float = 1.0
    wall_offset: float = 0.0

    def __post_init__(self) -> None:
        self.wall_offset = EPOCH - self.reading

    def now(self) -> float:
        return self.reading + (self.scheduler.now - self.since) * self.rate

    def true_time(self, reading: float) -> float:
        return self.since + (reading - self.reading) / self.rate

    def set_rate(self, rate: float) -> None:
        self.reading, self.since, self.rate = self.now(), self.scheduler.now, rate

    def source(self) -> TimeSource:
        return TimeSource(self.now, lambda: int((self.now() + self.wall_offset) * 1e9), float)


class Process(asyncio.BaseEventLoop):
    """The event loop of one simulated process. Once it is dead, none of its code runs again."""

    def __init__(self, scheduler: "Scheduler", name: str, clock: MachineClock) -> None:
        super().__init__()
        self.name, self.clock = name, clock
        self.state: Literal["running", "paused", "dead"] = "running"
        self.woke_at = scheduler.now
        """When it last began to run."""
        self.held: list[asyncio.Handle] = []
        """What has come due during a pause."""
        self._scheduler = scheduler

    def __del__(self, *_: object) -> None:
        """There is nothing to close."""

    def time(self) -> float:
        return self.clock.now()

    def call_soon(  # type: ignore[override]
        self, callback: Callable[..., object], *args: Any, context: Context | None = None
    ) -> asyncio.Handle:
        handle = asyncio.Handle(callback, args, self, context)
        self._scheduler.ready.append((self, handle))
        return handle

    def call_at(  # type: ignore[override]
        self,
        when: float,
        callback: Callable[..., object],
        *args: Any,
        context: Context | None = None,
    ) -> asyncio.TimerHandle:
        timer = asyncio.TimerHandle(when, callback, args, self, context)
        self._scheduler.add(self.clock.true_time(when), self, timer)
        return timer

    def receive_at(self, true_time: float, callback: Callable[..., object], *args: Any) -> None:
        """Have something from outside, such as data on a socket, reach the process then."""
        self._scheduler.add(true_time, self, asyncio.Handle(callback, args, self))

    def unpause(self, timers_first: bool) -> None:
        """Run on. A real loop may then fire its timers before it reads its sockets, or after."""
        if self.state != "paused":
            return
        held, self.held, self.state, self.woke_at = self.held, [], "running", self._scheduler.now
        held.sort(key=lambda it: isinstance(it, asyncio.TimerHandle) != timers_first)
        self._scheduler.ready.extend((self, handle) for handle in held)

    def _timer_handle_cancelled(self, _: object) -> None:
        """The scheduler drops a cancelled timer when it is due."""


class Scheduler:
    """Runs every process's callbacks one at a time. Where all are waiting, it moves time on."""

    def __init__(self) -> None:
        self.now = 0.0
        """The true time, in seconds since the run began."""
        self.ready: deque[tuple[Process, asyncio.Handle]] = deque()
        self.processes: list[Process] = []
        """The dead ones too: collecting their tasks would run their `finally` blocks."""
        self.stopped = False
        self._timers: list[tuple[float, int, Process, asyncio.Handle]] = []
        self._numbers = itertools.count()
        self.world = self.current = self.spawn("world")
        """The process that never fails, and whose clock is true."""

    def spawn(self, name: str, clock: MachineClock | None = None) -> Process:
        self.processes.append(Process(self, name, clock or MachineClock(self, 0.0)))
        return self.processes[-1]

    def add(self, when: float, process: Process, handle: asyncio.Handle) -> None:
        heapq.heappush(self._timers, (when, next(self._numbers), process, handle))

    def run(self, work: Coroutine[Any, Any, T]) -> T | None:
        """Run a coroutine in the world's process. Returns None if `stopped` is set first."""
        task = self.world.create_task(work)
        asyncio.events._set_running_loop(self.current)
        try:
            while not (task.done() or self.stopped):
                self._take_due()
                self._run_ready()
        finally:
            asyncio.events._set_running_loop(None)
        return task.result() if task.done() else None

    def _take_due(self) -> None:
        timers = self._timers
        if not self.ready:
            assert timers, "everything is waiting, and no timer is set"
            self.now = max(self.now, timers[0][0])
        while timers and timers[0][0] <= self.now:
            _, _, process, handle = heapq.heappop(timers)
            if handle.cancelled():
                continue
            if type(handle) is asyncio.TimerHandle and handle.when() > process.clock.now():
                # The clock has slowed since the timer was set, or the sum was rounded.
                self.add(
                    max(process.clock.true_time(handle.when()), self.now + STEP), process, handle
                )
            else:
                self.ready.append((process, handle))

    def _run_ready(self) -> None:
        ready = self.ready
        for _ in range(len(ready)):
            process, handle = ready.popleft()
            if process.state != "running":
                process.held.append(handle)
            elif not handle.cancelled():
                if process is not self.current:
                    self.current = process
                    asyncio.events._set_running_loop(process)
                handle._run()
                self.now += STEP
