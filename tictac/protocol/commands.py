"""What a client can ask for. Commands travel between nodes, so tags and field order are fixed."""

from msgspec import Struct

from tictac.protocol.text import Mode
from tictac.rules.view import Pos


class Command(Struct, frozen=True, array_like=True, gc=False):
    """The base of all commands. Each has a tag that is unique among these and link messages."""


class Connect(Command, frozen=True, tag=101):
    """CON: log in. With a token, resume an earlier login."""

    name: str
    token: str = ""
    password: str = ""
    reset: str = ""
    """The secret of a reset link. With it, `password` is the new one."""
    device: str = ""
    """What the account's list of devices calls this one."""
    tab: str = ""
    """Lets logins with one token of an account live side by side."""
    address: str = ""
    """The client's. The psocket fills it in."""


# The commands of accounts run on the client's node, so no password crosses a link.


class Register(Command, frozen=True, tag=140):
    """REG: make the connection's name an account. A bot's has no password."""

    password: str
    invite: str = ""
    device: str = ""
    address: str = ""
    seats: tuple[str, ...] = ()
    """The matches in which the caller has a seat. The psocket fills in the last three fields."""
    unasked: tuple[str, ...] = ()


class ChangePassword(Command, frozen=True, tag=141):
    """PWD: change the password, and revoke every other token."""

    old: str
    new: str
    address: str = ""


class ShowAccount(Command, frozen=True, tag=142):
    """ACT: show the caller's account, with its devices."""


class LogOutDevice(Command, frozen=True, tag=143):
    """ACT logout: revoke a device's token, by default the caller's."""

    device: str = ""


class DeleteAccount(Command, frozen=True, tag=144):
    """ACT delete: delete the caller's account."""

    password: str
    address: str = ""
    is_playing: bool = False


class Bye(Command, frozen=True, tag=102):
    """BYE: resign every match, and close the connection."""


class SetMode(Command, frozen=True, tag=103):
    """MOD: choose how replies and updates are written."""

    mode: Mode


class Ping(Command, frozen=True, tag=104):
    """PNG: check the connection."""


class Help(Command, frozen=True, tag=105):
    """HLP: explain a verb or a game."""

    topic: str = ""


class ListGames(Command, frozen=True, tag=106):
    """GMS: list the games, or one family of them."""

    topic: str = ""


class ListNodes(Command, frozen=True, tag=107):
    """STA: list the nodes and their loads."""


class ListPlayers(Command, frozen=True, tag=108):
    """WHO: list the players who are logged in. It is also the query that each node answers."""

    limit: int = 100
    after: str = ""


class ListMatches(Command, frozen=True, tag=109):
    """LSG: list the public, unfinished matches. It is also the query that each node answers."""

    game: str = ""
    status: str = ""
    limit: int = 100
    after: str = ""


class ListOwnMatches(Command, frozen=True, tag=135):
    """MYM: list the caller's unfinished matches, and the challenges to them."""

    limit: int


class FollowLobby(Command, frozen=True, tag=130):
    """LOB: subscribe to the lobby, or end that."""

    on: bool = True


class SayInLobby(Command, frozen=True, tag=131):
    """MSG to `lobby`: talk to the lobby's other subscribers."""

    text: str


class New(Command, frozen=True, tag=110):
    """NEW: create a match, and take a seat in it."""

    game: str
    clock: float | None = None
    grace: float | None = None
    private: bool = False
    options: dict[str, str] = {}
    opens: bool = False
    """See `MatchState.opens`."""


class Queue(Command, frozen=True, tag=117):
    """QUE: take a seat in a quick match. If no match has room, one is made from `new`.

    With `rematch`, the seat is in the rematch of that finished match.
    """

    new: New
    rematch: str = ""
    invited: dict[str, str] = {}
    """The other people who played the finished match, as names by player id."""
    lapsed: bool = False
    """Set by the matchmaker if somebody else had offered the rematch, and has left it."""


class MatchCommand(Command, frozen=True):
    """The base of the commands that a match's actor runs."""

    match: str


class Accept(MatchCommand, frozen=True, tag=111):
    """ACC: take a seat."""

    code: str = ""
    options: dict[str, str] = {}


class Begin(MatchCommand, frozen=True, tag=112):
    """BGN: start a match before it is full."""


class MoveByPosition(Struct, frozen=True, array_like=True, gc=False):
    """A move given by position, or by piece, rather than as text."""

    pos1: Pos | None = None
    pos2: Pos | None = None
    piece: str = ""


class Play(MatchCommand, frozen=True, tag=113):
    """PLA: make a move. A move with a `key` is made only once, however often it is sent."""

    move: str
    key: str = ""
    by_position: MoveByPosition | None = None


class Observe(MatchCommand, frozen=True, tag=114):
    """OBS: see the state, and watch the match."""

    code: str = ""


class Leave(MatchCommand, frozen=True, tag=115):
    """LEA: stop watching."""


class Say(MatchCommand, frozen=True, tag=116):
    """MSG: talk to everybody at the match, or only `to` one name."""

    text: str
    to: str = ""


class SeatBot(MatchCommand, frozen=True, tag=118):
    """BOT: seat a bot."""

    level: str


class History(MatchCommand, frozen=True, tag=119):
    """HIS: list the changes after seq `after`, reading from that chapter of the match's log."""

    code: str = ""
    limit: int = 100
    chapter: int = 0
    after: int = -1
    times: bool = False
    """Whether the text form has the steps' times."""


class Rematch(MatchCommand, frozen=True, tag=120):
    """REM: offer or accept a rematch of this finished match."""

    options: dict[str, str] = {}


class MakeOffer(MatchCommand, frozen=True, tag=121):
    """OFR: offer a `draw` or a `takeback`, or agree to one.

    A node that lists this tag also knows a match's terms, and a game's own bot levels.
    """

    offer: str


class Decline(MatchCommand, frozen=True, tag=122):
    """DEC: decline or withdraw offers, a challenge or a rematch."""


class ExportRecord(MatchCommand, frozen=True, tag=123):
    """REC: a finished match as a file."""

    code: str = ""


class ShowPosition(MatchCommand, frozen=True, tag=220):
    """POS: the game's own state, encoded."""

    code: str = ""


# No client can type the next three: a psocket sends them to its client's matches.


class Attach(MatchCommand, frozen=True, tag=90):
    """Subscribe again, and send the current state."""

    watching: bool = False


class ApplyMode(MatchCommand, frozen=True, tag=91):
    """Write updates in the caller's new mode."""


class Quit(MatchCommand, frozen=True, tag=92):
    """Resign or stop watching, and get no more updates."""
