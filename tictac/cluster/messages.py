"""The messages that actors send each other, within a node and between nodes.

These classes are the link format, checked on arrival. A field with a default may be appended, and
a class with a new tag may be added if it is sent only to nodes whose hello lists that tag. Any
other change needs a new LINK_VERSION.

A *call* is one command with its caller. A match's *owner* is the node that runs it. A connection is
*attached* to a match while the owner sends it updates. A *folded name* is a player's name in the
form in which names are compared (`protocol.names.fold`).
"""

from enum import IntEnum
from typing import Any, Literal, TypeAlias, final, get_args

from msgspec import Struct

from tictac.cluster import tournament_messages as trn
from tictac.cluster.message_base import AnyCommand, LinkRecord
from tictac.cluster.message_base import Caller as Caller
from tictac.cluster.message_base import LinkMessage as LinkMessage
from tictac.cluster.message_base import union_of as union_of
from tictac.protocol.commands import Command, ListMatches, ListPlayers
from tictac.protocol.terms import Terms
from tictac.protocol.text import Mode
from tictac.rules.refusal import Refusal
from tictac.store.records.base import KeeperNote

LINK_VERSION = 1

DEADLINE = 4.5
"""Seconds within which a psocket answers every command, if need be with an error of its own."""
LONGEST_WAIT = DEADLINE - 0.5
"""Seconds after which whoever holds a call should answer it, before its psocket gives up."""


# Commands, and the replies and updates that they cause.


@final
class Call(LinkMessage, frozen=True, tag=1):
    """A connection's `number`th command. Number 0 marks one that the client is not waiting for."""

    caller: Caller
    number: int
    command: AnyCommand
    hops: int = 0
    """How often the call has been forwarded after its first guess at the owner was wrong."""


class Spawn(LinkMessage, frozen=True, tag=2):
    """Start a pcomando for this call."""

    call: Call


class Role(IntEnum):
    """How a connection takes part in a match, after a command."""

    UNCHANGED = 0
    SEATED = 1
    WATCHING = 2
    NONE = 3


class CallReply(LinkMessage, frozen=True, tag=3):
    """The reply to a call. If `error` has a code, the payload is a sentence that explains it."""

    conn: int
    number: int
    payload: str = ""
    error: str = ""
    match: str = ""
    node: str = ""
    """The match's owner, if the match itself replied."""
    seq: int = -1
    role: Role = Role.UNCHANGED
    code: str = ""
    """The code of a private match that was just created."""


class Update(LinkMessage, frozen=True, tag=4):
    """One UPD payload, for several connections of one node. `final` marks the match's last."""

    conns: list[int]
    match: str
    mode: Mode
    payload: str
    seq: int = -1
    final: bool = False


class ChatUpdate(LinkMessage, frozen=True, tag=46):
    """An Update that is chat from this folded name, which a recipient may have blocked."""

    sender: str
    update: Update


class Attached(LinkMessage, frozen=True, tag=5):
    """The reply to Attach: the connection gets updates again, and this is the current state."""

    conn: int
    match: str
    node: str
    mode: Mode
    payload: str
    seq: int
    role: Role


class SubscriptionLost(LinkMessage, frozen=True, tag=6):
    """These connections get no more updates of the match from `node`, and must attach again."""

    conns: list[int]
    match: str
    node: str


class Detach(LinkMessage, frozen=True, tag=7):
    """Tells a match that a connection has closed. `replaced` says that a new login closed it."""

    match: str
    conn: int
    replaced: bool = False


class ResultSeen(LinkMessage, frozen=True, tag=8):
    """Tells a finished match that this player has received the result."""

    match: str
    player: str


class Charge(LinkMessage, frozen=True, tag=9):
    """Tells a connection's psocket how many seconds of work one of its commands has cost."""

    conn: int
    seconds: float


# Quick matches and rematches.


class Enqueue(LinkMessage, frozen=True, tag=40):
    """Gives a QUE call to the matchmaker of its game."""

    call: Call


class SeatRequest(LinkMessage, frozen=True, tag=41):
    """Asks a node to seat the caller in `match`, or in a new match if `match` is empty.

    The SeatResult goes back to the matchmaker on `node`.
    """

    node: str
    call: Call
    match: str


