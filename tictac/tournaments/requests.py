"""What tournaments ask of the records."""

from msgspec import Struct

from tictac.store.records.request import RecordsRead, RecordsWrite
from tictac.tournaments.stored import Entrant, StoredPairing, TournamentHeader

CONFLICT = "Another node has changed that tournament. Try again."


class CreateTournament(RecordsWrite[None], frozen=True):
    """It is refused if `most` tournaments are unfinished. Some that have expired are deleted."""

    header: TournamentHeader
    most: int


class SaveTournament(RecordsWrite[None], frozen=True):
    """Makes the next version from `version`, and is refused if another write has done so.

    A tournament that is still `active` is loaded by every new director.
    """

    header: TournamentHeader
    version: int
    active: bool
    entrants: list[Entrant]
    pairings: list[StoredPairing]
    files: dict[int, str]


class TournamentPart(Struct, frozen=True):
    """A tournament at one version, with some of its pairings in the order of their stamps."""

    header: TournamentHeader
    version: int
    entrants: list[Entrant]
    pairings: list[StoredPairing]


class LoadTournament(RecordsRead[TournamentPart | None], frozen=True):
    """The pairings whose stamps follow `after`. Only the first part has the entrants."""

    id: str
    after: int
    limit: int


class ReadVersions(RecordsRead[dict[str, int]], frozen=True):
    """The version of the tournament with this `id` or, with none, of each that is active."""

    id: str = ""


class FindAccounts(RecordsRead[list[str]], frozen=True):
    """Those of these players' ids that are accounts'."""

    players: list[str]


class ReadRatedGame(RecordsRead[str], frozen=True):
    """A tournament's game if it is rated, and otherwise ""."""

    id: str


class TournamentPage(Struct, frozen=True):
    """Tournaments, newest first, each with whether the viewer has entered it."""

    entries: list[tuple[TournamentHeader, bool]] = []
    total: int = 0
    next: int | None = None


class SearchTournaments(RecordsRead[TournamentPage], frozen=True):
    """Private ones are found only by their organisers and entrants. `viewer` is a player's id."""

    viewer: str
    phase: str
    game: str
    organiser: str
    mine: bool
    limit: int
    before: int


class ListUnfinished(RecordsRead[TournamentPage], frozen=True):
    """For an operator, who also finds the private ones."""

    limit: int


class ReadGameFiles(RecordsRead[tuple[str, int | None]], frozen=True):
    """About `most` characters of PGN from the pairings after a number, and where to go on."""

    id: str
    after: int
    most: int
