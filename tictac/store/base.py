"""What every back end promises."""

import math
from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from typing import TypeAlias

from msgspec import Struct

from tictac.store.events import Event

Batch: TypeAlias = Sequence[tuple[str, Event]]
"""Match ids with their new events, in the order in which they happened."""


class StoreError(Exception):
    """The store can't do this now. The message is one sentence for an operator, with no secret."""


class FencedError(StoreError):
    """This node's lease is gone for good, and other nodes may be running its matches."""


class Chapter(Struct, frozen=True):
    """A Snapshot and the events after it, up to the next Snapshot."""

    match: str
    events: Sequence[Event]
    closed: bool = False
    """Whether the match's log, in this chapter or a later one, has ended with Closed."""
    damage: str = ""
    """If the events can't be read: why. They are then empty."""


class Store(ABC):
    """Keeps the logs of a node's matches.

    `open`, `claim`, `commit`, `release` and `close` are called one at a time. The others may be
    called at any moment. Each call ends within a bounded time, and fails only with StoreError.
    """

    shared = False
    """Whether other nodes use the same store. If so, the node calls `claim` and `commit`, with an
    empty batch if need be, several times a lease."""

    spacing = 0.0
    """Seconds that a busy node leaves between the starts of commits, to share out their cost."""

    valid_until = math.inf
    """Until when, by `time.monotonic`, no other node can have taken this node's matches."""

    @abstractmethod
    async def open(self) -> None:
        """Take hold of the store. After FencedError, this starts again with no matches."""

    @abstractmethod
    async def claim(self, games: Collection[str], nodes: int) -> list[Chapter]:
        """The last chapters of unclosed matches that this node must run from now on.

        A match is returned once; after a failed call, a later one returns what it would have.
        A shared store gives only matches of `games` that have lost their owner, and leaves a
        share for the others among `nodes` live nodes. A node's own store gives all that it has.
        """

    @abstractmethod
    async def commit(self, batch: Batch) -> None:
        """Keep the batch, whole and durably.

        After a StoreError the outcome is unknown, and the next call is `commit` with the same
        batch, which must end up stored exactly once.
        """

    @abstractmethod
    async def read(self, match: str, chapter: int | None = None) -> Chapter | None:
        """One chapter of a match, by default its last, or None if it is not kept.

        Where early chapters have been dropped, asking for one gives the earliest that is left.
        """

    async def orphans(self) -> dict[str, int]:
        """How many unclosed matches of each game have lost their owner and have no new one."""
        return {}

    def forfeit(self) -> None:  # noqa: B027
        """Count as fenced until the next `open`, even in a commit that is under way."""

    async def release(self) -> None:  # noqa: B027
        """Let other nodes claim this node's matches at once. Only `read` and `close` follow."""

    @abstractmethod
    async def close(self) -> None:
        """Let go of files and connections."""
