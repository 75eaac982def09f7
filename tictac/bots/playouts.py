"""What both searches share: making a move, playing on at random, and judging how that ended."""

import random
from collections.abc import Collection, Iterable, Sequence
from itertools import islice
from time import monotonic
from typing import Any

from tictac.rules.added_names import teams_of
from tictac.rules.game import AnyGame, Game, Outcome, Pacing, Seat, judge
from tictac.rules.random_moves import random_moves
from tictac.rules.refusal import Refusal
from tictac.rules.view import Action

FILLINGS = 16
"""The most fillings of one move with blanks that a search compares."""


def candidates(actions: Iterable[Action], chance: random.Random) -> list[str]:
    """Every move without blanks, and a sample of the fillings of each other."""
    moves: list[str] = []
    for action in actions:
        if action.blanks:
            moves += islice(random_moves([action], chance.randrange), FILLINGS)
        else:
            moves.append(action.move)
    return moves


def after(game: AnyGame, state: Any, seat: Seat, move: str) -> Any:
    """The state after a move that the game has offered, or the Refusal of its filling."""
    if type(game).evaluate is not Game.evaluate:
        return judge(game, state, seat, move)
    if isinstance(parsed := game.parse(move), Refusal):
        return parsed
    # The default `evaluate` would only list the moves again, to find this one among them.
    return game.play(state, seat, parsed)


class Playout:
    """Plays one match on with random moves. `seats` are the taken seats, where they are known."""

    def __init__(
        self, game: AnyGame, state: Any, chance: random.Random, seats: Sequence[Seat] = ()
    ) -> None:
        self._game, self._state, self._chance, self._seats = game, state, chance, seats
        self._sealed: dict[Seat, Any] = {}
        self._members: Sequence[Seat] = ()
        """The seats in the open round, once one of them has moved."""

    def play(self, seat: Seat, move: str) -> bool:
        """Make a move, and return whether it was accepted."""
        state = after(self._game, self._state, seat, move)
        if isinstance(state, Refusal):
            return False
        if self._game.pacing is Pacing.ROUNDS:
            self._members = self._members or self._movers()
            self._sealed[seat] = self._game.parse(move)
            if not self._movers() and self._game.outcome(state) is None:
                moves = {member: self._sealed[member] for member in self._members}
                state, self._sealed, self._members = self._game.close_round(state, moves), {}, ()
        self._state = state
        return True

    def finish(self, most_moves: int, deadline: float) -> Outcome:
        """How the match ends. It counts as a draw if it gets stuck or takes too long."""
        for _ in range(most_moves):
            if self._game.outcome(self._state) is not None or monotonic() > deadline:
                break
            if not any(map(self._play_any, self._movers())):
                break
        return self._game.outcome(self._state) or Outcome()

    def _play_any(self, seat: Seat) -> bool:
        moves = random_moves(self._game.legal_moves(self._state, seat), self._below)
        return any(self.play(seat, move) for move in moves)

    def _below(self, limit: int) -> int:
        # Unlike `randrange`, this uses one draw whatever the limit. So two playouts with the same
        # seed stay in step after they have parted.
        return int(self._chance.random() * limit) % limit

    def _movers(self) -> Sequence[Seat]:
        if self._members:
            return [seat for seat in self._members if seat not in self._sealed]
        named = self._game.turn(self._state)
        if named is None:
            return self._seats
        return [seat for seat in named if seat in self._seats or not self._seats]


def side(game: AnyGame, state: Any, seat: Seat) -> set[Seat]:
    """A seat and its teammates."""
    return {seat}.union(*(team.seats for team in teams_of(game, state) if seat in team.seats))


def result(outcome: Outcome, seats: Collection[Seat]) -> float:
    """1 if one of these seats has won, 0.5 for a draw, and otherwise 0."""
    return float(any(it in seats for it in outcome.winners)) if outcome.winners else 0.5
