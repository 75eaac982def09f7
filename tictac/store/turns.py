"""Lets the readers of a store take turns, within bounds on how many wait and for how long."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from tictac.store.base import StoreError

MAX_READERS = 512
LONGEST_QUEUEING = 5.0


class Turns:
    """A lock that raises StoreError, with the sentence `complaint`, if its queue is too long."""

    def __init__(self, complaint: str) -> None:
        self._complaint = complaint
        self._lock = asyncio.Lock()
        self._callers = 0

    @asynccontextmanager
    async def take(self) -> AsyncIterator[None]:
        self._callers += 1
        try:
            async with asyncio.timeout(LONGEST_QUEUEING if self._callers <= MAX_READERS else 0):
                await self._lock.acquire()
        except TimeoutError:
            raise StoreError(self._complaint) from None
        finally:
            self._callers -= 1
        try:
            yield
        finally:
            self._lock.release()
