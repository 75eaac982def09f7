"""One node's scheduler: it delivers every actor's messages on the event loop."""

import asyncio
import itertools
import logging
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Final, Protocol, TypeVar

from tictac.actors.alarms import Alarms
from tictac.actors.fair_queue import FairQueue
from tictac.system.environment import REAL, TimeSource

log = logging.getLogger(__name__)

T = TypeVar("T")

MAX_QUEUED: Final = 1_000_000
"""The most undelivered messages on one node."""
HOPS_A_TURN: Final = 16
"""How many rounds of messages one turn delivers. The messages that a round sends form the next.

That is enough for a command to pass through all its actors, and too few to starve the sockets.
"""
TURN_SECONDS: Final = 0.02
"""How long a turn delivers messages, and then how long it writes. The rest waits for the next."""
RUN: Final = 16
"""How many messages or writes are handled between two looks at the clock."""


class MailboxFullError(Exception):
    """The node has too many undelivered messages. The sender gets this, not the receiver."""


class Receiver(Protocol):
    """An actor, as the runtime sees it."""

    alive: bool

    def on_receive(self, message: Any) -> Any: ...

    def crash(self, error: BaseException) -> None: ...


class Runtime:
    """Delivers messages in the order sent, then lets each writer flush once. That is one *turn*.

    All mailboxes share one queue, so an idle actor costs no queue of its own. A message to an actor
    that has stopped by the time of delivery is dropped.
    """

    def __init__(self, time: TimeSource = REAL.time) -> None:
        self.time, self.now = time, time.now
        self.loop = asyncio.get_running_loop()
        self.alarms = Alarms(self.loop, time.now, self.post)
        self.work = FairQueue(self.loop, time.now, lambda: self._behind)
        self.actors = 0
        self.flushes: list[Callable[[], None]] = []
        """What to call at the end of this turn.

        A message handler may append directly, since a turn is running. Other code calls
        `after_turn`.
        """
        self.queue: list[tuple[Receiver, Any]] = []
        self._scheduled = False
        self._behind = False
        """Whether the last turn left messages or writes over."""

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
            self.work.end_turn()
            self._behind = bool(self.queue or self.flushes)
            if self._behind:
                self._schedule()

    def _deliver(self) -> None:
        deadline = self.now() + TURN_SECONDS
        for _ in range(HOPS_A_TURN):
            messages, self.queue = self.queue, []
            for receiver, message in self._in_time(messages, deadline, self.queue):
                if receiver.alive:
                    try:
                        receiver.on_receive(message)
                    except Exception as error:
                        receiver.crash(error)
            if not self.queue or self.now() > deadline:
                return

    def _flush(self) -> None:
        flushes, self.flushes = self.flushes, []
        for flush in self._in_time(flushes, self.now() + TURN_SECONDS, self.flushes):
            try:
                flush()
            except Exception:
                log.exception("A write failed.")

    def _in_time(self, items: list[T], deadline: float, waiting: list[T]) -> Iterable[T]:
        """The items, until the deadline. Those that are left go to the front of `waiting`."""
        if len(items) <= RUN:
            return items
        return itertools.chain.from_iterable(self._runs(items, deadline, waiting))

    def _runs(self, items: list[T], deadline: float, waiting: list[T]) -> Iterator[list[T]]:
        for start in range(0, len(items), RUN):
            if start and self.now() > deadline:
                waiting[:0] = items[start:]
                return
            yield items[start : start + RUN]
