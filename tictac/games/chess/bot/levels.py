"""How well each of the bots plays."""

from typing import NamedTuple


class ChessLevel(NamedTuple):
    """The limits that a level puts on the two searches. Depths are in half-moves."""

    overlooked: int
    """The percentage of its moves that the bot does not consider, drawn anew at each turn."""
    own_depth: int
    stockfish_depth: int | None
    stockfish_skill: int
    """Stockfish's `Skill Level`, from 0 to 20."""


LEVELS = {
    "beginner": ChessLevel(overlooked=60, own_depth=1, stockfish_depth=1, stockfish_skill=0),
    "casual": ChessLevel(overlooked=15, own_depth=1, stockfish_depth=2, stockfish_skill=1),
    "club": ChessLevel(overlooked=0, own_depth=2, stockfish_depth=6, stockfish_skill=5),
    "strong": ChessLevel(overlooked=0, own_depth=32, stockfish_depth=None, stockfish_skill=20),
}
