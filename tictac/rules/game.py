"""The interface that a game's rules implement."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from functools import cached_property
from typing import Any, Generic, TypeAlias, TypeVar, cast, get_args, get_origin

import msgspec
from msgspec import Struct

from tictac.rules.chance import Chance
from tictac.rules.refusal import Refusal
from tictac.rules.view import Action, Pos, View

Seat: TypeAlias = int
"""A player's place in a match, from 0. The creator has seat 0."""

S = TypeVar("S")
M = TypeVar("M")

OFFERED = 20


class Pacing(Enum):
    """When players may move."""

    TURNS = "turns"
    """Whoever `Game.turn` names."""
    ROUNDS = "rounds"
    """Everybody once, sealed; then `Game.close_round` gets all the moves together."""
    FREE = "free"
    """Anybody at any time, with no clock."""


class Setup(Struct, frozen=True):
    """What a new match is made from."""

    options: Mapping[str, str] = {}
    chance: Chance = Chance()


class Joiner(Struct, frozen=True):
    """Somebody who takes a seat, with the options that they gave to ACC."""

    name: str
    options: Mapping[str, str] = {}


class Outcome(Struct, frozen=True):
    """How a match ended. No winners is a draw. Scores default to 1, 0.5 for a draw, and 0."""

    winners: Sequence[Seat] = ()
    scores: Mapping[Seat, float] = {}


class Achievement(Struct, frozen=True):
    """A feat of one player."""

    seat: Seat
    title: str
    caption: str


class Notice(Struct, frozen=True):
    """A message from the game to one seat, or with None to everybody there."""

    seat: Seat | None
    text: str
    fields: Mapping[str, str] = {}


