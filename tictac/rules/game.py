"""The interface that a game's rules implement."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from contextvars import ContextVar
from enum import Enum
from functools import cached_property
from itertools import takewhile
from typing import Any, Generic, TypeAlias, TypeVar, cast, get_args, get_origin

import msgspec
from msgspec import Struct

from tictac.rules.chance import Chance
from tictac.rules.letter_case import check_case, same_letters
from tictac.rules.options import Option
from tictac.rules.panels import Team
from tictac.rules.reading import folded, form, read
from tictac.rules.record_file import MatchSummary, RecordFile
from tictac.rules.refusal import Refusal
from tictac.rules.view import Action, Pos, View

Seat: TypeAlias = int
"""A player's place in a match, from 0. The creator has seat 0, unless they chose another."""

S = TypeVar("S")
M = TypeVar("M")

OFFERED = 20
"""The most legal moves that a refusal lists."""

_judged: ContextVar[tuple[object, str] | None] = ContextVar("judged", default=None)
"""The parsed move that `judge` has given to `evaluate`, and its text. Blanks are read from text."""


class Pacing(Enum):
    """When players may move."""

    TURNS = "turns"
    """The seats that `Game.turn` names may move."""
    ROUNDS = "rounds"
    """Each player makes one secret ("sealed") move. `Game.close_round` then gets them all."""
    FREE = "free"
    """Anybody may move at any time, and there is no clock."""


class Setup(Struct, frozen=True):
    """What a new match is made from: the options that were given to NEW, and its randomness."""

    options: Mapping[str, Any] = {}
    """The text of each option that was given. One that is an Option is there as its value."""
    chance: Chance = Chance()


class Joiner(Struct, frozen=True):
    """Somebody who takes a seat, with the options that they gave to ACC."""

    name: str
    options: Mapping[str, str] = {}
    role: str = ""
    """One of the game's `roles`, if it has any."""


class Outcome(Struct, frozen=True):
    """How a match ended. No winners is a draw. Scores default to 1, 0.5 for a draw, and 0."""

    winners: Sequence[Seat] = ()
    scores: Mapping[Seat, float] = {}


class Achievement(Struct, frozen=True):
    """An award that one player has earned in a match."""

    seat: Seat
    title: str
    caption: str


