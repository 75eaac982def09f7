"""Background tasks that have an owner, and waiting for a condition."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, TypeVar

T = TypeVar("T")

POLL = 0.02
"""Seconds between the checks that `until` makes."""


class TaskSet:
    """Holds tasks while they run, so that they are not garbage collected and can be cancelled.

    `on_error` gets the exception of a task that fails. Without it, asyncio logs the exception.
    """

    __slots__ = ("_on_error", "_tasks")

    def __init__(self, on_error: Callable[[BaseException], None] | None = None) -> None:
        self._on_error = on_error
        self._tasks: dict[asyncio.Task[Any], None] = {}
        """A dict keeps the order of starting, so tasks are cancelled in a repeatable order."""

    def __len__(self) -> int:
        return len(self._tasks)

    def start(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
        self._tasks[task] = None
        task.add_done_callback(self._ended)
        return task

    def cancel(self) -> None:
        """Cancel every task but the one that calls this."""
        for task in self._tasks:
            if task is not asyncio.current_task():
                task.cancel()

    async def close(self, seconds: float | None = None) -> None:
        """Cancel the tasks, and wait for them to end, at most for `seconds`."""
        self.cancel()
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=seconds)

    def _ended(self, task: asyncio.Task[Any]) -> None:
        del self._tasks[task]
        if self._on_error and not task.cancelled() and (error := task.exception()):
            self._on_error(error)


class RunningTimeout:
    """Like `asyncio.timeout`, but a stall of this process uses up at most a quarter of it.

    After a stall, timers fire before sockets are read. A plain timeout would then give up on an
    answer that has arrived.
    """

    def __init__(self, seconds: float) -> None:
        self._quarter = seconds / 4
        self._timeout = asyncio.timeout(None)

    async def __aenter__(self) -> None:
        await self._timeout.__aenter__()
        self._wait(quarters=4)

    async def __aexit__(self, *error: Any) -> None:
        self._timer.cancel()
        await self._timeout.__aexit__(*error)

    def _wait(self, quarters: int) -> None:
        loop = asyncio.get_running_loop()
        if quarters:
            self._timer = loop.call_later(self._quarter, self._wait, quarters - 1)
        else:
            self._timeout.reschedule(loop.time())


async def until(condition: Callable[[], object], seconds: float) -> None:
    """Wait until the condition holds, or until `seconds` have passed."""
    loop = asyncio.get_running_loop()
    deadline = loop.time() + seconds
    while not condition() and loop.time() < deadline:
        await asyncio.sleep(POLL)


async def wait_at_most(seconds: float, work: Awaitable[object]) -> None:
    """Wait for `work`. If it takes longer than `seconds`, cancel it and carry on."""
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await work
