"""Small games, one for each pacing, whose views show any difference in their pasts.

Any text is a move, so that each of a run's moves can be told from all others. Whatever only NAME
may know is written `hush-NAME`, so that it can be looked for in everybody else's lines.
"""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from tictac import Action, Game, Joiner, Outcome, Pacing, Seat, Setup, View
from tictac.games.tictactoe import TicTacToe
from tictac.rules.game import AnyGame

SECRET = "hush-"
MOVES = 12


@dataclass(frozen=True)
class Course:
    """`digest` sums up every move so far. `order` has the seats and names, the next mover first."""

    left: int = MOVES
    digest: int = 0
    order: tuple[tuple[Seat, str], ...] = ()

    def after(self, move: str) -> "Course":
        digest, order = zlib.crc32(move.encode(), self.digest), self.order
        return Course(self.left - 1, digest, (*order[1:], *order[:1]))


class Laps(Game[Course, str]):
    """Two take turns with no secrets, so they can take moves back."""

    name = "laps"
    clock = 0
    open_information = True

    def setup(self, setup: Setup) -> Course:
        return Course()

    def join(self, state: Course, seat: Seat, joiner: Joiner) -> Course:
        return replace(state, order=(*state.order, (seat, joiner.name)))

    def turn(self, state: Course) -> Sequence[Seat] | None:
        return [seat for seat, _ in state.order[:1]] if self.pacing is Pacing.TURNS else None

    def legal_moves(self, state: Course, seat: Seat) -> list[Action]:
        return [Action("left"), Action("right")]

    def evaluate(self, state: Course, seat: Seat, move: str) -> Course:
        return state if self.pacing is Pacing.ROUNDS else state.after(move)

    def leave(self, state: Course, seat: Seat) -> Course | None:
        order = tuple(it for it in state.order if it[0] != seat)
        return replace(state, order=order) if len(order) > 1 else None

    def outcome(self, state: Course) -> Outcome | None:
        return Outcome([state.order[0][0]]) if state.left <= 0 else None

    def view(self, state: Course, seat: Seat | None) -> View:
        name = dict(state.order).get(-1 if seat is None else seat)
        own = {"holding": SECRET + name} if name and not self.open_information else {}
        return View({"left": state.left, "digest": state.digest, **own})


class Hands(Laps):
    """Up to three take turns, with secrets. A timeout passes."""

    name = "hands"
    max_seats = 3
    open_information = False

    def time_out(self, state: Course, seat: Seat) -> Course:
        return state if self.pacing is Pacing.ROUNDS else state.after("pass")


class Bids(Hands):
    """Sealed rounds, which a third may join late."""

    name = "bids"
    pacing = Pacing.ROUNDS
    late_join = True

    def close_round(self, state: Course, moves: Mapping[Seat, str | None]) -> Course:
        for _, move in sorted(moves.items()):
            state = state.after(move or "pass")
        return state


class Scramble(Hands):
    """All move at will, and a third may join late."""

    name = "scramble"
    pacing = Pacing.FREE
    late_join = True


GAMES: Mapping[str, AnyGame] = {
    game.name: game for game in (TicTacToe(), Laps(), Hands(), Bids(), Scramble())
}
