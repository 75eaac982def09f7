"""Removing expired matches in the background, a bounded step at a time."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from tictac.store.base import StoreError
from tictac.system.tasks import TaskSet

log = logging.getLogger(__name__)

LONGEST_PAUSE = 30.0
SHORTEST_PAUSE = 0.05


class Pruner:
    """Calls `step` at intervals, and again soon whenever it returns True for "more is left"."""

    def __init__(self, step: Callable[[], Awaitable[bool]], keep: float) -> None:
        self._step = step
        self._pause = min(max(keep, 0.5), LONGEST_PAUSE)
        self._tasks = TaskSet()
        self.stop = self._tasks.close

    def start(self) -> None:
        """Start the background task, unless it is running already."""
        if not self._tasks:
            self._tasks.start(self._run())

    async def _run(self) -> None:
        more = False
        while True:
            await asyncio.sleep(SHORTEST_PAUSE if more else self._pause)
            try:
                more = await self._step()
            except StoreError as error:
                more = False
                log.warning("Finished matches were not pruned. %s", error)
