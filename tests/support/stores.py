"""A store whose commits a test can delay and fail."""

import asyncio
import threading

from tests.support.players import eventually
from tictac.store.base import StoreError
from tictac.store.memory import MemoryStore


class FickleStore(MemoryStore):
    """Behaves until told otherwise, from any thread. `log` has every event that it has kept."""

    def __init__(self):
        super().__init__()
        self.log = []
        self.failures = 0
        self._failing = False
        self._keeps_anyway = False
        self._kept_batch = None
        self._open = threading.Event()
        self._open.set()
        self._waiting = threading.Event()

    def hold(self):
        """Commits hang from now on."""
        self._waiting.clear()
        self._open.clear()

    def await_commit(self):
        """Wait until a commit is hanging."""
        eventually(self._waiting.is_set)

    def fail(self, keeping=False):
        """Commits fail from now on; with `keeping`, only after the batch has been stored."""
        self._keeps_anyway, self._failing = keeping, True

    def mend(self):
        self._failing = False
        self._open.set()

    async def commit(self, batch):
        while not self._open.is_set():
            self._waiting.set()
            await asyncio.sleep(0.005)
        failing = self._failing
        if self._kept_batch is not None:
            assert list(batch) == self._kept_batch, "a failed batch must be retried unchanged"
        elif self._keeps_anyway or not failing:
            await super().commit(batch)
            self.log += batch
            self._kept_batch = list(batch)
        if failing:
            self.failures += 1
            raise StoreError("The test store is failing on purpose.")
        self._kept_batch = None