class Game(ABC, Generic[S, M]):
    """Rules, as pure functions over an immutable state `S` and parsed moves `M`.

    One instance serves all of a node's matches, so it keeps nothing about any of them.
    """

    name: str
    """Lower-case letters, digits, `_` and `.`; what players type after NEW."""
    title: str = ""
    help: str = ""
    """How to play and how to type a move, in a sentence or two. By default, the docstring."""
    version: int = 1
    """Raise it when stored matches would no longer replay the same."""
    min_seats: int = 2
    max_seats: int = 2
    late_join: bool = False
    pacing: Pacing = Pacing.TURNS
    clock: float = 300
    """Seconds for a move or a round; 0 for no limit."""
    open_information: bool = False
    """True promises that nothing in a state is secret, not even a Chance. One view then serves
    everybody, HIS shows every move, and strong bots search the state."""
    options: Mapping[str, str] = {}
    """The options that NEW takes, each with a line of help."""
    join_options: Mapping[str, str] = {}
    """The options that ACC takes once the match is under way."""
    quit_words: Sequence[str] = ()
    """Moves that leave the match, beside `resign` and `quit`."""

    def __init_subclass__(cls, **more: Any) -> None:
        super().__init_subclass__(**more)
        if cls.__doc__ and "help" not in vars(cls):
            cls.help = " ".join(cls.__doc__.split())

    @abstractmethod
    def setup(self, setup: Setup) -> S | Refusal:
        """The state of a new match, before anybody is seated."""

    def play(self, state: S, seat: Seat, move: M) -> S:
        """The state after one of `legal_moves`. Write either this or `evaluate`."""
        if self.pacing is Pacing.ROUNDS:
            return state
        raise NotImplementedError(f"{self.name} needs play or evaluate.")

    def evaluate(self, state: S, seat: Seat, move: M) -> S | Refusal:
        """The state after any move by a seat whose turn it is, or why that is not allowed.

        By default a move goes to `play` if `legal_moves` lists it, and is otherwise refused.
        Returning `state` itself accepts the move and ignores it. In sealed rounds it accepts the
        move, which the match keeps secret until `close_round`.
        """
        texts = [action.move for action in self.legal_moves(state, seat)]
        listed = _find(move, [self.parse(text) for text in texts])
        if isinstance(listed, Refusal):
            return not_among(texts)
        return self.play(state, seat, listed)

    @abstractmethod
    def legal_moves(self, state: S, seat: Seat) -> Iterable[Action]:
        """What a seat whose turn it is may play. Only that seat is shown the answer."""

    @abstractmethod
    def outcome(self, state: S) -> Outcome | None:
        """How the match ended, or None while it goes on."""

    @abstractmethod
    def view(self, state: S, seat: Seat | None) -> View:
        """What a seat may see, or with None an observer."""

    def turn(self, state: S) -> Sequence[Seat] | None:
        """Who may move now; None is everybody seated."""
        return None

    def parse(self, text: str) -> M | Refusal:
        """The move that a player typed. By default, the text itself."""
        return cast(M, text)

    def position(self, move: M) -> Pos | None:
        """The cell that a move names, if any, for the record of moves in `matchFinished`."""
        return None

    def capacity(self, state: S) -> int:
        """How many seats this match has, where an option decides it."""
        return self.max_seats

    def choose_seat(self, state: S, free: Sequence[Seat], joiner: Joiner) -> Seat | Refusal:
        """The seat for somebody who joins late. By default, the lowest free one."""
        return free[0]

    def join(self, state: S, seat: Seat, joiner: Joiner) -> S | Refusal:
        """Seat a player: each in order as the match starts, and late ones as they come."""
        return state

    def start(self, state: S, players: int) -> S:
        """Begin play, with seats 0 to `players` - 1 taken. Deal the cards here."""
        return state

    def leave(self, state: S, seat: Seat) -> S | None:
        """The state without that player, or None to end the match and let the others win."""
        return None

    def time_out(self, state: S, seat: Seat) -> S | None:
        """The state after a seat's clock ran out, or None if that counts as leaving."""
        return None

    def close_round(self, state: S, moves: Mapping[Seat, M | None]) -> S:
        """Play a round's sealed moves. Every seat in it is there, with None if it was too late."""
        raise NotImplementedError(f"{self.name} has sealed rounds, so it needs close_round.")

    def finish(self, state: S) -> S:
        """The state to show once the match has ended, for whatever reason. Reveal secrets here."""
        return state

    def achievements(self, state: S) -> Iterable[Achievement]:
        """All that has been earned so far. A player is told when one first appears."""
        return ()

    def notices(self, before: S, after: S) -> Iterable[Notice]:
        """What to tell players about a change, beyond their new view."""
        return ()

    def suggest(
        self, view: View, seat: Seat, actions: Sequence[Action], chance: Chance
    ) -> Action | None:
        """A strong bot's move, from its own view alone. It runs in another process."""
        return None

    def configure(self, key: str, value: str) -> None:
        """Take `--set GAME.KEY=VALUE` as the node starts, or raise ValueError with a sentence."""
        raise ValueError(f"{self.name} has no setting called {key}.")

    def check_settings(self) -> None:
        """After the last `configure`, raise ValueError if the settings don't go together."""
        return

    def encode(self, state: S) -> bytes:
        """A state as bytes for the store. Dataclasses with annotated fields need no code."""
        return msgspec.msgpack.encode(state)

    def decode(self, data: bytes) -> S:
        """The state that `encode` wrote."""
        return cast(S, self._decoder.decode(data))

    @cached_property
    def _decoder(self) -> msgspec.msgpack.Decoder[Any]:
        for cls in type(self).__mro__:
            for base in vars(cls).get("__orig_bases__", ()):
                if get_origin(base) is Game and not isinstance(get_args(base)[0], TypeVar):
                    return msgspec.msgpack.Decoder(get_args(base)[0])
        return msgspec.msgpack.Decoder(type(self.setup(Setup())))


AnyGame: TypeAlias = Game[Any, Any]


def not_among(moves: Sequence[str]) -> Refusal:
    """The refusal of a move that is none of these, which it offers instead."""
    more = f" and {len(moves) - OFFERED} more" if len(moves) > OFFERED else ""
    return Refusal(f"You can play: {', '.join(moves[:OFFERED]) or 'nothing'}{more}.")


def _find(move: M, listed: Sequence[M | Refusal]) -> M | Refusal:
    """The listed move that is meant. Letter case counts only where it tells two apart."""
    if move in listed:
        return listed[listed.index(move)]
    folded = move.casefold() if isinstance(move, str) else None
    alike = {it: it for it in listed if isinstance(it, str) and it.casefold() == folded}
    return cast(M, alike.popitem()[1]) if len(alike) == 1 else Refusal("")
