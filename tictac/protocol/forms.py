"""The JSON forms of replies. The server builds them, and `tictac.client` decodes and exports them.

Fields are sent in the order in which they stand here. Decoding ignores fields that it doesn't know.
"""

from typing import Any, Literal

from msgspec import Struct, field

from tictac.protocol.terms import Terms
from tictac.protocol.tournament_forms import TournamentRef
from tictac.rules.maps import Map
from tictac.rules.options import Option
from tictac.rules.panels import Score, Table, Team
from tictac.rules.view import Action, Board, Grid, Mark, Piece, Zone


class Clock(Struct, frozen=True, omit_defaults=True):
    """The seconds that a move may take, and those that were left when the state was sent."""

    seconds: float
    left: float
    """For the viewer, if they are to move. Otherwise, for whoever has the least."""
    players: dict[str, float] = {}
    """What is left for each player who is to move, if they have not all the same."""

    def __hash__(self) -> int:  # `players` has no hash.
        return hash((self.seconds, self.left))


class Bank(Struct, frozen=True):
    """One player's own time, as it stood when the state was sent."""

    left: float
    """The seconds in the bank or, in overtime, in the period."""
    running: bool = False
    periods: int = 0
    """The periods of overtime that are left, counting one that has begun."""
    overtime: bool = False


class Offer(Struct, frozen=True):
    """A `draw` or a `takeback` that waits for an answer. Players are given by id."""

    offer: str
    sender: str = field(name="from")
    agreed: list[str] = []
    """Who has agreed so far, the sender included."""


class PlayedMove(Struct, frozen=True):
    """The move that led to a state, as HIS spells it."""

    seat: int
    move: str


class State(Struct, frozen=True, kw_only=True):
    """A match as this client may see it. Players are given by id; `players` has their names."""

    match: str = field(name="instanceID")
    game: str = field(name="gameID")
    seq: int
    phase: Literal["waiting", "playing", "finished"]
    node: str = ""
    players: dict[str, str] = {}
    seats: list[str] = []
    """The players in seat order, without empty seats."""
    seat_numbers: dict[str, int] = field(default_factory=dict, name="seatNumbers")
    bots: dict[str, str] = {}
    """The level of each player that is one of the server's bots."""
    seat: int | None = None
    """This client's own seat, or None if it has none."""
    min_seats: int = field(default=1, name="minSeats")
    open: bool = False
    """Whether somebody could join now."""
    capacity: int = 0
    turn: list[str] = []
    user_to_play: str | None = field(default=None, name="userToPlay")
    """The player in `turn`, if there is exactly one."""
    winners: list[str] = []
    reason: str | None = None
    clock: Clock | None = None
    status: dict[str, Any] = {}
    """The game's own fields, including those in `fixed`."""
    board: Board | None = None
    pieces: dict[str, Piece] = field(default_factory=dict, name="currentBoard")
    zones: list[Zone] = []
    actions: list[Action] = []
    """The moves that this client may make now."""
    caption: str = ""
    text: str = ""
    fixed: list[str] = []
    """The keys of `status` that never change, and that are sent only with a first state."""
    code: str = ""
    """What others need to join or watch a private match."""
    boards: list[Grid | Map] = []
    scores: list[Score] = []
    tables: list[Table] = []
    log: list[str] = []
    teams: list[Team] = []
    roles: dict[str, int] = {}
    """The game's roles, each with the most players that it takes."""
    player_roles: dict[str, str] = field(default_factory=dict, name="playerRoles")
    marks: list[Mark] = []
    played: PlayedMove | None = None
    """Only in the state that a move led to, and only if everybody may know the move."""
    terms: Terms | None = None
    creator: int = 0
    """The seat of the player who may start a waiting match."""
    awaited: list[str] | None = None
    """Those in `turn` that the match waits for, if that is not all of them."""
    banks: dict[str, Bank] = {}
    offers: list[Offer] = []
    offer_kinds: list[str] = field(default_factory=list, name="offerKinds")
    """What a player of this match may offer: `draw`, and perhaps `takeback`."""
    away: dict[str, float | None] = {}
    """Who has dropped, with the seconds for which their seat is kept, or None if for good."""
    expires: float | None = None
    """The seconds until a waiting match gives up waiting."""
    ending: str = ""
    """What `reason` leaves out: `agreed`, `expired`, `declined`, `aborted` and so on."""
    bot_levels: dict[str, str] = field(default_factory=dict, name="botLevels")
    """The level of each bot that plays at one of the game's own."""
    tournament: TournamentRef | None = None

    @property
    def finished(self) -> bool:
        return self.phase == "finished"

    @property
    def my_turn(self) -> bool:
        return any(self.seat_numbers.get(player, -1) == self.seat for player in self.turn)

    @property
    def names(self) -> dict[int, str]:
        """The players' names, by seat."""
        return {seat: self.players[player] for player, seat in self.seat_numbers.items()}