class Notice(Struct, frozen=True):
    """A message from the game to one seat, or to everybody at the match if `seat` is None."""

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
    """The version of the rules. Raise it when stored matches would no longer replay the same."""
    min_seats: int = 2
    max_seats: int = 2
    late_join: bool = False
    pacing: Pacing = Pacing.TURNS
    clock: float = 300
    """Seconds for a move or a round; 0 for no limit."""
    open_information: bool = False
    """True promises that nothing in a state is secret, not even a Chance.

    One view then serves everybody, HIS shows every move, and strong bots search the state.
    """
    options: Mapping[str, str | Option] = {}
    """The options that NEW takes: each an Option, or a line of help if it takes any text."""
    unrated_options: Sequence[str] = ("fen", "handicap", "komi", "layout")
    """The options that can favour a seat. A rated match takes them only at their defaults."""
    join_options: Mapping[str, str] = {}
    """The options that ACC takes once the match is under way."""
    quit_words: Sequence[str] = ()
    """Moves that leave the match, beside `resign` and `quit`."""
    roles: Mapping[str, int] = {}
    """The teams or roles that players choose from, each with the most players that it takes."""
    pictures: str = ""
    """The folder of the game's pictures, relative to the file that defines the game."""
    bot_levels: Sequence[str] = ()
    """Levels of `search_at_level` below `strong`, weakest first. It needs `open_information`."""

    def __init_subclass__(cls, **more: Any) -> None:
        super().__init_subclass__(**more)
        if cls.__doc__ and "help" not in vars(cls):
            cls.help = " ".join(cls.__doc__.split())

    @abstractmethod
    def setup(self, setup: Setup) -> S | Refusal:
        """The state of a new match, before anybody is seated."""

    def play(self, state: S, seat: Seat, move: M) -> S | Refusal:
        """The state after one of `legal_moves`. Write either this or `evaluate`.

        It may refuse a move with blanks, for a reason that the blanks can't express.
        """
        if self.pacing is Pacing.ROUNDS:
            return state
        raise NotImplementedError(f"{self.name} needs play or evaluate.")

    def evaluate(self, state: S, seat: Seat, move: M) -> S | Refusal:
        """The state after a move by a seat whose turn it is, or a Refusal if it is not allowed.

        By default a move goes to `play` if `legal_moves` lists it, and is otherwise refused.
        Returning the same `state` object accepts the move and ignores it. With `Pacing.ROUNDS`,
        returning `state` accepts the move, and the match keeps it secret until `close_round`.
        """
        actions = list(self.legal_moves(state, seat))
        listed = _find(move, [self.parse(it.move) for it in actions if not it.blanks])
        if isinstance(listed, Refusal) and any(it.blanks for it in actions):
            judged = _judged.get()
            text = judged[1] if judged is not None and judged[0] is move else move
            # A move with no text was made by the game itself.
            filled = _filled(actions, text) if isinstance(text, str) else move
            if isinstance(filled, Refusal):
                return filled
            if filled is not None:
                listed = self.parse(filled) if isinstance(filled, str) else filled
        if isinstance(listed, Refusal):
            return not_among([offered(it) for it in actions])
        return self.play(state, seat, listed)

    @abstractmethod
    def legal_moves(self, state: S, seat: Seat) -> Iterable[Action]:
        """The moves that a seat may play on its turn. Only that seat is shown them."""

    @abstractmethod
    def outcome(self, state: S) -> Outcome | None:
        """How the match ended, or None while it goes on."""

    @abstractmethod
    def view(self, state: S, seat: Seat | None) -> View:
        """What a seat may see of the state. A seat of None is an observer."""

    def turn(self, state: S) -> Sequence[Seat] | None:
        """The seats that may move now. None means every seat that is taken."""
        return None

    def parse(self, text: str) -> M | Refusal:
        """Turn the text that a player typed into a move. By default, the move is the text."""
        return cast(M, text)

    def respell(self, state: S, seat: Seat, text: str) -> str | Refusal:
        """The text to play and to store for what a player has typed on their turn.

        A stored move does not pass through here again, so this may change with no new `version`.
        By default it checks and respells a move with blanks. Unless the game has its own
        `evaluate`, it also gives a listed move its listed letter case.
        """
        judges = type(self).evaluate is not Game.evaluate
        if judges and not text[:1].isalpha():  # A move with blanks starts with a letter.
            return text
        actions = list(self.legal_moves(state, seat))
        plain = [it.move for it in actions if not it.blanks]
        is_plain = len(plain) == len(actions) or same_letters(text, plain)
        if not is_plain and (filled := _filled(actions, text)) is not None:
            return filled
        if judges or isinstance(move := self.parse(text), Refusal):
            return text
        parsed = [self.parse(it) for it in plain]
        if move in parsed:
            return text
        listed: dict[str, str] = {
            it: spelling for it, spelling in zip(parsed, plain, strict=True) if isinstance(it, str)
        }
        if not (isinstance(move, str) and (alike := same_letters(move, listed))):
            return not_among([offered(it) for it in actions])
        return check_case(move, alike, listed) or listed[alike[0]]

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
        """Seat a player. Called in seat order as the match starts, then for each late joiner."""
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

    def outcome_on_time(self, state: S, seat: Seat) -> Outcome | None:
        """The result if this seat's time runs out, or None to go by `time_out` and `leave`."""
        return None

    def on_the_clock(self, state: S) -> Sequence[Seat] | None:
        """Of the seats that may move, those that the match waits for. None means them all.

        Only their clocks run, and only their bots move.
        """
        return None

    def close_round(self, state: S, moves: Mapping[Seat, M | None]) -> S:
        """Play a round. `moves` has every seat in the round, with None if it did not move."""
        raise NotImplementedError(f"{self.name} has sealed rounds, so it needs close_round.")

    def finish(self, state: S) -> S:
        """The state to show once the match has ended, for whatever reason. Reveal secrets here."""
        return state

    def teams(self, state: S) -> Sequence[Team]:
        """Who plays together. If a leaver ends the match, their team does not win."""
        return ()

    def resample_hidden(self, state: S, seat: Seat | None, chance: Chance) -> S:
        """A state that this seat can't tell from `state`, with all that it can't see dealt afresh.

        With it, `tictac check` finds leaks, and the strong bot searches by sampling.
        """
        raise NotImplementedError(f"{self.name} has no resample_hidden.")

    def migrate_state(self, version: int, data: Any) -> S:
        """Today's state, from one that an earlier `version` stored, as plain dicts and lists."""
        raise NotImplementedError(f"{self.name} has no migrate_state.")

    def achievements(self, state: S) -> Iterable[Achievement]:
        """Every achievement earned so far. A player is told of each when it first appears."""
        return ()

    def notices(self, before: S, after: S) -> Iterable[Notice]:
        """What to tell players about a change, beyond their new view."""
        return ()

    def suggest(
        self, view: View, seat: Seat, actions: Sequence[Action], chance: Chance
    ) -> Action | None:
        """Choose a strong bot's move, from the bot's view alone. This runs in another process."""
        return None

    def search_at_level(
        self, state: S, seat: Seat, level: str, seconds: float, chance: Chance
    ) -> str | None:
        """A bot's move at `strong` or one of `bot_levels`, found within `seconds`.

        This runs in another process. None leaves the move to `suggest` or the server's search.
        """
        return None

    def export_record(self, state: S, summary: MatchSummary) -> RecordFile | None:
        """A finished match in the game's usual format, or None for a plain list of its moves."""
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
        defaults = {name: it.default for name, it in self.options.items() if isinstance(it, Option)}
        return msgspec.msgpack.Decoder(type(self.setup(Setup(defaults))))


