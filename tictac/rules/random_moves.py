"""Moves in a random order, with their blanks filled, for whoever tries until one is accepted."""

from collections.abc import Iterable, Iterator

from tictac.rules.filling import Below, at_random
from tictac.rules.view import Action

DRAWS = 100


def random_moves(actions: Iterable[Action], below: Below, draws: int = DRAWS) -> Iterator[str]:
    """Up to `draws` different moves. Each action is as likely as any other to give the first."""
    left, seen = list(actions), set[str]()
    for _ in range(draws):
        if not left:
            return
        action = left[at := below(len(left))]
        move = at_random(action.move, action.blanks, below)
        if move is None or not action.blanks:
            del left[at]
        if move is not None and move not in seen:
            seen.add(move)
            yield move


def meant(move: Action | str, offered: Iterable[Action]) -> Action:
    """The action that a program means. The text `pass {cards}` is the offered move with blanks."""
    if isinstance(move, Action):
        return move
    return next((it for it in offered if it.blanks and it.move == move), Action(move))