class EncodedPosition(Struct, frozen=True):
    """The reply to POS. `state` is what that `version` of the game's `encode` wrote."""

    game: str = field(name="gameID")
    version: int
    seq: int
    seats: tuple[int, ...]
    """The seats that are taken."""
    state: bytes


class Reply(Struct, frozen=True):
    """An `OK`: the match that it names, its JSON, and that JSON typed if it is a state."""

    match: str = ""
    data: dict[str, Any] = {}
    state: State | None = None


class MatchInfo(Struct, frozen=True, omit_defaults=True):
    """One match in the lobby's list. `players` are names."""

    match: str = field(name="instanceID")
    game: str = field(name="gameID")
    phase: str
    open: bool
    capacity: int
    players: list[str]
    terms: Terms | None = None
    """None if the match's node is of the first release."""


class OwnMatch(MatchInfo, frozen=True, kw_only=True, omit_defaults=False):
    """One of the player's own matches, or a `challenge` that waits for their answer."""

    your_turn: bool = field(default=False, name="yourTurn")
    left: float | None = None
    """The seconds until the player's time runs out or, if it is not running, the next deadline."""
    challenge: bool = False


class MatchPage(Struct, frozen=True):
    """A page of LSG. Pass `next` as `after` for the next. `missing` nodes did not answer."""

    matches: list[MatchInfo] = []
    total: int = 0
    next: str | None = None
    missing: list[str] = []


class PlayerInfo(Struct, frozen=True):
    """A player who is logged in, and the node that they are connected to."""

    name: str
    id: str
    node: str


class PlayerPage(Struct, frozen=True):
    """A page of WHO, with `next` and `missing` as in MatchPage."""

    players: list[PlayerInfo] = []
    total: int = 0
    next: str | None = None
    missing: list[str] = []


class GameInfo(Struct, frozen=True, rename="camel"):
    """A game, as GMS lists it."""

    name: str = field(name="gameID")
    title: str = ""
    help: str = ""
    min_seats: int = 1
    max_seats: int = 1
    pacing: str = ""
    clock: float = 0
    options: dict[str, str] = {}
    """A line of help for each option."""
    option_types: dict[str, Option] = {}
    roles: dict[str, int] = {}
    bot_levels: list[str] = []
    """The game's own levels for BOT, weakest first. They lie between `random` and `strong`."""


class ClockPreset(Struct, frozen=True):
    """A usual clock, for a lobby to offer. `options` are for NEW or QUE."""

    label: str
    kind: str
    """`bullet`, `blitz`, `rapid`, `classical`, `overtime` or `slow`."""
    options: dict[str, str]


class NodeInfo(Struct, frozen=True):
    """A node, as STA lists it. `address` is where the node's clients connect."""

    name: str
    state: str
    load: int = 0
    matches: int = 0
    connections: int = 0
    commands: int = 0
    address: str = ""
