"""The far side of a simulated store: the logs and leases of one disk, or of a shared database.

Its leases follow those of store/postgres/v1.sql.
"""

import math
from collections.abc import Callable, Collection, Coroutine, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from tictac.engine.events import Closed, LogEntry, Snapshot, decode_events, encode_events
from tictac.store.base import Batch, Chapter, FencedError, Sleeper, StoreError
from tictac.store.memory import MemoryStore
from tictac.system.environment import Now

T = TypeVar("T")


@dataclass(eq=False)
class Lease:
    """One opening of the store by a node. On a disk of its own, it never expires."""

    node: str
    term: float
    expires: float
    steady: float
    """Since when its holder has reached the database without a break."""
    fenced: float | None = None
    number: int = 0
    result: Any = None
    """`number` and `result` are those of its latest write, which may be sent again."""
    orphans: int | None = None
    heirs: list["Lease"] = field(default_factory=list)


@dataclass
class Database:
    """All happens at once here, and is durable. `owners` lacks sleepers and closed matches."""

    shared: bool
    now: Now
    on_commit: Callable[["Database", str, LogEntry], None] = lambda *_: None
    logs: MemoryStore = field(default_factory=lambda: MemoryStore(keep=10**9))
    owners: dict[str, Lease] = field(default_factory=dict)
    _leases: list[Lease] = field(default_factory=list)

    def old_lease_left(self, node: str) -> float:
        """For how long an earlier start of this node may still rely on its matches."""
        held = (it for it in self.owners.values() if it.node == node and it.fenced is None)
        return max((it.expires - self.now() for it in held if self.shared), default=0.0)

    def open(self, node: str, term: float) -> Lease:
        for lease in () if self.shared else self._leases:
            self.fence(lease)
        self._leases = [it for it in self._leases if it.fenced is None]
        self._leases.append(Lease(node, term, self.now() + term, self.now()))
        return self._leases[-1]

    def fence(self, lease: Lease) -> None:
        lease.fenced = self.now() if lease.fenced is None else lease.fenced

    def write(self, lease: Lease, number: int, shaken: bool, work: Callable[[], T]) -> T:
        """Renew the lease, and do the work unless a write with this number has done it."""
        now = self.now()
        if lease.fenced is not None:
            raise FencedError("This node has lost its lease.")
        if number < lease.number:
            raise StoreError("A later write has overtaken this one.")
        if shaken or lease.expires < now + lease.term / 2:
            lease.steady = now
        lease.expires = now + lease.term
        if number > lease.number:
            lease.result, lease.number = work(), number
        result: T = lease.result
        return result

    def commit(self, lease: Lease, batch: Batch) -> None:
        new: set[str] = set()
        for match, event in batch:
            if type(event) is Snapshot and not at_once(self.logs.read(match)):
                new.add(match)
            if match not in new and self.owners.get(match) is not lease:
                raise FencedError(f"This node wrote to match {match}, which it does not own.")
        events = decode_events(encode_events([event for _, event in batch]))
        stored = [(match, event) for (match, _), event in zip(batch, events, strict=True)]
        at_once(self.logs.commit(stored))
        for match, event in stored:
            self.owners.setdefault(match, lease)
            if type(event) is Closed:
                del self.owners[match]
            self.on_commit(self, match, event)

    def claim(
        self, lease: Lease, games: Collection[str], nodes: int, known: Collection[str]
    ) -> list[Chapter]:
        """Take a share of the dead leases' matches, and return all that are new to the node."""
        now = self.now()
        settled = lease.steady <= now - lease.term  # After an outage, all get a term to come back.
        for other in self._leases:
            if other.expires < now and (settled or other.node == lease.node):
                self.fence(other)
        for dead in dict.fromkeys(it for it in self.owners.values() if it.fenced is not None):
            self._take_share(lease, dead, games, nodes)
        new = [match for match, it in self.owners.items() if it is lease and match not in known]
        return [self._last(match) for match in new]

    def sleep(self, lease: Lease, sleepers: Sequence[Sleeper]) -> None:
        if any(self.owners.get(it.match) is not lease for it in sleepers):
            raise FencedError("This node put a match to sleep that it does not own.")
        at_once(self.logs.sleep(sleepers))
        for sleeper in sleepers:
            del self.owners[sleeper.match]

    def wake(self, lease: Lease, matches: Sequence[str], games: Collection[str]) -> list[Chapter]:
        woken = at_once(self.logs.wake([it for it in matches if self._has(games, it)], games))
        self.owners.update((chapter.match, lease) for chapter in woken)
        return woken

    def _take_share(self, lease: Lease, dead: Lease, games: Collection[str], nodes: int) -> None:
        assert dead.fenced is not None
        left = [match for match, it in self.owners.items() if it is dead]
        dead.orphans = len(left) if dead.orphans is None else dead.orphans
        share = 0 if lease in dead.heirs else math.ceil(dead.orphans / max(nodes, 1))
        if dead.node == lease.node or dead.fenced < self.now() - lease.term / 4:
            share = len(left)
        dead.heirs.append(lease)
        for match in [it for it in left if self._has(games, it)][:share]:
            self.owners[match] = lease

    def _has(self, games: Collection[str], match: str) -> bool:
        chapter = at_once(self.logs.read(match))
        return not self.shared or (chapter is not None and chapter.game in games)

    def _last(self, match: str) -> Chapter:
        chapter = at_once(self.logs.read(match))
        assert chapter is not None
        return chapter


def at_once(call: Coroutine[Any, Any, T]) -> T:
    """The result of a call to a MemoryStore, which never waits."""
    try:
        call.send(None)
    except StopIteration as end:
        result: T = end.value
        return result
    raise AssertionError("the memory store waited")
