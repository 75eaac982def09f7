"""One node's scheduler: every mailbox, drained on the event loop."""

import asyncio
import logging
from collections.abc import Callable
from typing import Any, Protocol

from tictac.actors.alarms import Alarms

log = logging.getLogger(__name__)

MAX_QUEUED = 1_000_000
HOPS_A_TURN = 16
"""Enough for all that has arrived to run its course; too little to starve the sockets."""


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
        self.flushes: list[Callable[[], None]] = []
        """A handler may append here itself, since a turn is under way. Others call `after_turn`."""
        self.queue: list[tuple[Receiver, Any]] = []
        self._scheduled = False

    def post(self, receiver: Receiver, message: Any) -> None:
        """Deliver a message later in this turn of the loop, or in the next."""
        if len(self.queue) >= MAX_QUEUED:
            raise MailboxFullError
        self.queue.append((receiver, message))
        self._schedule()

    def after_turn(self, flush: Callable[[], None]) -> None:
        """Call `flush` once the messages of this turn have been handled."""
        self.flushes.append(flush)
        self._schedule()

    def _schedule(self) -> None:
        if not self._scheduled:
            self._scheduled = True
            self.loop.call_soon(self._turn)

    def _turn(self) -> None:
        try:
            self._deliver()
            self._flush()
        finally:
            self._scheduled = False
            if self.queue or self.flushes:
                self._schedule()

    def _deliver(self) -> None:
        for _ in range(HOPS_A_TURN):
            if not self.queue:
                return
            messages, self.queue = self.queue, []
            for receiver, message in messages:
                if receiver.alive:
                    try:
                        receiver.on_receive(message)
                    except Exception as error:
                        receiver.crash(error)

    def _flush(self) -> None:
        flushes, self.flushes = self.flushes, []
        for flush in flushes:
            try:
                flush()
            except Exception:
                log.exception("A write failed.")
