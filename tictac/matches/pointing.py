"""Turning a move given by position into the text of a legal move."""

from collections.abc import Iterable

from tictac.protocol.commands import Pointing
from tictac.rules.refusal import Refusal
from tictac.rules.view import Action


def resolve(actions: Iterable[Action], pointing: Pointing, play: str) -> str | Refusal:
    """With two positions, the first is where the move starts; with one, it is where it ends."""
    origin, to = (pointing.pos1, pointing.pos2) if pointing.pos2 else (None, pointing.pos1)
    if to is None:
        fits = [action for action in actions if action.piece == pointing.piece]
    else:
        fits = [
            action
            for action in actions
            if action.to == to and (origin is None or action.origin in (origin, None))
        ]
    fits = [action for action in fits if action.move == play] or fits
    fits = [action for action in fits if action.piece == pointing.piece] or fits
    if not fits:
        return Refusal("No legal move goes there.")
    if len(fits) > 1:
        return Refusal(f"Say which with play: {', '.join(action.move for action in fits[:10])}.")
    return fits[0].move
