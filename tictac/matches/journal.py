"""Group commit, and the gate that keeps anybody from hearing of a change before it is stored."""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable, Iterable
from time import monotonic
from typing import Any, TypeAlias

from tictac.cluster.post import Post
from tictac.messages import Message
from tictac.store.base import FencedError, Store, StoreError
from tictac.store.events import Event

log = logging.getLogger(__name__)

Letter: TypeAlias = tuple[str, Message]
"""A node, and a message for it."""

MAX_HELD = 200_000
BUSY = 4
"""A batch this long shows that more will gather if the next one waits. A lone player never does."""
HEARTBEAT = 0.5
RETRY = 0.25
OUTAGE = 2.0
"""A commit slower than this many seconds counts as downtime, for which no clock is charged."""


class Journal:
    """One batch is in flight, and the next gathers meanwhile.

    Invariant: whatever is sent here goes out in order, after every event appended before it is
    committed, and under an unexpired lease. A failed batch is retried until it succeeds or the
    node is fenced, so a match never has to undo anything.
    """

    def __init__(self, store: Store, post: Post) -> None:
        self.ready_since = monotonic()
        """When the last outage ended."""
        self._store = store
        self._post = post
        self._accepting = True
        self._failure = ""
        self._batch: list[tuple[str, Event]] = []
        self._held: list[tuple[str, Any]] = []
        self._in_flight = False
        self._began = 0.0
        self._wanted = asyncio.Event()

    @property
    def ready(self) -> bool:
        """Whether matches may change now."""
        return (
            self._accepting
            and not self._failure
            and len(self._held) < MAX_HELD
            and monotonic() < self._store.valid_until
        )

    @property
    def stalled(self) -> bool:
        """Whether a commit has taken so long that it will count as downtime."""
        return self._in_flight and monotonic() - self._began > OUTAGE

    def append(self, match: str, event: Event, letters: Iterable[Letter] = ()) -> None:
        """Store an event, and then send the letters about it."""
        if not self._batch:
            self._wanted.set()
        self._batch.append((match, event))
        self._held += letters

    def send(self, letters: Iterable[Letter]) -> None:
        """Send these once all that has happened so far is committed."""
        if self._batch:
            self._held += letters
        elif self._in_flight or self._held or monotonic() >= self._store.valid_until:
            self._held += letters
            self._wanted.set()
        else:
            self._release(letters)

    def then(self, action: Callable[[], object]) -> None:
        """Call `action` once all that has happened so far is committed."""
        self._held.append(("", action))
        self._wanted.set()

    async def settled(self) -> None:
        """Wait until all that has happened so far is committed. The caller bounds the wait."""
        done = asyncio.Event()
        self.then(done.set)
        await done.wait()

    def stop_accepting(self) -> None:
        self._accepting = False

    async def run(self, claim: Callable[[], Awaitable[None]], fenced: Callable[[], None]) -> None:
        """Write for ever. On a shared store, also renew the lease and `claim` lost matches."""
        claim_due = 0.0
        while True:
            try:
                if not self._store.shared:
                    await self._wanted.wait()
                    await self._write(renew=False)
                    continue
                await self._wait_until(claim_due)
                due = monotonic() >= claim_due
                await self._write(renew=due)
                if due:
                    claim_due = monotonic() + HEARTBEAT
                    await self._try(claim)
            except FencedError as error:
                log.warning("%s", error)
                self._failure = str(error)
                self._batch, self._held, self._in_flight = [], [], False
                fenced()
                await asyncio.sleep(RETRY)
                await self._insist(self._store.open)

    async def _wait_until(self, deadline: float) -> None:
        if not self._wanted.is_set():
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(deadline - monotonic()):
                    await self._wanted.wait()

    async def _write(self, renew: bool) -> None:
        self._wanted.clear()
        batch, held, began = self._batch, self._held, monotonic()
        self._batch, self._held, self._in_flight, self._began = [], [], True, began
        lapsed = began >= self._store.valid_until
        if batch or renew or lapsed:
            await self._insist(lambda: self._store.commit(batch))
        while monotonic() >= self._store.valid_until:
            await self._insist(lambda: self._store.commit([]))
        if lapsed or monotonic() - began > OUTAGE:
            self.ready_since = monotonic()
        self._release(held)
        self._in_flight = False
        if len(batch) >= BUSY and (pause := began + self._store.spacing - monotonic()) > 0:
            await asyncio.sleep(pause)

    async def _insist(self, work: Callable[[], Awaitable[None]]) -> None:
        while True:
            try:
                await work()
                break
            except FencedError:
                raise
            except Exception as error:
                self._report(error)
                await asyncio.sleep(RETRY)
        if self._failure:
            log.info("The store is working again.")
            self._failure, self.ready_since = "", monotonic()

    async def _try(self, work: Callable[[], Awaitable[None]]) -> None:
        try:
            await work()
        except FencedError:
            raise
        except StoreError as error:
            log.warning("%s", error)

    def _report(self, error: Exception) -> None:
        failure = str(error) or type(error).__name__
        if failure != self._failure:
            bug = None if isinstance(error, StoreError) else error
            log.error("Matches wait for the store. %s", failure, exc_info=bug)
        self._failure = failure

    def _release(self, held: Iterable[tuple[str, Any]]) -> None:
        send = self._post.send
        for node, item in held:
            if node:
                send(node, item)
            else:
                item()
