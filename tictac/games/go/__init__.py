"""Go."""

from typing import Any

from tictac import Game
from tictac.games.go.game import Go


def games() -> list[Game[Any, Any]]:
    return [Go()]
