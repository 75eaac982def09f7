"""What a client can ask for. Commands travel between nodes, so tags and field order are fixed."""

from typing import TypeAlias

from msgspec import Struct

from tictac.protocol.text import Mode
from tictac.rules.view import Pos


class _Command(Struct, frozen=True, array_like=True, gc=False):
    pass


class Connect(_Command, frozen=True, tag=101):
    name: str
    token: str = ""


class Bye(_Command, frozen=True, tag=102):
    pass


class SetMode(_Command, frozen=True, tag=103):
    mode: Mode


class Ping(_Command, frozen=True, tag=104):
    pass


class Help(_Command, frozen=True, tag=105):
    topic: str = ""


class ListGames(_Command, frozen=True, tag=106):
    topic: str = ""


class ListNodes(_Command, frozen=True, tag=107):
    pass


class ListPlayers(_Command, frozen=True, tag=108):
    limit: int = 100
    after: str = ""


class ListMatches(_Command, frozen=True, tag=109):
    game: str = ""
    status: str = ""
    limit: int = 100
    after: str = ""


class New(_Command, frozen=True, tag=110):
    game: str
    clock: float | None = None
    grace: float | None = None
    private: bool = False
    options: dict[str, str] = {}


class Queue(_Command, frozen=True, tag=117):
    """Sit down with others who want the same, in a match made by `new` if none has room.

    With `rematch`, the others are the players of that finished match.
    """

    new: New
    rematch: str = ""


class MatchCommand(_Command, frozen=True):
    """A command that its match answers."""

    match: str


class Accept(MatchCommand, frozen=True, tag=111):
    code: str = ""
    options: dict[str, str] = {}


class Begin(MatchCommand, frozen=True, tag=112):
    pass


class Pointing(Struct, frozen=True, array_like=True, gc=False):
    """A move given by position, or by piece, rather than as text."""

    pos1: Pos | None = None
    pos2: Pos | None = None
    piece: str = ""


class Play(MatchCommand, frozen=True, tag=113):
    move: str
    key: str = ""
    pointing: Pointing | None = None


class Observe(MatchCommand, frozen=True, tag=114):
    code: str = ""


class Leave(MatchCommand, frozen=True, tag=115):
    pass


class Say(MatchCommand, frozen=True, tag=116):
    text: str
    to: str = ""


class SeatBot(MatchCommand, frozen=True, tag=118):
    level: str


class History(MatchCommand, frozen=True, tag=119):
    """The changes after seq `after`, which are in that chapter of the log."""

    code: str = ""
    limit: int = 100
    chapter: int = 0
    after: int = -1


class Rematch(MatchCommand, frozen=True, tag=120):
    pass


# No client can type the next three: a psocket sends them for it.


class Attach(MatchCommand, frozen=True, tag=90):
    """Subscribe again, and send the current state."""

    watching: bool = False


class Retune(MatchCommand, frozen=True, tag=91):
    """Write updates in the caller's new mode."""


class Quit(MatchCommand, frozen=True, tag=92):
    """Resign or stop watching, with nothing more to be told."""


Command: TypeAlias = (
    Connect
    | Bye
    | SetMode
    | Ping
    | Help
    | ListGames
    | ListNodes
    | ListPlayers
    | ListMatches
    | New
    | Accept
    | Begin
    | Play
    | Observe
    | Leave
    | Say
    | Queue
    | SeatBot
    | History
    | Rematch
    | Attach
    | Retune
    | Quit
)

SEATING = (New, Accept, Queue, Rematch)
"""The commands that give their caller a seat."""

VERBS: dict[type, str] = {
    Connect: "CON",
    Bye: "BYE",
    SetMode: "MOD",
    Ping: "PNG",
    Help: "HLP",
    ListGames: "GMS",
    ListNodes: "STA",
    ListPlayers: "WHO",
    ListMatches: "LSG",
    New: "NEW",
    Queue: "QUE",
    Accept: "ACC",
    Begin: "BGN",
    Play: "PLA",
    Observe: "OBS",
    Leave: "LEA",
    Say: "MSG",
    SeatBot: "BOT",
    History: "HIS",
    Rematch: "REM",
}