class SeatResult(LinkMessage, frozen=True, tag=42):
    """The reply to a SeatRequest.

    Unless the call was `answered`, the matchmaker tries elsewhere.
    """

    conn: int
    number: int
    answered: bool
    match: str = ""
    open: bool = False
    """Whether the match still has a free seat."""


class RematchInvite(LinkMessage, frozen=True, tag=43):
    """Tells a player that `sender` offers a rematch of `match`. `name` is the player's, folded."""

    name: str
    player: str
    match: str
    sender: str


class RematchDeclined(LinkMessage, frozen=True, tag=44):
    """Tells whichever node has the rematch of `match` that this player does not want it."""

    match: str
    player: str
    name: str


class PlayerEvent(LinkMessage, frozen=True, tag=45):
    """An event for whoever is logged in under a folded name, attached to `match` or not.

    With a `player`, only for that player.
    """

    name: str
    player: str
    match: str
    event: str
    fields: dict[str, Any]


# The pushed lobby. The first release lacks these.

LobbyPart: TypeAlias = Literal["matches", "players"]


class NotifyOnce(LinkMessage, frozen=True, tag=50):
    """Asks for one LobbyStale to `node`, when the receiver's share of that part next changes."""

    node: str
    part: LobbyPart


class LobbyStale(LinkMessage, frozen=True, tag=51):
    """The reply to NotifyOnce: that part of the lobby has changed on the sender."""

    part: LobbyPart


class LobbySaid(LinkMessage, frozen=True, tag=52):
    """A chat message in the lobby, from the player called `name`."""

    name: str
    text: str


# Gossip: what nodes tell each other without being asked.

NodeState: TypeAlias = Literal["up", "draining", "down"]


class NodeReport(LinkMessage, frozen=True, tag=10):
    """A node's state, load and counts. `address` is where its clients connect."""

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
    """How many commands of this node's clients ran on each node. Sent only for a ReportQuery."""
    saving: bool = True
    """False while the node can't write to its store, and so can't create matches."""
    lease: float = 0.0
    """The node's `--takeover-after`, from which clients learn how long to wait. 0 if unknown."""
    asleep: int = 0
    """How many matches sleep in the node's store. Nodes that share a store count the same ones."""


class Members(LinkMessage, frozen=True, tag=11):
    """The nodes that the sender knows to have been linked, as NAME@HOST:PORT."""

    addresses: list[str]
    forgotten: list[str] = []
    """The names of members that an operator has just removed with `tictac forget`."""
    tags: dict[str, list[int]] = {}
    """What each member that is down could read, as its last hello said."""


class NameHolder(LinkRecord, frozen=True):
    """A player who holds a folded name: by a seat in `match`, or by a login if that is empty."""

    name: str
    player: str
    stamp: int
    match: str = ""
    connected: bool = True
    """False for a seat whose player has dropped."""
    late: bool = False
    """Whether the login is announced to a node that it could not ask, and may seem too recent."""
    device: str = ""


class NameHolders(LinkMessage, frozen=True, tag=12):
    """Announces names that are held on `node`, so that the receiver can resolve conflicts."""

    node: str
    holders: list[NameHolder]


class MatchesTakenOver(LinkMessage, frozen=True, tag=13):
    """Announces that `node` has taken these matches over, so that clients can attach to them."""

    node: str = ""
    matches: list[str] = []


class AllDetached(LinkMessage, frozen=True, tag=14):
    """Tells a node that none of its clients is attached to a match on `node` any more."""

    node: str


# Queries, which go to every node, and their results.


LAST_STAMP = (1 << 63) - 1
"""A NameClaim with this stamp loses to every other, so it only asks who holds the name."""


class NameClaim(LinkRecord, frozen=True, tag=20):
    """Asks whether a player may have a folded name. Of two rivals, the lower (stamp, node) wins."""

    name: str
    player: str
    stamp: int
    node: str
    device: str = ""


