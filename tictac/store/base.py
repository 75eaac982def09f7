"""The Store interface, which every back end implements.

A store that several nodes share gives each of them a *lease*: the right to run its matches, which
expires unless the node renews it. A node whose lease has been revoked is *fenced*: the store
refuses its writes, and other nodes may claim its matches.

A *sleeper* is an unclosed match that no node runs or owns. It stays in the store until a node wakes
it, and no claim returns it.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from typing import TypeAlias

from msgspec import Struct

from tictac.engine.events import LogEntry, Snapshot
from tictac.system.errors import OperatorError

Batch: TypeAlias = Sequence[tuple[str, LogEntry]]
"""Match ids with their new events, in the order in which they happened."""


class StoreError(OperatorError):
    """A store operation failed. The message is one sentence for an operator, and has no secret."""


class FencedError(StoreError):
    """This node has lost its lease for good, and other nodes may be running its matches."""


class Sleeper(Struct, frozen=True, array_like=True):
    """What the store knows of a sleeping match without reading its log. Add fields at the end."""

    match: str
    due: int | None
    """When it must be woken, in milliseconds since 1970, or None if no deadline runs."""
    seats: dict[str, str]
    """The folded name of each player who is to get it at a login, by player id."""
    invited: tuple[str, ...]
    """The folded names of those whom it challenges."""
    summary: bytes
    """What lists show of it. The store does not read this."""
    accounts: tuple[str, ...] = ()
    """The ids in `seats` that are accounts'."""

    def names(self) -> set[tuple[str, bool]]:
        """The names by which it is found, each with whether it is only invited."""
        seated = {(name, False) for name in self.seats.values()}
        return seated | {(name, True) for name in self.invited}


class SleepSchedule(Struct, frozen=True):
    """How many matches sleep in a store, and the ids and deadlines of the first that are due."""

    count: int
    first: list[tuple[str, int]]


MOST_FOUND = 1000
"""How many sleepers `find_sleepers` returns at most, for each name that it is given."""


class Chapter(Struct, frozen=True):
    """One section of a match's log: a Snapshot and the events after it, up to the next Snapshot."""

    match: str
    events: Sequence[LogEntry]
    closed: bool = False
    """Whether the match's log, in this chapter or a later one, has ended with Closed."""
    damage: str = ""
    """Why the stored events can't be read, or "" if they can. With damage, `events` is empty."""
    failure: str = ""
    """What `note_failure` has recorded for the match. A node runs no rule of a match with one."""
    asleep: bool = False
    """Whether `read` found the match asleep."""
    slept_as: Sleeper | None = None
    """From `wake`: what the store kept of the match while it slept. A retry may lose it."""

    @property
    def opening(self) -> Snapshot | None:
        """The Snapshot that it starts with, unless it is damaged."""
        first = self.events[0] if self.events else None
        return first if isinstance(first, Snapshot) else None

    @property
    def game(self) -> str:
        """The name of the match's game, or "" if the chapter is damaged."""
        return opening.game if (opening := self.opening) else ""


class Uptime(Struct, frozen=True):
    """A stretch of time through which one run of a node could serve its matches.

    `run` is the node's start id. Times are milliseconds since 1970, by that node's clock.
    """

    run: str
    began: int
    until: int


HELD = "held:"
"""With a match's id, the `run` of an empty Uptime that marks when the match was set aside."""
KEPT_UPTIMES = 10_000
"""A store keeps at least this many of the latest Uptimes."""


