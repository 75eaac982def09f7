"""Removing expired matches in the background, a bounded step at a time."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from tictac.store.base import StoreError

log = logging.getLogger(__name__)

LONGEST_REST = 30.0
SHORTEST_REST = 0.05


class Pruner:
    """Calls `step` now and then, and again soon for as long as it says that more is left."""

    def __init__(self, step: Callable[[], Awaitable[bool]], keep: float) -> None:
        self._step = step
        self._rest = min(max(keep, 0.5), LONGEST_REST)
        self._task: asyncio.Task[None] | None = None

    def start(self) -> None:
        """Begin, unless it has begun already."""
        if self._task is None:
            self._task = asyncio.create_task(self._run(), name="pruner")

    async def stop(self) -> None:
        """End, and wait until it has."""
        task, self._task = self._task, None
        if task is not None:
            task.cancel()
            await asyncio.wait([task])

    async def _run(self) -> None:
        more = False
        while True:
            await asyncio.sleep(SHORTEST_REST if more else self._rest)
            try:
                more = await self._step()
            except StoreError as error:
                more = False
                log.warning("Finished matches were not pruned. %s", error)
