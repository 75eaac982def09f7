"""Monte Carlo tree search, for games of open information that bring no bot of their own."""

import math
import random
from collections.abc import Sequence
from time import monotonic
from typing import Any, Protocol, runtime_checkable

from tictac.bots.playouts import Playout, after, candidates, result, side
from tictac.rules.game import AnyGame, Seat
from tictac.rules.refusal import Refusal
from tictac.rules.view import Action

MAX_PLAYOUT = 300
"""The most moves in one random playout. A longer one counts as a draw."""
_CHECKED_POSITIONS = 8
"""Time is kept back to try every move of this many positions, in the check for a loss in one."""


@runtime_checkable
class HasSearch(Protocol):
    """A game that has a faster search of its own, as the OpenSpiel games do."""

    def search_state(self, state: Any, seat: Seat, seconds: float) -> str | None: ...


class _Branch:
    """A node of the search tree: a state, and the score from there of the side that just moved."""

    def __init__(self, game: AnyGame, state: Any, mover: Seat, seat: Seat | None = None) -> None:
        self.state, self.side = state, side(game, state, mover)
        self.outcome = game.outcome(state)
        self.seat = _to_move(game, state) if seat is None and self.outcome is None else seat
        self.untried: list[str] | None = None
        """The moves that have no child yet. They are listed when the search first goes on here."""
        self.children: dict[str, _Branch] = {}
        self.visits, self.score = 0, 0.0

    @property
    def rank(self) -> tuple[int, float]:
        return self.visits, self.score

    def most_promising(self) -> "_Branch":
        if unvisited := next((it for it in self.children.values() if not it.visits), None):
            return unvisited
        spread = math.log(self.visits)
        return max(
            self.children.values(),
            key=lambda child: child.score / child.visits + math.sqrt(spread / child.visits),
        )

    def expand(self, game: AnyGame, chance: random.Random) -> "_Branch | None":
        """A new child, for an untried move that the game accepts, if one is left."""
        if self.seat is None:
            return None
        if self.untried is None:
            self.untried = candidates(game.legal_moves(self.state, self.seat), chance)
        while self.untried:
            move = self.untried.pop(chance.randrange(len(self.untried)))
            state = after(game, self.state, self.seat, move)
            if not isinstance(state, Refusal):
                child = self.children[move] = _Branch(game, state, self.seat)
                return child
            if any(it.move == move for it in game.legal_moves(self.state, self.seat)):
                raise ValueError(f"{game.name} lists the move {move}, and then refuses it.")
        return None


def best_move(
    game: AnyGame,
    state: Any,
    seat: Seat,
    chance: random.Random,
    seconds: float,
    playouts: int,
    among: Sequence[Action] = (),
) -> str | None:
    """The move that was explored most, after that many seconds or playouts, whichever is first.

    As far as the time allows, it takes a win in one, and avoids a loss in one.
    """
    root, started = _Branch(game, state, seat, seat), monotonic()
    deadline = started + seconds
    root.untried = candidates(among or game.legal_moves(state, seat), chance)
    if len(root.untried) == 1:
        return root.untried[0]
    while monotonic() < deadline and root.expand(game, chance):
        pass
    for move, child in root.children.items():
        if child.outcome is not None and result(child.outcome, child.side) == 1:
            return move
    until = deadline - min(_CHECKED_POSITIONS * (monotonic() - started), seconds / 2)
    while root.visits < playouts and monotonic() < until:
        path = _descend(game, root, chance)
        leaf = path[-1]
        outcome = leaf.outcome or Playout(game, leaf.state, chance).finish(MAX_PLAYOUT, until)
        for branch in path:
            branch.visits += 1
            branch.score += result(outcome, branch.side)
    ranked = sorted(root.children, key=lambda move: root.children[move].rank, reverse=True)
    losses = _LossCheck(game, chance, deadline)
    safe = (move for move in ranked if not losses.is_lost(root.children[move]))
    return next(safe, ranked[0] if ranked else None)


class _LossCheck:
    """Finds the branches in which the side that has just moved loses at once, or to one reply."""

    def __init__(self, game: AnyGame, chance: random.Random, deadline: float) -> None:
        self._game, self._chance, self._deadline = game, chance, deadline
        self._winning: set[str] = set()
        """Replies that won in other branches. A threat mostly stays, so they are tried first."""

    def is_lost(self, branch: _Branch) -> bool:
        """False too if the time is up before a winning reply is found."""
        if branch.outcome is not None:
            return result(branch.outcome, branch.side) == 0
        if branch.seat is None or branch.seat in branch.side:
            return False
        replies = candidates(self._game.legal_moves(branch.state, branch.seat), self._chance)
        for reply in sorted(replies, key=lambda it: it not in self._winning):
            if monotonic() > self._deadline:
                break
            state = after(self._game, branch.state, branch.seat, reply)
            outcome = None if isinstance(state, Refusal) else self._game.outcome(state)
            if outcome and branch.seat in outcome.winners and result(outcome, branch.side) == 0:
                self._winning.add(reply)
                return True
        return False


def _descend(game: AnyGame, root: _Branch, chance: random.Random) -> list[_Branch]:
    path = [root]
    while (child := path[-1].expand(game, chance)) is None and path[-1].children:
        path.append(path[-1].most_promising())
        if not path[-1].visits:  # The root's children are all made before the first playout.
            break
    return path if child is None else [*path, child]


def _to_move(game: AnyGame, state: Any) -> Seat | None:
    return next(iter(game.turn(state) or ()), None)
