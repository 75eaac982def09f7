"""A match as one immutable value.

Snapshots store these classes by field name, so a field may be added but never renamed.
"""

from typing import Any, Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from tictac.engine.clocks import Clocks
from tictac.engine.rounds import Round
from tictac.protocol.look_alikes import look_alike
from tictac.protocol.terms import Terms
from tictac.protocol.tournament_forms import TournamentRef
from tictac.rules.game import Seat

Phase: TypeAlias = Literal["waiting", "playing", "finished"]

KEPT_KEYS = 64
KEPT_MOVES = 1000
MOST_LEAVERS = 1000
"""No fewer than a match can have seats. Only late joiners can exceed it, and they are not rated."""


class Player(Struct, frozen=True, omit_defaults=True, gc=False):
    """The holder of a seat. `bot` is a bot's level, and empty for a person."""

    id: str
    name: str
    bot: str = ""
    keys: tuple[str, ...] = ()
    """The keys of the player's latest accepted moves, by which a retry is recognised."""
    moves: tuple[str, ...] = ()
    role: str = ""
    level: str = ""
    """One of the game's own `bot_levels`, for a `strong` bot that plays below its best."""
    account: bool = False
    """Whether the player has an account, or has asked for one. The id alone then proves nothing."""

    def with_move(self, key: str, move: str | None = None) -> "Player":
        """This player, with an accepted move's key and text recorded, where they are given."""
        keys = (*self.keys[1 - KEPT_KEYS :], key) if key else self.keys
        moves = self.moves if move is None else (*self.moves[1 - KEPT_MOVES :], move)
        return Player(
            self.id, self.name, self.bot, keys, moves, self.role, self.level, self.account
        )


class Leaver(Struct, frozen=True, array_like=True, gc=False):
    """A player who resigned, ran out of time or stayed away, in the change that led to `seq`."""

    id: str
    name: str
    seat: Seat
    seq: int
    reason: str = ""
    moved: bool = True
    account: bool = True


class StandingOffer(Struct, frozen=True, array_like=True, gc=False):
    """A draw or a takeback that is on offer. The first seat of those that agree has offered it."""

    kind: str
    agreed: tuple[Seat, ...]


class Origin(Struct, frozen=True):
    """When a match is made, the start id of its node, and a secret random number."""

    at: int = 0
    run: str = ""
    draw: int = 0


class Lineup(Struct, frozen=True):
    """All the players of a tournament's match, in seat order."""

    tournament: TournamentRef
    players: tuple[Player, ...]


class MatchState(Struct, frozen=True, omit_defaults=True):
    """Everything about a match that must survive its node. `state` is the game's own state.

    `clock` is the seconds for a move, and `grace` the seconds for which an absent player keeps
    their seat.
    """

    id: str
    state: Any
    seats: tuple[Player | None, ...]
    clock: float
    grace: float
    code: str = ""
    """The code that others need to join or watch a private match. Empty for a public match."""
    seq: int = 0
    phase: Phase = "waiting"
    turn: tuple[Seat, ...] = ()
    lap: int = 0
    """A counter that rises whenever the move clock restarts."""
    round: Round | None = None
    departed: tuple[Player, ...] = ()
    """The players who left most recently, kept so that their retries are still recognised."""
    winners: tuple[Seat, ...] = ()
    scores: tuple[float, ...] = ()
    reason: str = ""
    options: dict[str, str] | None = None
    """The game options that NEW was given, if any, kept for a rematch."""
    created: int = 0
    """When, in milliseconds since 1970, or 0 if that is not known."""
    terms: Terms | None = None
    """None if NEW had no dotted option but a role. The first release can run only such a match."""
    clocks: Clocks | None = None
    offers: tuple[StandingOffer, ...] = ()
    creator: Seat = 0
    seat_draw: int = 0
    """A secret number that gives the creator's seat at the start, if that is to be random."""
    ending: str = ""
    """What `reason` leaves out: `agreed`, `expired`, `declined`, `aborted` and so on."""
    leavers: tuple[Leaver, ...] = ()
    """Members, and a tournament's guests, who have left since the start, as they last did."""
    opens: bool = False
    """Whether the code only holds until the end, as in members' rematch of a public match."""
    tournament: TournamentRef | None = None

    @property
    def private_code(self) -> str:
        """The code that others need now, or "" if they need none."""
        return "" if self.opens and self.phase == "finished" else self.code

    @property
    def is_slow(self) -> bool:
        return self.terms is not None and self.terms.slow

    @property
    def is_rated(self) -> bool:
        return self.terms is not None and self.terms.rated

    def with_leaver(self, leaver: Leaver) -> "MatchState":
        others = [it for it in self.leavers if it.id != leaver.id]
        return replace(self, leavers=(*others[1 - MOST_LEAVERS :], leaver))

    def seat_of(self, player: str) -> Seat | None:
        """The seat of the player with this id, or None if they have none."""
        for seat, holder in enumerate(self.seats):
            if holder is not None and holder.id == player:
                return seat
        return None

    def player(self, seat: Seat) -> Player:
        """The player in a seat. Raises LookupError if the seat is empty."""
        holder = self.seats[seat]
        if holder is None:
            raise LookupError(f"Seat {seat} is empty.")
        return holder

    def look_alike(self, name: str) -> Player | None:
        """A seated player whose name a reader could take for this one."""
        for it in self.seats:
            if it is not None and look_alike(it.name, name):
                return it
        return None

    def taken(self) -> tuple[Seat, ...]:
        """The seats that somebody holds."""
        return tuple([seat for seat, holder in enumerate(self.seats) if holder is not None])

    def accounts(self) -> set[str]:
        """The ids of the players, seated or lately gone, who have accounts."""
        found = set()
        for it in (*self.seats, *self.departed, *self.leavers):
            if it is not None and it.account:
                found.add(it.id)
        return found

    def has_room(self, late_join: bool) -> bool:
        """Whether somebody could take a seat."""
        if self.tournament is not None:
            return False
        joins_late = self.phase == "playing" and bool(late_join) and not self.is_rated
        return (self.phase == "waiting" or joins_late) and not all(self.seats)

    def has_accepted(self, player: str, key: str) -> bool:
        """Whether a move with this key has been applied for the player already."""
        for holder in self.seats + self.departed:
            if holder is not None and holder.id == player and key in holder.keys:
                return True
        return False
