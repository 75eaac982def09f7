"""Looking ahead: a match's position, on which a program that has the rules can try moves."""

import itertools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Protocol, Self

import msgspec

from tictac.client.errors import Refused
from tictac.plugins import games_in, install_hint, load_games
from tictac.protocol.forms import EncodedPosition, Reply
from tictac.rules.chance import Chance
from tictac.rules.game import AnyGame, Outcome, Seat, judge
from tictac.rules.refusal import Refusal
from tictac.rules.sampling import with_chance
from tictac.rules.view import Action
from tictac.system.errors import OperatorError


class _Requester(Protocol):
    async def request(self, verb: str, /, *words: str, repeatable: bool = False) -> Reply: ...


async def fetch_position(client: _Requester, match: str) -> EncodedPosition | None:
    """The position of a match that the client plays, or None if the match or the seat is gone."""
    try:
        reply = await client.request("POS", match, repeatable=True)
    except Refused as refusal:
        if refusal.code in ("finished", "no_such_match"):
            return None
        raise
    return msgspec.convert(reply.data, EncodedPosition)


class MissingRules(OperatorError):
    """This program lacks a match's game, or has other rules for it than the server."""


@dataclass(frozen=True)
class GamePosition:
    """A position and its rules. It never changes, and nothing that is done with it is sent.

    It can be hashed if the game's state can.
    """

    game: AnyGame = field(repr=False)
    state: Any
    """The game's own state."""
    seats: tuple[Seat, ...]
    """The seats that are taken."""

    @cached_property
    def outcome(self) -> Outcome | None:
        """How the match has ended, or None while it goes on."""
        return self.game.outcome(self.state)

    @cached_property
    def turn(self) -> tuple[Seat, ...]:
        """The seats that may move. Most games have one until the end, and then none."""
        named = () if self.outcome is not None else self.game.turn(self.state)
        return self.seats if named is None else tuple(it for it in named if it in self.seats)

    def legal_moves(self, seat: Seat | None = None) -> list[Action]:
        """The moves of a seat, by default the first in `turn`."""
        mover = self._mover(seat)
        return [] if mover is None else list(self.game.legal_moves(self.state, mover))

    def play(self, move: Action | str | int, seat: Seat | None = None) -> "GamePosition":
        """The position after a move, by default of the first seat in `turn`.

        Raises ValueError if the move is not allowed.
        """
        text = move.move if isinstance(move, Action) else str(move)
        if (mover := self._mover(seat)) is None:
            why = "It is not that seat's turn." if self.turn else "The match is over."
            raise ValueError(f"{text} can't be played. {why}")
        is_listed = isinstance(move, Action) and not move.blanks
        spelt = text if is_listed else self.game.respell(self.state, mover, text)
        after = spelt if isinstance(spelt, Refusal) else judge(self.game, self.state, mover, spelt)
        if isinstance(after, Refusal):
            raise ValueError(f"{text} can't be played. {after.reason}")
        return GamePosition(self.game, after, self.seats)

    def reseeded(self, seed: int) -> "GamePosition":
        """The same position with other dice to come. No seed gives those of the real match."""
        numbers = itertools.count()
        state = with_chance(self.state, lambda: Chance(b"%d:%d" % (seed, next(numbers))))
        return GamePosition(self.game, state, self.seats)

    def _mover(self, seat: Seat | None) -> Seat | None:
        return next((it for it in self.turn if seat in (it, None)), None)


class Rulebook:
    """The games that a bot has: those that it is given, and then those that are installed."""

    def __init__(self, games: Iterable[AnyGame] = ()) -> None:
        self._given = {game.name: game for game in games}

    @classmethod
    def from_files(cls, files: Iterable[Path]) -> Self:
        """Load these game files, and the installed games too, so that no move waits for that."""
        _installed()
        return cls(game for file in files for game in games_in(file))

    def position(self, encoded: EncodedPosition) -> GamePosition:
        """Raises MissingRules."""
        name = encoded.game
        game = self._given.get(name) or _installed().get(name)
        if game is None:
            how = " Give its file to tictac bot with --game, or pass the game in games=."
            raise MissingRules(
                f"Looking ahead needs the rules of {name}, which is not installed here."
                f"{install_hint(name) or how}"
            )
        if game.version != encoded.version:
            raise MissingRules(
                f"The server plays version {encoded.version} of {name},"
                f" and the rules here are version {game.version}."
            )
        try:
            state = game.decode(encoded.state)
        except Exception as error:
            raise MissingRules(
                f"The rules of {name} here can't read the server's state, so they differ: {error}"
            ) from error
        # Seeding by `seq` varies the dice from move to move, and still lets a contest repeat.
        return GamePosition(game, state, encoded.seats).reseeded(encoded.seq)


@cache
def _installed() -> Mapping[str, AnyGame]:
    return load_games({})
