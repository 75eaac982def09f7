"""Finds the action that a player means by what they have typed."""

import re

from tictac.openspiel import spellings
from tictac.openspiel.bindings import Position
from tictac.openspiel.chess_moves import ACTIONS_A_SQUARE, ChessMoves
from tictac.openspiel.moves import LegalActions
from tictac.rules.game import OFFERED, not_among
from tictac.rules.refusal import Refusal

# A space between two digits parts two numbers. No other space has a meaning.
_idle_space = re.compile(r"(?<!\d) | (?!\d)")


def meant(game: str, position: Position, player: int, typed: str) -> str | Refusal:
    """The move that was meant, as `LegalActions.moves` spells it."""
    legal = position.menu(player)
    moves = legal.moves()
    if typed in moves.values():
        return typed
    found = _by_text(game, position, legal, typed) or _by_number(game, legal, typed)
    if isinstance(found, Refusal):
        return found
    if len(found) > 1 and not (game == "backgammon" and _have_one_result(position, player, found)):
        choices = " or ".join(moves[action] for action in found[:OFFERED])
        return Refusal(f"{typed} fits more than one move. Say which: {choices}.")
    return moves[found[0]] if found else not_among(list(moves.values()))


def _by_text(game: str, position: Position, legal: LegalActions, typed: str) -> list[int] | Refusal:
    if typed.startswith("#"):
        return []
    if found := legal.spelt(typed, str):
        return found
    if game not in ACTIONS_A_SQUARE:
        found = legal.spelt(typed, _loose) or spellings.fitting(game, typed, legal.labels)
        # In shogi, `+` promotes. It may be left out only where the piece has to promote.
        return found or legal.spelt(typed + "+", _loose)
    # Beside its moves, reconnaissance chess has `pass` and `Sense e4`.
    if typed.lower().startswith(("pass", "sense")):
        return legal.spelt(typed, _loose)
    found = legal.spelt(typed, lambda text: text.rstrip("+#"))
    return found or ChessMoves(game, str(position.state), legal.labels).fitting(typed)


def _have_one_result(position: Position, player: int, actions: list[int]) -> bool:
    """Backgammon has an action for each order in which the dice can be used."""
    return len({str(position.after({player: action}).state) for action in actions}) == 1


def _by_number(game: str, legal: LegalActions, typed: str) -> list[int] | Refusal:
    """The action with that number. In dou dizhu, a number that reads as cards takes a `#`."""
    found = [action for action in legal.labels if str(action) == typed.removeprefix("#")]
    if found and game == "dou_dizhu" and re.fullmatch("[2-9]+", typed):
        label = legal.labels[found[0]]
        return Refusal(f"{typed} is not legal. The action #{typed} is the move {label}.")
    return found


def _loose(text: str) -> str:
    return _idle_space.sub("", text).casefold()
