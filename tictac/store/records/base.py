"""The RecordsStore interface, which every back end of the records implements."""

from abc import ABC, abstractmethod
from typing import Any

from msgspec import Struct

from tictac.store.records.request import RecordsRequest

FORMAT = 1
"""The records' format, which is also the number of the latest script in migrations/."""


class KeeperNote(Struct, frozen=True):
    """A node's memory of who keeps the records, where each node has a store of its own."""

    node: str
    club: str = ""
    """The records' random id. It is empty while `node` has only been allowed to make them."""
    since: int = 0
    """When `node` became the keeper, in milliseconds since 1970. The later note counts."""


class RecordsJob(Struct, frozen=True):
    """A request, as a back end is given it."""

    request: RecordsRequest[Any]
    key: str
    """Identifies a write, so that a repeat only gets the first one's result."""
    now: int
    """Milliseconds since 1970."""


class RecordsStore(ABC):
    """Holds the records, if they are here. Each call is bounded, and fails with StoreError."""

    shared = False
    """Whether every node reaches these same records. If not, one node keeps them for all."""
    durable = True

    @abstractmethod
    async def find(self) -> str:
        """The id of the records that are here, or "" if there are none."""

    @abstractmethod
    async def create(self, club: str) -> None:
        """Make empty records with this id, unless there are some."""

    @abstractmethod
    async def run(self, job: RecordsJob) -> bytes:
        """The encoded result. Raises RefusalError as the query does.

        After a StoreError, a write may or may not have been committed.
        """

    async def read_note(self) -> KeeperNote | None:
        return None

    async def write_note(self, note: KeeperNote | None) -> None:  # noqa: B027
        """Store the note durably, in place of the last."""

    @abstractmethod
    async def close(self) -> None: ...
