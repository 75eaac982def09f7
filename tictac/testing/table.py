"""A match under the real referee, with no node around it."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import Any, Self, cast

from msgspec.structs import replace

from tictac.matches import referee, telling
from tictac.matches.obeying import NOT_A_PLAYER, QUIT_WORDS
from tictac.matches.scene import Scene
from tictac.matches.table import Player, Table
from tictac.rules.chance import Chance
from tictac.rules.drawing import draw
from tictac.rules.game import AnyGame, Setup
from tictac.rules.refusal import Refusal
from tictac.rules.view import View
from tictac.store.events import Begun, Change, Joined, Left, Played, TimedOut
from tictac.testing import transcript
from tictac.testing.faults import Fault, brief, crash
from tictac.testing.watching import Watched, patience, same

NAMES = ("ana", "bob", "cy", "dee", "eve", "fay", "gus", "hal")
JOINS, TOO_LATE = "(joins)", "(runs out of time)"
IMPURE = "Draw from the Chance in the state, not from `random` or the time; keep nothing on self."


class FakeTable:
    """A match that has begun, by default with the fewest players: ana, bob, cy and so on.

    Every change is shown to everybody, stored and replayed, so a faulty rule raises Fault at once.
    `slow` is the seconds that a rule may take.
    """

    def __init__(
        self,
        game: AnyGame,
        players: Sequence[str] = (),
        *,
        seed: int = 0,
        options: Mapping[str, str] | None = None,
        slow: float = float("inf"),
    ) -> None:
        self._game = cast(AnyGame, Watched(game, slow))
        self._words = transcript.Words()
        self._log: list[tuple[Change, Table]] = []
        creator, *others = players or names(game.min_seats)
        setup = Setup(options or {}, Chance(b"%d" % seed))
        with patience():
            made = _twice(
                self._game, lambda: referee.create(self._game, "m", Player(creator, creator), setup)
            )
            if isinstance(made, Refusal):
                raise ValueError(made.reason)
            self._opening = self._table = made
            self._inspect(made)
        for name in others:
            self.join(name)
        if self._table.phase == "waiting":
            _insist(creator, "(begins)", self._change(Begun()))

    @property
    def state(self) -> Any:
        return self._table.state

    @property
    def turn(self) -> list[str]:
        """Who may move now."""
        return self._names(self._table.turn)

    @property
    def finished(self) -> bool:
        return self._table.phase == "finished"

    @property
    def winners(self) -> list[str]:
        return self._names(self._table.winners)

    def view(self, name: str | None = None) -> View:
        """What a player sees. Any other name is an observer's."""
        return Scene(self._game, self._table, "a").view(self._table.seat_of(name or ""))

    def drawing(self, name: str | None = None) -> str:
        """That view as telnet draws it."""
        seated = {seat: it.name for seat, it in enumerate(self._table.seats) if it}
        return "\n".join(draw(self.view(name), cast(Mapping[int | None, str], seated)))

    def legal(self, name: str) -> list[str]:
        """The moves that are offered to a player now."""
        seat = self._table.seat_of(name)
        if seat is None or seat not in self._table.turn:
            return []
        return [action.move for action in self._game.legal_moves(self.state, seat)]

    def play(self, name: str, move: str) -> None:
        """Make a move that must be accepted. `resign` leaves."""
        _insist(name, move, self.attempt(name, move))

    def attempt(self, name: str, move: str) -> Refusal | None:
        """Make a move, or return why it was refused."""
        seat, move = self._table.seat_of(name), " ".join(move.split())
        if seat is None:
            return NOT_A_PLAYER
        leaves = move.lower() in QUIT_WORDS or move in self._game.quit_words
        return self._change(Left(seat, "resign") if leaves else Played(seat, move))

    def join(self, name: str, **options: str) -> None:
        _insist(name, JOINS, self._change(Joined(name, name, options)))

    def time_out(self) -> None:
        """Let the clock run out for all whose turn it is."""
        _insist("the clock", TOO_LATE, self._change(TimedOut()))

    def expect(self, script: str) -> Self:
        """Play lines of `ana> MOVE`, `ana> (joins)` and `ana> (runs out of time)`.

        `ana< TEXT` is the state as she is told it, where `…` matches anything. A move must be
        accepted, unless the next line is `ana< ERROR code sentence`.
        """
        lines = [*transcript.steps(script), ("", "", "")]
        refusal = None
        for (name, direction, text), following in pairwise(lines):
            if direction == "<":
                self._words.hear(name, text, self._told(name, refusal))
                refusal = None
            elif (refusal := self._do(name, self._words.fill(text))) is not None and not (
                following[:2] == (name, "<") and following[2].startswith("ERROR")
            ):
                _insist(name, text, refusal)
        return self

    def _do(self, name: str, text: str) -> Refusal | None:
        if text == JOINS:
            return self._change(Joined(name, name))
        return self._change(TimedOut()) if text == TOO_LATE else self.attempt(name, text)

    def _told(self, name: str, refusal: Refusal | None) -> str:
        if refusal is not None:
            return f"ERROR {refusal.code} {refusal.reason}"
        return Scene(self._game, self._table, "a").reply(self._table.seat_of(name), "text")

    def _after(self, change: Change) -> Table | Refusal:
        with patience():
            return _twice(self._game, lambda: referee.apply(self._game, self._table, change))

    def _change(self, change: Change) -> Refusal | None:
        after = self._after(change)
        if isinstance(after, Refusal):
            return after
        with patience():
            self._inspect(after)
        self._table = after
        self._log.append((change, after))
        return None

    def _inspect(self, table: Table) -> None:
        """Do with a table all that a node would."""
        game, scene = self._game, Scene(self._game, table, "a")
        try:
            for seat in (None, *table.taken()):
                scene.reply(seat, "board", arriving=True)
                scene.reply(seat, "json", arriving=True)
                if table.phase == "finished":
                    scene.finished(seat, "json")
            telling.news(scene, self._table)
        except Fault:
            raise
        except Exception as error:
            raise crash("drawing its view", error) from error
        if game.open_information and game.view(table.state, 0) != scene.view(None):
            detail = "view depends on the seat, but with open_information all get the observer's."
            raise Fault("malformed", detail, "open_information")
        # Decoding may take as long as the match is, so a long one is only sampled.
        if table.seq < 100 or table.seq % 50 == 0 or table.phase == "finished":
            back = game.decode(game.encode(table.state))
            if not same(game, table.state, back):
                detail = f"{brief(table.state)}\ncomes back from the store as\n{brief(back)}"
                raise Fault("unstorable", f"{detail}\nAre its annotations true?")

    def _names(self, seats: Sequence[int]) -> list[str]:
        return [self._table.player(seat).name for seat in seats]


def names(count: int) -> list[str]:
    return [NAMES[seat] if seat < len(NAMES) else f"player{seat}" for seat in range(count)]


def alike(game: AnyGame, one: Table | Refusal, other: Table | Refusal) -> bool:
    if isinstance(one, Refusal) or isinstance(other, Refusal):
        return type(one) is type(other)
    rest = replace(one, state=None) == replace(other, state=None)
    return rest and same(game, one.state, other.state)


def _twice(game: AnyGame, step: Callable[[], Table | Refusal]) -> Table | Refusal:
    try:
        first, second = step(), step()
    except Fault:
        raise
    except Exception as error:
        raise crash("using what a rule returned", error) from error
    if not alike(game, first, second):
        raise Fault("diverges", f"the same step, taken twice, gave two results. {IMPURE}")
    return first


def _insist(name: str, move: str, refusal: Refusal | None) -> None:
    if refusal is not None:
        raise Fault("refuses", f"{name}'s {move!r} gets: {refusal.reason}")