class NameStatus(LinkRecord, frozen=True, tag=21):
    """One node's answer to a NameClaim."""

    stamp: int
    """The highest stamp that this node has issued, or has seen on one of the player's seats."""
    yours: bool = False
    """The player who claims the name has a login or a seat under it on this node."""
    connected: bool = False
    """Somebody else is connected under that name."""
    reserved: bool = False
    """Somebody else has a seat under that name, or an earlier claim that is still pending."""
    matches: list[str] = []
    """The matches on this node in which the player has a seat."""
    account: bool = False
    """One of those seats may be used only by a login that the records have confirmed."""


class Locate(LinkRecord, frozen=True, tag=22):
    """Asks whether a node has this match."""

    match: str


class Located(LinkRecord, frozen=True, tag=23):
    """One node's answer to Locate."""

    here: bool


class Listing(LinkRecord, frozen=True):
    """One match in a list."""

    match: str
    game: str
    phase: str
    open: bool
    capacity: int
    players: list[str]
    terms: Terms | None = None


class NodeMatches(LinkRecord, frozen=True, tag=24):
    """One node's part of a page of LSG. `total` counts all of its matches that fit the query."""

    entries: list[Listing]
    total: int


class OwnMatchesQuery(LinkRecord, frozen=True, tag=60):
    """Asks, for `node`, for the matches of a player with this folded name.

    With no `player`, it asks for those of anybody who has the name. A node that lists this tag also
    knows of sleeping matches.
    """

    node: str
    name: str
    player: str


class OwnListing(LinkRecord, frozen=True):
    """One match in a player's own list. `left` is the seconds until its next deadline."""

    listing: Listing
    your_turn: bool
    left: float | None
    challenge: bool


class NodeOwnMatches(LinkRecord, frozen=True, tag=61):
    """One node's part of MYM."""

    entries: list[OwnListing]


class NodePlayers(LinkRecord, frozen=True, tag=25):
    """One node's part of a page of WHO, as names and player ids. `total` counts its logins."""

    entries: list[tuple[str, str]]
    total: int


class ReportQuery(LinkRecord, frozen=True, tag=26):
    """Asks for a fresh NodeReport."""


class CostQuery(LinkRecord, frozen=True, tag=27):
    """Asks, for an operator, for a node's `limit` costliest matches, private ones too."""

    limit: int


class MatchCost(LinkRecord, frozen=True):
    """One match, as `tictac matches` lists it."""

    match: str
    node: str
    game: str
    phase: str
    """Also `loading`, `asleep` or `set aside`."""
    seconds: float = 0.0
    """The work that it has cost since this node began to run it."""
    seq: int = 0
    private: bool = False
    players: list[str] = []
    connected: int = 0
    """How many of its players and observers are connected."""
    cause: str = ""
    """Why it is set aside."""


class MatchCosts(LinkRecord, frozen=True, tag=28):
    """One node's answer to a CostQuery. `total` counts all of its matches."""

    entries: list[MatchCost]
    total: int


class MatchOrder(LinkRecord, frozen=True, tag=29):
    """An operator's order for the node that has this match."""

    match: str
    action: Literal["end", "retry"]


class OrderOutcome(LinkRecord, frozen=True, tag=32):
    """The owner's answer to a MatchOrder. `error` is a sentence, if it was not carried out."""

    error: str = ""
    code: str = "unavailable"
    """The error's code, for a moderator."""


# The records. The first release lacks these.


class KeeperNews(LinkMessage, frozen=True, tag=70):
    """Says who keeps the records, where each node has a store of its own."""

    note: KeeperNote


class MakeRecords(LinkRecord, frozen=True, tag=71):
    """Asks the member with the lowest name to make the records, and to keep them."""


class KeeperClaim(LinkRecord, frozen=True, tag=72):
    """Asks whether `node`, which knows of these `members`, may make the records."""

    node: str
    members: list[str]


class KeeperVerdict(LinkRecord, frozen=True, tag=73):
    """The answer to both: the node's note as it now stands, and a sentence if it objects."""

    note: KeeperNote | None
    objection: str = ""


