"""Turning a move given by position into the text of a legal move."""

from collections.abc import Iterable

from tictac.protocol.commands import MoveByPosition
from tictac.rules.refusal import Refusal
from tictac.rules.view import Action

QUIT_WORDS = ("resign", "quit")
NOT_A_PLAYER = Refusal("You have no seat in that match.", "not_a_player")


def resolve(actions: Iterable[Action], by_position: MoveByPosition, play: str) -> str | Refusal:
    """The text of the one legal move that fits a move given by position, or a Refusal.

    With two positions, the first is where the move starts and the second where it ends. A single
    position is where it ends. With none, the move is found by its piece. If several moves fit, the
    text `play` and then the piece narrow them down.
    """
    actions = [action for action in actions if not action.blanks]
    origin = by_position.pos1 if by_position.pos2 else None
    to = by_position.pos2 or by_position.pos1
    if to is None:
        fits = [action for action in actions if by_position.piece in (action.piece, action.place)]
    else:
        fits = [action for action in actions if action.to == to]
        fits = [action for action in fits if origin is None or action.origin in (origin, None)]
    fits = [action for action in fits if action.move == play] or fits
    fits = [action for action in fits if action.piece == by_position.piece] or fits
    if not fits:
        return Refusal("No legal move goes there.")
    if len(fits) > 1:
        return Refusal(f"Say which with play: {', '.join(action.move for action in fits[:10])}.")
    return fits[0].move
