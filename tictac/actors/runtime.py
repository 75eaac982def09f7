"""One node's scheduler: every mailbox, drained on the event loop."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable
from typing import Any, Protocol

from tictac.actors.alarms import Alarms

log = logging.getLogger(__name__)

MAX_QUEUED = 1_000_000


class MailboxFullError(Exception):
    """The node has too many undelivered messages. The sender gets this, not the receiver."""


class Receiver(Protocol):
    alive: bool

    def on_receive(self, message: Any) -> Any: ...

    def crash(self, error: BaseException) -> None: ...


class Runtime:
    """Delivers messages in the order sent, then lets each writer flush once.

    All mailboxes share one queue, so an idle actor costs no queue of its own. A message to an
    actor that has stopped by the time of delivery is dropped.
    """

    def __init__(self) -> None:
        self.loop = asyncio.get_running_loop()
        self.alarms = Alarms(self.loop, self.post)
        self.actors = 0
        self._queue: deque[tuple[Receiver, Any]] = deque()
        self._flushes: list[Callable[[], None]] = []
        self._scheduled = False

    def post(self, receiver: Receiver, message: Any) -> None:
        """Deliver a message later in this turn of the loop, or in the next."""
        if len(self._queue) >= MAX_QUEUED:
            raise MailboxFullError
        self._queue.append((receiver, message))
        if not self._scheduled:
            self._schedule()

    def after_turn(self, flush: Callable[[], None]) -> None:
        """Call `flush` once the messages of this turn have been handled."""
        self._flushes.append(flush)
        if not self._scheduled:
            self._schedule()

    def _schedule(self) -> None:
        self._scheduled = True
        self.loop.call_soon(self._turn)

    def _turn(self) -> None:
        try:
            self._deliver()
            self._flush()
        finally:
            self._scheduled = False
            if self._queue or self._flushes:
                self._schedule()

    def _deliver(self) -> None:
        queue, take = self._queue, self._queue.popleft
        # Enough for all that has arrived to run its course; too little to starve the sockets.
        for _ in range(8 * len(queue) + 256):
            if not queue:
                return
            receiver, message = take()
            if receiver.alive:
                try:
                    receiver.on_receive(message)
                except Exception as error:
                    receiver.crash(error)

    def _flush(self) -> None:
        flushes, self._flushes = self._flushes, []
        for flush in flushes:
            try:
                flush()
            except Exception:
                log.exception("A write failed.")