class RecordsCall(LinkRecord, frozen=True, tag=74):
    """Asks the keeper to run the request of the class called `kind`. `key` identifies a write."""

    kind: str
    fields: bytes
    key: str = ""


class RecordsAnswer(LinkRecord, frozen=True, tag=75):
    """The encoded result of a RecordsCall or, with an `error` code, the sentence of a refusal."""

    result: bytes = b""
    error: str = ""
    reason: str = ""


class MarkSeats(LinkRecord, frozen=True, tag=76):
    """Asks a node to keep a player's seats, under this folded name, for checked logins."""

    name: str
    player: str
    unasked: tuple[str, ...] = ()
    """The nodes that may have seats of which the player's connection has not heard."""


class MarkedSeats(LinkRecord, frozen=True, tag=77):
    """The answer to MarkSeats, once that is committed: the player's matches on the node."""

    matches: list[str]
    is_complete: bool = True
    """False if the node has, or may have, a seat of the player's that it could not mark."""


class DeliverEndings(LinkRecord, frozen=True, tag=79):
    """Asks a node to answer, with the same, once the records have the endings that it has now."""


class CheckLoginsNow(LinkRecord, frozen=True, tag=78):
    """Asks a node to act on the latest bans and revoked tokens. It answers with the same."""


Query: TypeAlias = (
    NameClaim
    | Locate
    | ReportQuery
    | ListMatches
    | ListPlayers
    | CostQuery
    | MatchOrder
    | OwnMatchesQuery
    | MakeRecords
    | KeeperClaim
    | RecordsCall
    | MarkSeats
    | CheckLoginsNow
    | DeliverEndings
    | trn.DirectorCall
    | trn.TableClaim
    | trn.TableEnding
    | trn.FindLogins
    | trn.FindTables
)
QueryResult: TypeAlias = (
    NameStatus
    | Located
    | NodeReport
    | NodeMatches
    | NodePlayers
    | MatchCosts
    | OrderOutcome
    | NodeOwnMatches
    | KeeperVerdict
    | RecordsAnswer
    | MarkedSeats
    | CheckLoginsNow
    | DeliverEndings
    | trn.DirectorAnswer
    | trn.FoundLogins
    | trn.FoundTables
)
FIRST_QUERIES = (NameClaim, Locate, ReportQuery, ListMatches, ListPlayers)
"""The queries of the first release. The others go only to nodes whose hello lists them."""


class QueryRequest(LinkMessage, frozen=True, tag=30):
    """Carries a query from `node`. The reply repeats the `ticket`."""

    node: str
    ticket: int
    query: Query


class QueryReply(LinkMessage, frozen=True, tag=31):
    """Carries the result of a query from `node`. It is None if that node could not answer."""

    node: str
    ticket: int
    result: QueryResult | None


def known_tags() -> list[int]:
    """The tags of every message, query and command that this release can read."""
    kinds = get_args(union_of(LinkMessage) | Query | union_of(Command))
    return sorted(kind.__struct_config__.tag for kind in kinds)


# Between the actors of one node only.


class NodeDown(Struct, frozen=True):
    """The link to a node has gone."""

    node: str


NO_SUCH_MATCH = Refusal("There is no such match. LSG 1 lists them.", "no_such_match")
_SET_ASIDE = "That match can't be loaded or run, and is set aside: "
STORE_AWAY = Refusal("That match can't be saved just now. Try again.", "unavailable")


def set_aside_refusal(cause: str) -> Refusal:
    """The answer to every call about a match that is set aside."""
    return Refusal(f"{_SET_ASIDE}{cause}.", "unavailable")


def set_aside_cause(reply: CallReply) -> str:
    """The cause that `set_aside_refusal` was given, or "" if this is another reply."""
    is_one = reply.error == "unavailable" and reply.payload.startswith(_SET_ASIDE)
    return reply.payload[len(_SET_ASIDE) : -1] if is_one else ""


def refuse(call: Call, refusal: Refusal, owner: str = "") -> CallReply:
    """The answer that turns a call down. `owner` is given by a match that has seen the call."""
    match = getattr(call.command, "match", "")
    return CallReply(call.caller.conn, call.number, refusal.reason, refusal.code, match, owner)
