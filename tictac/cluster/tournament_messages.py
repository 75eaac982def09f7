"""What a tournament's director and the other nodes send each other. The first release lacks these.

The *director* is the node that runs all tournaments. A *table* is one pairing, named by its number
in its tournament. Players are named by their ids.
"""

from typing import Literal, TypeAlias

from tictac.cluster.message_base import AnyCommand, Caller, LinkMessage, LinkRecord
from tictac.engine.state import Lineup
from tictac.protocol.commands import New


class DirectorCall(LinkRecord, frozen=True, tag=80):
    """A client's command about a tournament, with what the records say of its caller."""

    tournament: str
    caller: Caller
    command: AnyCommand
    moderator: bool = False
    rating: int = 0


class DirectorAnswer(LinkRecord, frozen=True, tag=81):
    """The director's answer, after its commit. With an `error` code, `payload` is a sentence."""

    payload: str = ""
    error: str = ""


class PrepareTable(LinkMessage, frozen=True, tag=82):
    """Asks a node to store a match for a table, and then to send a TableClaim."""

    new: New
    lineup: Lineup
    seed: bytes
    code: str


class TableClaim(LinkRecord, frozen=True, tag=83):
    """Offers a stored match for a table, or with no `match` says that the rules refuse to make one.

    The answer has no error if that match is the table's.
    """

    tournament: str
    number: int
    match: str
    players: list[str]
    host: str = ""
    """The node that has stored the match."""


class TableEnding(LinkRecord, frozen=True, tag=84):
    """How a table's match ended."""

    tournament: str
    number: int
    match: str
    winners: list[str]
    reason: str
    """The match's `reason`, or its `ending` if that makes it count for nothing."""
    left: dict[str, str]
    """Who resigned, ran out of time or stayed away, with that reason."""
    moved: list[str]
    pgn: str = ""


class FindLogins(LinkRecord, frozen=True, tag=85):
    """Asks which of these players are connected to a node. It has their folded names, by id."""

    players: dict[str, str]


class FoundLogins(LinkRecord, frozen=True, tag=86):
    """The stamp of each one's latest login there."""

    stamps: dict[str, int]


TableState: TypeAlias = Literal["open", "set aside", "closed", "discarded"]
"""A match is `discarded` if it was closed before it had begun."""


class FindTables(LinkRecord, frozen=True, tag=87):
    """Asks what has become of these matches."""

    matches: list[str]
    read_store: bool


class FoundTables(LinkRecord, frozen=True, tag=88):
    """Those of the matches that the node or its store has."""

    states: dict[str, TableState]
