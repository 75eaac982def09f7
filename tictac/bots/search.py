"""Monte Carlo tree search, for games of open information that bring no bot of their own."""

import math
import random
from time import monotonic
from typing import Any, Protocol, runtime_checkable

from tictac.rules.game import AnyGame, Outcome, Seat
from tictac.rules.refusal import Refusal

MAX_PLAYOUT = 300


@runtime_checkable
class Searching(Protocol):
    """A game with a quicker search of its own, as OpenSpiel's have."""

    def search_state(self, state: Any, seat: Seat, seconds: float) -> str | None: ...


class _Branch:
    """A state, and how well the seat that moved into it has done from there."""

    def __init__(self, game: AnyGame, state: Any, mover: Seat, seat: Seat | None = None) -> None:
        self.state, self.mover = state, mover
        self.outcome = game.outcome(state)
        self.seat = _to_move(game, state) if seat is None and self.outcome is None else seat
        self.untried = [] if self.seat is None else _moves(game, state, self.seat)
        self.children: dict[str, _Branch] = {}
        self.visits, self.score = 0, 0.0

    def most_promising(self) -> "_Branch":
        spread = math.log(self.visits)
        return max(
            self.children.values(),
            key=lambda child: child.score / child.visits + math.sqrt(spread / child.visits),
        )


def best_move(
    game: AnyGame, state: Any, seat: Seat, chance: random.Random, seconds: float, playouts: int
) -> str | None:
    """The move that was explored most, after that many seconds or playouts, whichever is first."""
    root, deadline = _Branch(game, state, seat, seat), monotonic() + seconds
    if len(root.untried) == 1:
        return root.untried[0]
    while root.visits < playouts and monotonic() < deadline:
        path = _descend(game, root, chance)
        outcome = path[-1].outcome or _play_out(game, path[-1].state, chance, deadline)
        for branch in path:
            branch.visits += 1
            branch.score += (branch.mover in outcome.winners) if outcome.winners else 0.5
    return max(root.children, key=lambda move: _merit(root.children[move]), default=None)


def _merit(branch: _Branch) -> tuple[bool, int]:
    return branch.outcome is not None and branch.mover in branch.outcome.winners, branch.visits


def _descend(game: AnyGame, root: _Branch, chance: random.Random) -> list[_Branch]:
    path = [root]
    while not path[-1].untried and path[-1].children:
        path.append(path[-1].most_promising())
    leaf = path[-1]
    if leaf.untried and leaf.seat is not None:
        move = leaf.untried.pop(chance.randrange(len(leaf.untried)))
        leaf.children[move] = _Branch(game, _after(game, leaf.state, leaf.seat, move), leaf.seat)
        path.append(leaf.children[move])
    return path


def _play_out(game: AnyGame, state: Any, chance: random.Random, deadline: float) -> Outcome:
    for _ in range(MAX_PLAYOUT):
        seat = _to_move(game, state)
        moves = [] if seat is None else _moves(game, state, seat)
        if seat is None or not moves or monotonic() > deadline:
            break
        state = _after(game, state, seat, chance.choice(moves))
        if (outcome := game.outcome(state)) is not None:
            return outcome
    return Outcome()


def _to_move(game: AnyGame, state: Any) -> Seat | None:
    return next(iter(game.turn(state) or ()), None)


def _moves(game: AnyGame, state: Any, seat: Seat) -> list[str]:
    return [action.move for action in game.legal_moves(state, seat)]


def _after(game: AnyGame, state: Any, seat: Seat, move: str) -> Any:
    after = game.evaluate(state, seat, game.parse(move))
    if isinstance(after, Refusal):
        raise ValueError(f"{game.name} lists the move {move}, and then refuses it.")
    return after
