"""Chess, on the `chess` library. That is the optional extra `chess`, as it is under the GPL."""

from importlib.util import find_spec
from typing import Any

from tictac import Game


def games() -> list[Game[Any, Any]]:
    """The game of chess, or no game if the library is not installed."""
    if find_spec("chess") is None:
        return []
    from tictac.games.chess.rules import Chess

    return [Chess()]
