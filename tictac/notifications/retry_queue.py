"""Background work of which only so much waits, runs at once, and is tried again."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence

from tictac.store.records.request import RefusalError
from tictac.system.tasks import TaskSet

log = logging.getLogger(__name__)

CAPACITY = 5000


class TryAgainError(Exception):
    """A job has failed, and may succeed later. Its sentence is logged, so it holds no secret."""


class GiveUpError(Exception):
    """The same, for a job that must not be tried again."""


class RetryQueue:
    """Runs jobs in order, `workers` at a time. A job that pauses between tries holds up none."""

    def __init__(self, what: str, workers: int, pauses: Sequence[float]) -> None:
        self.tasks = TaskSet()
        self._what, self._pauses = what, pauses
        self._workers = asyncio.Semaphore(workers)
        self._pausing = 0
        self._next_warning = 0.0

    @property
    def is_busy(self) -> bool:
        """Whether any job runs, or waits for a worker."""
        return len(self.tasks) > self._pausing

    def add(self, job: Callable[[], Awaitable[None]]) -> bool:
        """Returns False, and drops the job, if the queue is full."""
        if len(self.tasks) >= CAPACITY:
            self._warn("too many are waiting")
            return False
        self.tasks.start(self._run(job))
        return True

    async def _run(self, job: Callable[[], Awaitable[None]]) -> None:
        for pause in [*self._pauses, None]:
            try:
                async with self._workers:
                    await job()
                return
            except (TryAgainError, RefusalError, GiveUpError) as error:
                if pause is None or isinstance(error, GiveUpError):
                    self._warn(str(error))
                    return
            except Exception:
                log.exception("%s failed.", self._what)
                return
            self._pausing += 1
            try:
                await asyncio.sleep(pause)
            finally:
                self._pausing -= 1

    def _warn(self, cause: str) -> None:
        """Log at most one line a minute, since an outage fails every job."""
        if (now := asyncio.get_running_loop().time()) >= self._next_warning:
            self._next_warning = now + 60
            log.warning("%s was dropped: %s.", self._what, cause.rstrip("."))
