"""FakeTable, which plays a match through the real referee without a node."""

import random
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import Any, Self, cast

from msgspec.structs import replace

from tictac.drawing.telnet import draw
from tictac.engine import referee
from tictac.engine.events import Begun, Change, Joined, Left, Played, TimedOut
from tictac.engine.moves import NOT_A_PLAYER, QUIT_WORDS
from tictac.engine.naming import named
from tictac.engine.renderer import Renderer
from tictac.engine.roles import OPTION as ROLE
from tictac.engine.state import MatchState, Player
from tictac.rules.chance import Chance
from tictac.rules.game import AnyGame, Seat, Setup
from tictac.rules.random_moves import meant, random_moves
from tictac.rules.refusal import Refusal
from tictac.rules.view import Action, View
from tictac.testing import transcript
from tictac.testing.contract import CheckedGame, same, time_limit
from tictac.testing.faults import Fault, crashes_as_faults
from tictac.testing.inspection import Inspection
from tictac.testing.mistakes import in_attributes

NAMES = ("ana", "bob", "cy", "dee", "eve", "fay", "gus", "hal")
JOINS, TOO_LATE = "(joins)", "(runs out of time)"
TOO_LATE_ALONE, JOINS_AS = "(runs out of time alone)", "(joins as "
IMPURE = "Draw from the Chance in the state, not from `random` or the time; keep nothing on self."


