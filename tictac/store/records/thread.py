"""A thread with an event loop of its own, on which the records' queries run one at a time."""

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from tictac.store.base import StoreError
from tictac.system.tasks import RunningTimeout

T = TypeVar("T")

MAX_JOBS = 4096
LONGEST_QUEUEING = 3.0
LONGEST_JOB = 30.0
NOT_KEEPING_UP = "The club's records are not keeping up."


class RecordsThread:
    """Starts with its first job."""

    def __init__(self) -> None:
        self._loop: asyncio.AbstractEventLoop | None = None
        self._turn = asyncio.Lock()
        self._jobs = 0

    async def run(self, work: Callable[[], Awaitable[T]]) -> T:
        """A caller who gives up withdraws a job that waits. One that has begun runs to its end."""
        if self._jobs >= MAX_JOBS:
            raise StoreError(NOT_KEEPING_UP)
        return await self._submit(work, LONGEST_QUEUEING)

    async def stop(self, last: Callable[[], Awaitable[None]]) -> None:
        """If the thread has started, run `last` after the other jobs, and end it."""
        if (loop := self._loop) is not None:
            try:
                with suppress(StoreError):
                    await self._submit(last, LONGEST_JOB)
            finally:
                self._loop = None
                loop.call_soon_threadsafe(loop.stop)

    async def _submit(self, work: Callable[[], Awaitable[T]], patience: float) -> T:
        if self._loop is None:
            self._loop, self._turn = asyncio.new_event_loop(), asyncio.Lock()
            # It is a daemon, because a hung disk must not keep the process from ending.
            threading.Thread(target=_serve, args=[self._loop], name="records", daemon=True).start()
        job = _take_turn(self._turn, work, time.monotonic() + patience)
        self._jobs += 1
        try:
            async with RunningTimeout(LONGEST_JOB):
                return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(job, self._loop))
        except TimeoutError:
            raise StoreError(NOT_KEEPING_UP) from None
        finally:
            self._jobs -= 1


async def _take_turn(turn: asyncio.Lock, work: Callable[[], Awaitable[T]], deadline: float) -> T:
    async with turn:
        if time.monotonic() > deadline:
            raise StoreError(NOT_KEEPING_UP)
        running = asyncio.ensure_future(work())
        try:
            return await asyncio.shield(running)
        except asyncio.CancelledError:
            # Cancelling a transaction on PostgreSQL would cost the connection.
            await asyncio.gather(running, return_exceptions=True)
            raise


def _serve(loop: asyncio.AbstractEventLoop) -> None:
    with asyncio.Runner(loop_factory=lambda: loop):
        loop.run_forever()
