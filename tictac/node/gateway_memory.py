"""Keeps the one line of text that a gateway wants back after its node restarts."""

import asyncio
import logging
from dataclasses import dataclass, field

from tictac.store.base import Store, StoreError
from tictac.system.tasks import TaskSet, until

log = logging.getLogger(__name__)

PREFIX = "gateway-"
"""Starts the id of a gateway's record. No match id has a dash."""
PAUSE = 1.0
"""Seconds between two tries to write to a store that fails."""
CLOSE_SECONDS = 2.0
"""Seconds that a stopping node waits for the last write."""


@dataclass
class GatewayMemory:
    """Writes a gateway's latest text in the background.

    The text goes among the store's failure records, because those hold any text under any id.
    Every store has them, and a node reads only the ids that it knows.
    """

    store: Store
    node: str
    game: str
    port: int
    _unwritten: str | None = None
    _changed: asyncio.Event = field(default_factory=asyncio.Event)
    _tasks: TaskSet = field(default_factory=TaskSet)

    async def open(self) -> str:
        """Return the stored text, or "" if there is none, and start writing changes."""
        records = await self.store.read_failures(self._id)
        self._tasks.start(self._write_changes())
        return records.get(self._id, "")

    def remember(self, text: str) -> None:
        self._unwritten = text
        self._changed.set()

    async def close(self) -> None:
        await until(lambda: self._unwritten is None, CLOSE_SECONDS)
        await self._tasks.close()
        if self._unwritten is not None:
            log.warning("The store did not take the last change of the gateway on %d.", self.port)

    @property
    def _id(self) -> str:
        return f"{PREFIX}{self.game}-{self.port}-{self.node}"

    async def _write_changes(self) -> None:
        while True:
            if (text := self._unwritten) is None:
                self._changed.clear()
                await self._changed.wait()
                continue
            try:
                await self.store.note_failure(self._id, text)
            except StoreError:  # The journal reports that.
                await asyncio.sleep(PAUSE)
            else:
                if self._unwritten == text:
                    self._unwritten = None