class Store(ABC):
    """Keeps the logs of a node's matches.

    `open`, `claim`, `commit`, `sleep`, `wake`, `release` and `close` are called one at a time. The
    other methods may be called at any moment. Each call ends within a bounded time, and fails only
    with StoreError.
    """

    shared = False
    """Whether other nodes use the same store.

    If so, the node calls `claim` and `commit` several times in each term of its lease, with an
    empty batch if it has nothing to store. Those calls renew the lease.
    """

    spacing = 0.0
    """Seconds that a busy node leaves between the starts of commits, so that batches are larger."""

    heartbeat = 0.25
    """On a shared store, the seconds between two renewals of the lease."""

    valid_until = math.inf
    """The `time.monotonic` time before which no other node can have taken this node's matches."""

    @abstractmethod
    async def open(self) -> None:
        """Make the store ready. Called after a FencedError, it starts again with no matches."""

    @abstractmethod
    async def claim(self, games: Collection[str], nodes: int) -> list[Chapter]:
        """Take ownership of unclosed matches, and return the last chapter of each.

        Each match is returned once. If a call fails, a later call returns the matches that the
        failed one would have. A shared store returns only matches of `games` that have lost their
        owner, and leaves a share of them for the other live nodes; `nodes` counts those and this
        one. It may return only some of them, so call again after a call that returned any. A store
        that is not shared returns all of its unclosed matches that are awake.
        """

    @abstractmethod
    async def commit(self, batch: Batch) -> None:
        """Store the batch atomically and durably.

        After a StoreError, the batch may or may not have been stored. The next call is then
        `commit` with the same batch, which must end up stored exactly once.
        """

    @abstractmethod
    async def sleep(self, sleepers: Sequence[Sleeper]) -> None:
        """Give up these matches, whose events are all committed, and keep them as sleepers.

        That is atomic and durable. After a StoreError, the next call is the same one again.
        """

    @abstractmethod
    async def wake(self, matches: Sequence[str], games: Collection[str]) -> list[Chapter]:
        """Take ownership of those of the matches that sleep, and return the last chapter of each.

        Of all who ask for a sleeper, one gets it. A shared store wakes only matches of `games`.
        After a StoreError, the next call is the same one again, and returns what this one took.
        """

    @abstractmethod
    async def read_schedule(self, games: Collection[str], most: int) -> SleepSchedule:
        """Count all sleepers, and list the `most` with the earliest deadlines, in that order.

        A shared store lists only matches of `games`. The cost does not grow with the count.
        """

    @abstractmethod
    async def find_sleepers(self, names: Collection[str], invited: bool = False) -> list[Sleeper]:
        """The sleepers that have a seat under one of these folded names, or that invite one."""

    @abstractmethod
    async def list_sleepers(self, most: int) -> list[Sleeper]:
        """Some of the sleepers, or all if there are no more than `most`."""

    @abstractmethod
    async def read(self, match: str, chapter: int | None = None) -> Chapter | None:
        """One chapter of a match, by default its last, or None if the store does not have it.

        Asking for an early chapter that has been dropped gives the earliest one that is left.
        """

    @abstractmethod
    async def note_failure(self, match: str, cause: str) -> None:
        """Record durably why a match must not be started again. An empty cause erases the record.

        The watchdog's process calls this for a node that hangs. So it works on a store that has not
        been opened, while that node holds it.
        """

    @abstractmethod
    async def read_failures(self, prefix: str) -> dict[str, str]:
        """The causes that `note_failure` has recorded under ids that start with `prefix`."""

    @abstractmethod
    async def note_uptime(self, uptime: Uptime) -> None:
        """Record an Uptime durably. One with the same `run` and `began` is only ever lengthened."""

    @abstractmethod
    async def read_uptimes(self, since: int) -> list[Uptime]:
        """The recorded Uptimes of all nodes that lasted until `since` or later, in any order."""

    async def orphans(self) -> dict[str, int]:
        """How many unclosed matches of each game have lost their owner and have no new one."""
        return {}

    def forfeit(self) -> None:  # noqa: B027
        """Treat this node as fenced until the next `open`. A commit that is under way fails too."""

    async def release(self) -> None:  # noqa: B027
        """Give up the lease, so that other nodes can claim this node's matches at once.

        Only `read` and `close` may be called afterwards.
        """

    @abstractmethod
    async def close(self) -> None:
        """Close the store's files and connections."""
