"""The server's JSON replies, typed. Fields that these don't know are ignored."""

from typing import Any, Literal

from msgspec import Struct, field

from tictac.rules.view import Action, Board, Piece, Zone


class Clock(Struct, frozen=True):
    """The seconds that a move may take, and those that were left when the state was sent."""

    seconds: float
    left: float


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
    seat: int | None = None
    """This client's own seat, or None if it has none."""
    capacity: int = 0
    min_seats: int = field(default=1, name="minSeats")
    open: bool = False
    """Whether somebody could join now."""
    bots: dict[str, str] = {}
    """The level of each player that is one of the server's bots."""
    turn: list[str] = []
    winners: list[str] = []
    reason: str | None = None
    clock: Clock | None = None
    status: dict[str, Any] = {}
    """The game's own fields, those included that the server sends only on arriving."""
    board: Board | None = None
    pieces: dict[str, Piece] = field(default_factory=dict, name="currentBoard")
    zones: list[Zone] = []
    actions: list[Action] = []
    """The moves that this client may make now."""
    caption: str = ""
    text: str = ""
    code: str = ""
    """What others need to join or watch a private match."""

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


class Reply(Struct, frozen=True):
    """An `OK`: the match that it names, its JSON, and that JSON typed if it is a state."""

    match: str = ""
    data: dict[str, Any] = {}
    state: State | None = None


class MatchInfo(Struct, frozen=True):
    """A line of the lobby. `players` are names."""

    match: str = field(name="instanceID")
    game: str = field(name="gameID")
    phase: str
    open: bool
    capacity: int
    players: list[str]


class MatchPage(Struct, frozen=True):
    """`next` is the `after` of the next page, and `missing` names nodes that did not answer."""

    matches: list[MatchInfo] = []
    total: int = 0
    next: str | None = None
    missing: list[str] = []


class PlayerInfo(Struct, frozen=True):
    name: str
    id: str
    node: str


class PlayerPage(Struct, frozen=True):
    players: list[PlayerInfo] = []
    total: int = 0
    next: str | None = None
    missing: list[str] = []


class GameInfo(Struct, frozen=True, rename="camel"):
    name: str = field(name="gameID")
    title: str = ""
    help: str = ""
    min_seats: int = 1
    max_seats: int = 1
    pacing: str = ""
    clock: float = 0
    options: dict[str, str] = {}


class NodeInfo(Struct, frozen=True):
    """`address` is where the node's clients connect."""

    name: str
    state: str
    load: int = 0
    matches: int = 0
    connections: int = 0
    commands: int = 0
    address: str = ""