AnyGame: TypeAlias = Game[Any, Any]


def judge(game: Game[S, M], state: S, seat: Seat, text: str) -> S | Refusal:
    """Parse a move and evaluate it."""
    move = game.parse(text)
    if isinstance(move, Refusal):
        return move
    if move is text:
        return game.evaluate(state, seat, move)
    token = _judged.set((move, text))
    try:
        return game.evaluate(state, seat, move)
    finally:
        _judged.reset(token)


def not_among(moves: Sequence[str]) -> Refusal:
    """The Refusal for a move that is not one of `moves`. Its sentence lists them."""
    more = f" and {len(moves) - OFFERED} more" if len(moves) > OFFERED else ""
    return Refusal(f"You can play: {', '.join(moves[:OFFERED]) or 'nothing'}{more}.")


def offered(action: Action) -> str:
    """A move as it is listed for somebody who types, with each blank in capitals."""
    return form(action.move) if action.blanks else action.move


def _filled(actions: Sequence[Action], text: str) -> str | Refusal | None:
    """The text as a filling of a move with blanks, or None if it does not start like one."""
    words = folded(text).split()

    def shared(action: Action) -> int:
        pairs = zip(folded(action.move).split(), words, strict=False)
        return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))

    alike = sorted((it for it in actions if it.blanks and shared(it)), key=shared, reverse=True)
    readings = [read(it.move, it.blanks, text) for it in alike]
    return next((it for it in readings if isinstance(it, str)), readings[0] if readings else None)


def _find(move: M, listed: Sequence[M | Refusal]) -> M | Refusal:
    """The listed move that equals `move`, or else the only one that differs just in letter case."""
    if move in listed:
        return listed[listed.index(move)]
    texts = {it for it in listed if isinstance(it, str)}
    alike = same_letters(move, texts) if isinstance(move, str) else []
    return cast(M, alike[0]) if len(alike) == 1 else Refusal("")
