"""The commands of tournaments, and the rules that an organiser chooses."""

from typing import Literal, TypeAlias

from msgspec import Struct

from tictac.protocol.commands import Command, New

Format: TypeAlias = Literal["roundrobin", "swiss", "knockout"]
Tiebreak: TypeAlias = Literal["buchholz", "sonneborn"]

ID_LENGTH = 6
"""A tournament's id is shorter than any match's."""


class TournamentRules(Struct, frozen=True, omit_defaults=True):
    """What `TRN new` was given. It is stored by field name, and its times are in seconds."""

    new: New
    """What each match is made from."""
    format: Format
    name: str = ""
    rounds: int = 0
    """In a round robin, how often each pair meets. 0 leaves the number to the format."""
    seats: int = 0
    least: int = 2
    """The fewest players with whom a match can be played. The game's node fills it in."""
    rated: bool = False
    slow: bool = False
    pause: float = 0
    late: bool = True
    tiebreak: Tiebreak = "buchholz"
    replays: int = 2
    tables: int = 0
    """The most matches at once, or 0 for no limit."""
    cutoff: float = 0
    """A match that lasts longer is drawn. 0 is no limit."""
    patience: float | None = None
    """How long a match is put off for an entrant who is not connected. None never looks."""
    free_pace: bool = False
    """Whether a round robin's matches start as soon as their players are free."""
    lots: int | None = None
    """Decides the order of the entrants. It is drawn at random if it is not given."""
    seed: int | None = None
    """Decides each match's deal and dice."""


class NewTournament(Command, frozen=True, tag=200):
    """TRN new. It starts `delay` seconds after `start`, which is in ms since 1970, or after now."""

    game: str
    rules: TournamentRules
    start: int = 0
    delay: float = 0


class ListTournaments(Command, frozen=True, tag=201):
    """TRN list. An empty filter lets all through. The page starts below position `before`."""

    phase: str
    game: str
    organiser: str
    mine: bool
    limit: int
    before: int


class TournamentCommand(Command, frozen=True):
    """The base of the commands about one tournament."""

    tournament: str
    code: str = ""


class JoinTournament(TournamentCommand, frozen=True, tag=202):
    """TRN join: enter, or come back."""


class LeaveTournament(TournamentCommand, frozen=True, tag=203):
    """TRN leave: withdraw. A match that is under way goes on."""


class StartTournament(TournamentCommand, frozen=True, tag=204):
    """TRN start: start now, or end a pause."""


class ShowTournament(TournamentCommand, frozen=True, tag=205):
    """TRN show: the `top` standings, and the first `limit` pairings that changed `after`."""

    after: int = 0
    limit: int = 1000
    top: int | None = None


class RemoveEntrant(TournamentCommand, frozen=True, tag=206):
    """TRN remove."""

    name: str = ""


class CorrectResult(TournamentCommand, frozen=True, tag=207):
    """TRN result. `match` is a match's id or number. With no winners, it may be `drawn`."""

    match: str = ""
    winners: tuple[str, ...] = ()
    drawn: bool = False


class EndTournament(TournamentCommand, frozen=True, tag=208):
    """TRN end: finish now, with the results that there are."""


class ReportFault(TournamentCommand, frozen=True, tag=209):
    """TRN fault: a program says why it fails in one of its matches."""

    match: str = ""
    text: str = ""


class ExportTournament(TournamentCommand, frozen=True, tag=210):
    """TRN export: a page of a file, which starts after the pairing with the number `after`."""

    format: str = "csv"
    after: int = 0


OrganisersOrder: TypeAlias = StartTournament | RemoveEntrant | CorrectResult | EndTournament
AskedOfDirector: TypeAlias = (
    JoinTournament | LeaveTournament | ShowTournament | ReportFault | OrganisersOrder
)
"""The commands that the director's answer settles."""
TournamentChange: TypeAlias = (
    NewTournament | JoinTournament | LeaveTournament | ReportFault | OrganisersOrder
)
"""The commands that write to the records."""
