"""A match as one immutable value. Snapshots store it by field name: add, but never rename."""

from typing import Any, Literal, TypeAlias

from msgspec import Struct

from tictac.matches.rounds import Round
from tictac.rules.game import Seat

Phase: TypeAlias = Literal["waiting", "playing", "finished"]

KEPT_KEYS = 64
KEPT_MOVES = 1000


class Player(Struct, frozen=True, omit_defaults=True, gc=False):
    """The holder of a seat. `bot` is a bot's level, and empty for a person."""

    id: str
    name: str
    bot: str = ""
    keys: tuple[str, ...] = ()
    moves: tuple[str, ...] = ()

    def having(self, key: str, move: str | None = None) -> "Player":
        """This player, with one more accepted key and move on record."""
        keys = (*self.keys[1 - KEPT_KEYS :], key) if key else self.keys
        moves = self.moves if move is None else (*self.moves[1 - KEPT_MOVES :], move)
        return Player(self.id, self.name, self.bot, keys, moves)


class Table(Struct, frozen=True, omit_defaults=True):
    """Everything about a match that must outlive its node."""

    id: str
    state: Any
    seats: tuple[Player | None, ...]
    clock: float
    grace: float
    code: str = ""
    """What others need to join or watch a private match."""
    seq: int = 0
    phase: Phase = "waiting"
    turn: tuple[Seat, ...] = ()
    lap: int = 0
    """Rises whenever the clock starts again."""
    round: Round | None = None
    departed: tuple[Player, ...] = ()
    """The latest leavers, whose keys are still recognised."""
    winners: tuple[Seat, ...] = ()
    scores: tuple[float, ...] = ()
    reason: str = ""
    options: dict[str, str] | None = None
    """What NEW was given, if anything, for a rematch."""

    def seat_of(self, player: str) -> Seat | None:
        """Where the player with this id sits, if at all."""
        for seat, holder in enumerate(self.seats):
            if holder is not None and holder.id == player:
                return seat
        return None

    def player(self, seat: Seat) -> Player:
        """Who sits in a seat that is known to be taken."""
        holder = self.seats[seat]
        if holder is None:
            raise LookupError(f"Seat {seat} is empty.")
        return holder

    def taken(self) -> tuple[Seat, ...]:
        """The seats that somebody holds."""
        return tuple(seat for seat, holder in enumerate(self.seats) if holder is not None)

    def has_room(self, late_join: bool) -> bool:
        """Whether somebody could take a seat."""
        joinable = self.phase == "waiting" or (self.phase == "playing" and late_join)
        return joinable and not all(self.seats)

    def has_accepted(self, player: str, key: str) -> bool:
        """Whether a move with this key has been applied for the player already."""
        return any(
            holder is not None and holder.id == player and key in holder.keys
            for holder in (*self.seats, *self.departed)
        )
