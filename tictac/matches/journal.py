"""Commits match events in batches, and sends no message about an event before its commit."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable
from typing import Any, Final, TypeAlias

from tictac.cluster.messages import LinkMessage
from tictac.cluster.router import MessageRouter
from tictac.engine.events import LogEntry
from tictac.store.base import FencedError, Store, StoreError
from tictac.system.environment import Now
from tictac.system.tasks import wait_at_most

log = logging.getLogger(__name__)

Outgoing: TypeAlias = tuple[str, LinkMessage]
"""A node, and a message for it."""

MAX_HELD: Final = 200_000
"""Matches refuse commands while this many messages are waiting for a commit."""
MIN_BATCH_TO_PAUSE: Final = 4
"""After a batch of at least this many events, pause so that the next one is larger.

A lone player's batches are smaller, so their moves never wait.
"""
RETRY: Final = 0.25
"""Seconds between attempts after the store has failed."""
OUTAGE: Final = 2.0
"""A commit slower than this many seconds counts as downtime, for which no clock is charged."""


class Journal:
    """Writes events to the store. While one batch is being committed, the next one collects.

    Invariant: messages given to the journal go out in order, only after every event appended before
    them is committed, and only while this node's lease is valid. A failed batch is retried until it
    succeeds or the node is fenced, so a match never has to undo anything. store/base.py explains
    leases and fencing.
    """

    def __init__(self, store: Store, router: MessageRouter, now: Now) -> None:
        self.ready_since = now()
        """When the last outage ended."""
        self._now = now
        self._store = store
        self._router = router
        self._accepting = True
        self._failure = ""
        self._batch: list[tuple[str, LogEntry]] = []
        self._held: list[tuple[str, Any]] = []
        """What waits for the next commit: a node and a message for it, or "" and an action."""
        self._errands: list[tuple[Callable[[], Awaitable[None]], asyncio.Future[None]]] = []
        self._in_flight = False
        self._began = 0.0
        self._wanted = asyncio.Event()

    def is_ready(self) -> bool:
        """Whether matches may change now."""
        return (
            self._accepting
            and not self._failure
            and len(self._held) < MAX_HELD
            and (not self._store.shared or self._now() < self._store.valid_until)
        )

    @property
    def lease_lapsed(self) -> bool:
        """Whether another node may have taken this node's matches by now."""
        return self._now() >= self._store.valid_until

    @property
    def stalled(self) -> bool:
        """Whether a commit has taken so long that it will count as downtime."""
        return self._in_flight and self._now() - self._began > OUTAGE

    @property
    def is_down(self) -> bool:
        """Whether the store is failing, stalled or out of reach."""
        return bool(self._failure) or self.stalled or self.lease_lapsed

    @property
    def waiting_for(self) -> float:
        """For how many seconds the commit that is under way has been, or 0."""
        return self._now() - self._began if self._in_flight else 0.0

    def append(self, match: str, event: LogEntry, outgoing: Iterable[Outgoing] = ()) -> None:
        """Store an event, and then send the messages about it."""
        if not self._batch:
            self._wanted.set()
        self._batch.append((match, event))
        self._held += outgoing

    def send(self, outgoing: Iterable[Outgoing]) -> None:
        """Send these once all that has happened so far is committed."""
        if self._batch:
            self._held += outgoing
        elif self._in_flight or self._held or self.lease_lapsed:
            self._held += outgoing
            self._wanted.set()
        else:
            self._release(outgoing)

    def then(self, action: Callable[[], object]) -> None:
        """Call `action` once all that has happened so far is committed."""
        self._held.append(("", action))
        self._wanted.set()

    async def settled(self) -> None:
        """Wait until all that has happened so far is committed. The caller bounds the wait."""
        done = asyncio.Event()
        self.then(done.set)
        await done.wait()

    async def between_commits(self, errand: Callable[[], Awaitable[None]]) -> None:
        """Await `errand` once all that has happened so far is committed, with no commit under way.

        It is tried again until it succeeds, even if the caller has stopped waiting. Raises
        FencedError if this node is fenced first.
        """
        done: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._errands.append((errand, done))
        self._wanted.set()
        await done

    def stop_accepting(self) -> None:
        self._accepting = False

    async def run(self, claim: Callable[[], Awaitable[bool]], fenced: Callable[[], None]) -> None:
        """Commit batches until cancelled.

        On a shared store, also renew the lease, and `claim` matches that have lost their owner:
        at each heartbeat, and after the next commit if it returned True. If this node is fenced,
        drop all that is uncommitted, call `fenced`, and open the store again.
        """
        claim_due = 0.0
        while True:
            try:
                if not self._store.shared:
                    await self._wanted.wait()
                    await self._write(renew=False)
                    continue
                if not self._wanted.is_set():
                    await wait_at_most(claim_due - self._now(), self._wanted.wait())
                due = self._now() >= claim_due
                await self._write(renew=due)
                if due:
                    claim_due = self._now() + self._store.heartbeat
                    if await claim():
                        claim_due = 0.0
            except FencedError as error:
                log.warning("%s", error)
                self._failure = str(error)
                self._batch, self._held, self._in_flight = [], [], False
                errands, self._errands = self._errands, []
                for _, done in errands:
                    if not done.done():
                        done.set_exception(FencedError(str(error)))
                fenced()
                await asyncio.sleep(RETRY)
                await self._retry(self._store.open)
            except StoreError as error:  # Only `claim` raises this. The next heartbeat tries again.
                log.warning("%s", error)

    async def _write(self, renew: bool) -> None:
        self._wanted.clear()
        batch, held, errands, began = self._batch, self._held, len(self._errands), self._now()
        self._batch, self._held = [], []
        wanted = batch or renew or self.lease_lapsed
        await self._carry_out((lambda: self._store.commit(batch)) if wanted else None)
        self._release(held)
        for _ in range(errands):
            errand, done = self._errands[0]
            await self._carry_out(errand)
            del self._errands[0]
            if not done.done():
                done.set_result(None)
        self._in_flight = False
        if (
            len(batch) >= MIN_BATCH_TO_PAUSE
            and (pause := began + self._store.spacing - self._now()) > 0
        ):
            await asyncio.sleep(pause)

    async def _carry_out(self, write: Callable[[], Awaitable[None]] | None) -> None:
        """Make a write succeed, and end with a valid lease. Note if that took an outage."""
        self._in_flight, self._began, lapsed = True, self._now(), self.lease_lapsed
        if write is not None:
            await self._retry(write)
        while self.lease_lapsed:
            await self._retry(lambda: self._store.commit([]))
        if lapsed or self._now() - self._began > OUTAGE:
            self.ready_since = self._now()

    async def _retry(self, work: Callable[[], Awaitable[None]]) -> None:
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
            self._failure, self.ready_since = "", self._now()

    def _report(self, error: Exception) -> None:
        failure = str(error) or type(error).__name__
        if failure != self._failure:
            bug = None if isinstance(error, StoreError) else error
            log.error("Matches wait for the store. %s", failure, exc_info=bug)
        self._failure = failure

    def _release(self, held: Iterable[tuple[str, Any]]) -> None:
        router = self._router
        for node, item in held:
            if node:
                router.send(node, item)
            else:
                item()