class FakeTable:
    """A match for tests. It has begun, by default with the fewest players: ana, bob and so on.

    Every change is applied twice and rendered for every viewer, and the state is encoded, decoded
    and resampled. So a faulty rule raises Fault at once. `roles` has the role that each player
    chooses, by name, and `slow` is the seconds that a rule may take.
    """

    def __init__(
        self,
        game: AnyGame,
        players: Sequence[str] = (),
        *,
        seed: int = 0,
        options: Mapping[str, object] | None = None,
        roles: Mapping[str, str] | None = None,
        slow: float = float("inf"),
    ) -> None:
        mistakes = list(in_attributes(game))
        for mistake in (it for it in mistakes if it.is_fault):
            raise Fault("malformed", mistake.sentence, mistake.kind)
        checked = CheckedGame(game, slow)
        self._game = cast(AnyGame, checked)
        self._captures, self._random = transcript.Captures(), random.Random(seed)
        self._log: list[tuple[Change, MatchState]] = []
        creator, *others = players = players or names(game.min_seats)
        chosen = {name: {ROLE: role} for name, role in (roles or {}).items()}
        for name in chosen.keys() - set(players):
            raise ValueError(f"roles names {name}, but the players are {', '.join(players)}.")
        setup = Setup({**(options or {}), **chosen.get(creator, {})}, Chance(b"%d" % seed))
        player = Player(creator, creator)
        with time_limit():
            made = _run_twice(self._game, lambda: referee.create(self._game, "m", player, setup))
            if isinstance(made, Refusal):
                raise ValueError(made.reason)
            self._opening = self._match = made
            self._inspection = Inspection(game, checked, seed, len(made.seats))
            self._inspection.warnings.update((it.kind, it.sentence) for it in mistakes)
            self._inspection.inspect(made, None, made)
        for name in others:
            self.join(name, **chosen.get(name, {}))
        if self._match.phase == "waiting":
            _require_accepted(creator, "(begins)", self._change(Begun()))

    @property
    def state(self) -> Any:
        return self._match.state

    @property
    def turn(self) -> list[str]:
        """Who may move now."""
        return self._names(self._match.turn)

    @property
    def finished(self) -> bool:
        return self._match.phase == "finished"

    @property
    def winners(self) -> list[str]:
        return self._names(self._match.winners)

    def view(self, name: str | None = None) -> View:
        """What a player sees. Any other name, or None, gets an observer's view."""
        return Renderer(self._game, self._match, "a").view(self._match.seat_of(name or ""))

    def drawing(self, name: str | None = None) -> str:
        """The player's view in telnet's characters.

        Unlike telnet, it never turns a board round, and leaves out teams, roles and cards' ids.
        """
        seated = {seat: it.name for seat, it in enumerate(self._match.seats) if it}
        return "\n".join(draw(self.view(name), cast(Mapping[int | None, str], seated)))

    def actions(self, name: str) -> list[Action]:
        """The actions that are offered to a player now."""
        return Renderer(self._game, self._match, "a").actions(self._match.seat_of(name))

    def legal(self, name: str) -> list[str]:
        """The text of each of those actions."""
        return [action.move for action in self.actions(name)]

    def play(self, name: str, move: str | Action) -> None:
        """Make a move that must be accepted. `resign` leaves."""
        _require_accepted(name, meant(move, ()).move, self.attempt(name, move))

    def attempt(self, name: str, move: str | Action) -> Refusal | None:
        """Make a move, or return why it was refused.

        Blanks that are left in it are filled at random, and again if the game refuses that.
        """
        action = meant(move, self.actions(name) if "{" in meant(move, ()).move else ())
        refusal: Refusal | None = Refusal(f"There is no way to fill {action.move}.")
        for text in random_moves([action], self._random.randrange):
            if (refusal := self._attempt(name, " ".join(text.split()))) is None:
                break
        return refusal

    def join(self, name: str, **options: str) -> None:
        _require_accepted(name, JOINS, self._change(Joined(name, name, options)))

    def time_out(self, name: str | None = None) -> None:
        """Let the clock run out for one player, or else for all whose turn it is."""
        refusal = self._change(TimedOut()) if name is None else self._time_out_alone(name)
        _require_accepted(name or "the clock", TOO_LATE, refusal)

    def expect(self, script: str) -> Self:
        """Play a script, whose lines are `ana> MOVE`, `ana> (joins)` or `ana> (runs out of time)`.

        A line `ana< TEXT` checks the state that ana is sent; `…` in it matches anything. A move
        must be accepted, unless the next line is `ana< ERROR code sentence`.
        """
        lines = [*transcript.steps(script), ("", "", "")]
        refusal = None
        for (name, direction, text), following in pairwise(lines):
            if direction == "<":
                self._captures.hear(name, text, self._reply_for(name, refusal))
                refusal = None
            elif (refusal := self._do(name, self._captures.fill(text))) is not None and not (
                following[:2] == (name, "<") and following[2].startswith("ERROR")
            ):
                _require_accepted(name, text, refusal)
        return self

    def _do(self, name: str, text: str) -> Refusal | None:
        if text == JOINS:
            return self._change(Joined(name, name))
        if text.startswith(JOINS_AS) and text.endswith(")"):
            return self._change(Joined(name, name, {ROLE: text[len(JOINS_AS) : -1]}))
        if text == TOO_LATE_ALONE:
            return self._time_out_alone(name)
        return self._change(TimedOut()) if text == TOO_LATE else self.attempt(name, text)

    def _attempt(self, name: str, move: str) -> Refusal | None:
        seat = self._match.seat_of(name)
        if seat is None:
            return NOT_A_PLAYER
        if move.lower() in QUIT_WORDS or move in self._game.quit_words:
            return self._change(Left(seat, "resign"))
        found = self._respell(seat, move) if seat in self._match.turn else move
        refusal = found if isinstance(found, Refusal) else self._change(Played(seat, found))
        return named(refusal, self._match)

    def _respell(self, seat: Seat, move: str) -> str | Refusal:
        with time_limit():
            return self._game.respell(self.state, seat, move)

    def _time_out_alone(self, name: str) -> Refusal | None:
        seat = self._match.seat_of(name)
        if seat is None:
            return NOT_A_PLAYER
        # The members of a round share one clock.
        seats = (seat,) if self._match.round is None else ()
        return referee.check_turn(self._match, seat) or self._change(TimedOut(seats))

    def _reply_for(self, name: str, refusal: Refusal | None) -> str:
        if refusal is not None:
            return f"ERROR {refusal.code} {refusal.reason}"
        return Renderer(self._game, self._match, "a").reply(self._match.seat_of(name), "text")

    def _after(self, change: Change) -> MatchState | Refusal:
        with time_limit():
            return _run_twice(self._game, lambda: referee.apply(self._game, self._match, change))

    def _change(self, change: Change) -> Refusal | None:
        after = self._after(change)
        if isinstance(after, Refusal):
            return after
        with time_limit():
            self._inspection.inspect(self._match, change, after)
        self._match = after
        self._log.append((change, after))
        return None

    def _names(self, seats: Sequence[int]) -> list[str]:
        return [self._match.player(seat).name for seat in seats]


def names(count: int) -> list[str]:
    return [NAMES[seat] if seat < len(NAMES) else f"player{seat}" for seat in range(count)]


def alike(game: AnyGame, one: MatchState | Refusal, other: MatchState | Refusal) -> bool:
    """Whether two results of the referee are the same. Any two Refusals count as the same."""
    if isinstance(one, Refusal) or isinstance(other, Refusal):
        return type(one) is type(other)
    rest = replace(one, state=None) == replace(other, state=None)
    return rest and same(game, one.state, other.state)


def _run_twice(game: AnyGame, step: Callable[[], MatchState | Refusal]) -> MatchState | Refusal:
    """The result of `step`. Raises Fault if a second run gives another result."""
    with crashes_as_faults("using what a rule returned"):
        first, second = step(), step()
    if not alike(game, first, second):
        raise Fault("diverges", f"the same step, taken twice, gave two results. {IMPURE}")
    return first


def _require_accepted(name: str, move: str, refusal: Refusal | None) -> None:
    if refusal is not None:
        raise Fault("refuses", f"{name}'s {move!r} gets: {refusal.reason}")
