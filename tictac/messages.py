"""What actors say to each other across nodes.

These classes are the link format, checked on arrival. A field with a default may be appended;
any other change needs a new LINK_VERSION.
"""

from enum import IntEnum
from typing import Literal, TypeAlias, final

from msgspec import Struct

from tictac.protocol.commands import Command, ListMatches, ListPlayers
from tictac.protocol.text import Mode
from tictac.rules.refusal import Refusal

LINK_VERSION = 1


class _Message(Struct, frozen=True, array_like=True, gc=False):
    pass


class Caller(_Message, frozen=True):
    """A connection, and who is logged in on it. Of two logins, the later has the higher stamp."""

    node: str
    conn: int
    mode: Mode = "text"
    player: str = ""
    name: str = ""
    stamp: int = 0


# Commands and what comes of them.


@final
class Call(_Message, frozen=True, tag=1):
    """A connection's `number`th command. Number 0 is one that the client is not waiting for."""

    caller: Caller
    number: int
    command: Command
    hops: int = 0


class Spawn(_Message, frozen=True, tag=2):
    """Start a pcomando for this call."""

    call: Call


class Tie(IntEnum):
    """What a connection is to a match after a command."""

    SAME = 0
    SEATED = 1
    WATCHING = 2
    GONE = 3


class Answer(_Message, frozen=True, tag=3):
    """The reply to a call. With `error`, the payload is a sentence."""

    conn: int
    number: int
    payload: str = ""
    error: str = ""
    match: str = ""
    node: str = ""
    seq: int = -1
    tie: Tie = Tie.SAME
    code: str = ""
    """The code of a private match that was just created."""


class Update(_Message, frozen=True, tag=4):
    """One payload for some of a node's connections. `final` is the match's last."""

    conns: list[int]
    match: str
    mode: Mode
    payload: str
    seq: int = -1
    final: bool = False


class Attached(_Message, frozen=True, tag=5):
    """A subscription is live again, and this is the current state."""

    conn: int
    match: str
    node: str
    mode: Mode
    payload: str
    seq: int
    tie: Tie


class Lost(_Message, frozen=True, tag=6):
    """The sender no longer runs this match."""

    conns: list[int]
    match: str
    node: str


class Detach(_Message, frozen=True, tag=7):
    """A subscriber's connection has gone. `replaced` says that another is taking over."""

    match: str
    conn: int
    replaced: bool = False


class Seen(_Message, frozen=True, tag=8):
    """A player has been told how the match ended."""

    match: str
    player: str


# Quick matches and rematches.


class Enqueue(_Message, frozen=True, tag=40):
    """For a matchmaker: a call whose command is Queue."""

    call: Call


class Offer(_Message, frozen=True, tag=41):
    """From the matchmaker on `node`: seat this caller in `match`, or with none in a new one."""

    node: str
    call: Call
    match: str


class Offered(_Message, frozen=True, tag=42):
    """If the caller was not `answered`, the matchmaker must look further."""

    conn: int
    number: int
    answered: bool
    match: str = ""
    open: bool = False


class Invite(_Message, frozen=True, tag=43):
    """Tell this player, under this folded name, that `sender` offers a rematch."""

    name: str
    player: str
    match: str
    sender: str


# Gossip.

NodeState: TypeAlias = Literal["up", "draining", "down"]


class Report(_Message, frozen=True, tag=10):
    """How a node is doing. `address` is where its clients connect."""

    name: str
    state: NodeState = "down"
    load: int = 0
    matches: int = 0
    connections: int = 0
    commands: int = 0
    address: str = ""
    actors: int = 0
    timers: int = 0
    subscriptions: int = 0
    placed: dict[str, int] = {}
    """Where the commands of this node's clients ran. Left out of gossip."""
    saving: bool = True
    """False while the node's store is away, so that it can make no match."""


class Members(_Message, frozen=True, tag=11):
    """Every node that the sender has known, as NAME@HOST:PORT."""

    addresses: list[str]
    forgotten: list[str] = []
    """The names of members that an operator has just retired."""


class Holder(_Message, frozen=True):
    """Somebody who holds a folded name: by a seat in `match`, or else by a connection."""

    name: str
    player: str
    stamp: int
    match: str = ""


class Holders(_Message, frozen=True, tag=12):
    """Names that the receiver may not know to be held on `node`."""

    node: str
    holders: list[Holder]


class Adopted(_Message, frozen=True, tag=13):
    """The sender has taken matches over, so lost subscriptions are worth another try."""

    node: str = ""
    matches: list[str] = []


class AllDetached(_Message, frozen=True, tag=14):
    """No client of the receiver is attached to the sender's matches any more."""

    node: str


# Questions to every node, and their findings.


class Claim(_Message, frozen=True, tag=20):
    """May this player have this folded name? Of two rivals, the lower stamp and node win."""

    name: str
    player: str
    stamp: int
    node: str


class Standing(_Message, frozen=True, tag=21):
    """One node's word on a Claim."""

    stamp: int
    yours: bool = False
    connected: bool = False
    """Somebody else is connected under that name."""
    reserved: bool = False
    """Somebody else has a seat under that name, or a better claim."""
    matches: list[str] = []


class Locate(_Message, frozen=True, tag=22):
    match: str


class Located(_Message, frozen=True, tag=23):
    here: bool


class Listing(_Message, frozen=True):
    """One match in a list."""

    match: str
    game: str
    phase: str
    open: bool
    seats: int
    players: list[str]


class MatchPage(_Message, frozen=True, tag=24):
    entries: list[Listing]
    total: int


class PlayerPage(_Message, frozen=True, tag=25):
    """Names and player ids."""

    entries: list[tuple[str, str]]
    total: int


class Probe(_Message, frozen=True, tag=26):
    """Asks for a fresh Report."""


Question: TypeAlias = Claim | Locate | Probe | ListMatches | ListPlayers
Finding: TypeAlias = Standing | Located | Report | MatchPage | PlayerPage


class Ask(_Message, frozen=True, tag=30):
    node: str
    ticket: int
    question: Question


class Reply(_Message, frozen=True, tag=31):
    """With no finding, the node could not answer."""

    node: str
    ticket: int
    finding: Finding | None


Message: TypeAlias = (
    Call
    | Spawn
    | Answer
    | Update
    | Attached
    | Lost
    | Detach
    | Seen
    | Enqueue
    | Offer
    | Offered
    | Invite
    | Report
    | Members
    | Holders
    | Adopted
    | AllDetached
    | Ask
    | Reply
)


# Between the actors of one node only.


class NodeDown(Struct, frozen=True):
    """The link to a node has gone."""

    node: str


def refuse(call: Call, refusal: Refusal, owner: str = "") -> Answer:
    """The answer that turns a call down. `owner` is given by a match that has seen the call."""
    match = getattr(call.command, "match", "")
    return Answer(call.caller.conn, call.number, refusal.reason, refusal.code, match, owner)
