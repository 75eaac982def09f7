"""The JSON forms of tournaments. Times are seconds since 1970."""

from typing import Literal, TypeAlias

from msgspec import Struct, field

from tictac.protocol.terms import Terms

TournamentPhase: TypeAlias = Literal["waiting", "playing", "finished"]


class TournamentRef(Struct, frozen=True):
    """A match's place in a tournament. Snapshots store it too, by field name."""

    id: str
    round: int
    number: int
    name: str = ""


class TournamentInfo(Struct, frozen=True, kw_only=True, rename="camel"):
    """One tournament in a list."""

    id: str = field(name="tournamentID")
    name: str
    game: str = field(name="gameID")
    format: str
    phase: TournamentPhase
    round: int
    """The latest round that has begun, or 0."""
    rounds: int
    """How many there will be, or 0 if that is not known yet."""
    organiser: str
    entrants: int
    private: bool = False
    rated: bool = False
    created: float = 0
    due: float | None = None
    """When the tournament, or its next round, starts by itself."""
    ending: str = ""
    """`ended` or `cancelled`, if it did not run its course."""
    entered: bool = False
    """Whether the caller is an entrant."""


class Standing(Struct, frozen=True, kw_only=True):
    """One entrant's row. `lost` includes `forfeits`, and `played` leaves out `byes`."""

    rank: int
    name: str
    points: float
    played: int = 0
    won: int = 0
    drawn: int = 0
    lost: int = 0
    forfeits: int = 0
    byes: int = 0
    buchholz: float = 0
    sonneborn: float = 0
    status: str = "active"
    """Also `away`, `absent`, `withdrawn`, `removed`, or in a knockout `out`."""


class Pairing(Struct, frozen=True, kw_only=True):
    """A match, a bye or a walkover. `players` are names, in seat order."""

    number: int
    round: int
    table: int
    """Its place in the round, from 1. A knockout's replays share their table."""
    match: str | None = field(name="instanceID")
    phase: TournamentPhase
    players: list[str]
    winners: list[str] = []
    points: list[float] = []
    """What each of `players` got, once it is finished."""
    reason: str | None = None
    left: dict[str, str] = {}
    """Who did not play it to the end, and why."""
    faults: dict[str, str] = {}
    corrected: bool = False


class Tournament(TournamentInfo, frozen=True, kw_only=True):
    """The reply to `TRN show`."""

    standings: list[Standing] = []
    matches: list[Pairing] = []
    unplayed: list[Pairing] = []
    """Byes, walkovers, and the pairings that have no match yet."""
    total: int = 0
    """How many pairings there will be, as far as that is known. `decided` have a result."""
    decided: int = 0
    cursor: str = "0"
    """As `after`, this asks for the pairings that are not in this reply, or that change later."""
    next: str | None = None
    """The same, if there are more already."""
    seats: int = 2
    tiebreak: str = ""
    pause: float = 0
    starts_in: float | None = None
    """The seconds until `due`."""
    may_join: bool = False
    terms: Terms | None = None
    options: dict[str, str] = {}
    code: str = ""
    you: Standing | None = None
    organising: bool = False
    """Whether the caller is the organiser."""

    @property
    def pairings(self) -> list[Pairing]:
        """`matches` and `unplayed` together, by number."""
        return sorted([*self.matches, *self.unplayed], key=lambda it: it.number)
