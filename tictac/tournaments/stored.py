"""What the records keep of a tournament, by field name. Times are milliseconds since 1970.

An *entry* is an entrant's index in their tournament.
"""

from typing import Literal, TypeAlias

from msgspec import Struct

from tictac.protocol.club.tournaments import TournamentRules
from tictac.protocol.tournament_forms import TournamentPhase

EntrantStatus: TypeAlias = Literal["active", "absent", "withdrawn", "removed"]

BYE, WALKOVER, LOST, UNFINISHED = "bye", "walkover", "lost", "unfinished"
"""The reasons for results that no match has given."""
CANCELLED = "cancelled"
"""The reason of a pairing that counts for nothing."""


class Person(Struct, frozen=True, omit_defaults=True):
    """An organiser or an entrant. If they have an account, the id alone proves nothing."""

    id: str
    name: str
    account: bool = False


class TournamentHeader(Struct, omit_defaults=True):
    """All of a tournament but its entrants and its pairings."""

    id: str
    rules: TournamentRules
    organiser: Person
    created: int
    keep: int | None
    """For how long it is kept once it is over, or None for ever."""
    code: str = ""
    phase: TournamentPhase = "waiting"
    round: int = 0
    rounds: int = 0
    due: int = 0
    """When it starts, or its pause ends. 0 if no time is set."""
    finished: int = 0
    ending: str = ""
    entrants: int = 0
    stamp: int = 0
    """How many changes its pairings have had."""


class Entrant(Struct, frozen=True, omit_defaults=True):
    """Somebody who has joined."""

    entry: int
    person: Person
    status: EntrantStatus = "active"
    rating: int = 0
    since: int = 0
    """The first round for which they were entered. 0 until the start, and if they left before."""
    absent_at: int = 0

    @property
    def is_listed(self) -> bool:
        return bool(self.since) or self.status == "active"


class TableResult(Struct, frozen=True, omit_defaults=True):
    """A pairing's result. If it is `drawn`, those who have not left share it."""

    winners: tuple[int, ...]
    reason: str
    drawn: bool = False
    left: dict[int, str] = {}
    moved: tuple[int, ...] = ()
    corrected: bool = False

    def score(self, entry: int) -> float:
        if entry in self.winners:
            return 1.0
        return 0.5 if self.drawn and entry not in self.left else 0.0


class StoredPairing(Struct, frozen=True, omit_defaults=True):
    """The entrants who meet at one table, in seat order. A bye has one."""

    number: int
    round: int
    table: int
    players: tuple[int, ...]
    match: str = ""
    seated: tuple[int, ...] = ()
    """The players who are in the match, until its ending has arrived."""
    started: int = 0
    missing: tuple[int, ...] = ()
    """The players without whom the match began."""
    result: TableResult | None = None
    faults: dict[int, str] = {}
    host: str = ""
    """The node that stored its match."""
    stamp: int = 0
    """The header's `stamp` at its latest change. 0 while it is only planned, and not stored."""

    @property
    def is_cancelled(self) -> bool:
        return self.result is not None and self.result.reason == CANCELLED
