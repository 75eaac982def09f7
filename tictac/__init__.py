"""A clustered server for board games. The names here are all that a game's rules need."""

from tictac.rules.chance import Chance
from tictac.rules.game import Achievement, Game, Joiner, Notice, Outcome, Pacing, Seat, Setup
from tictac.rules.refusal import Refusal
from tictac.rules.view import Action, Board, Card, Piece, Pos, Tile, View, Zone

__all__ = [
    "Achievement",
    "Action",
    "Board",
    "Card",
    "Chance",
    "Game",
    "Joiner",
    "Notice",
    "Outcome",
    "Pacing",
    "Piece",
    "Pos",
    "Refusal",
    "Seat",
    "Setup",
    "Tile",
    "View",
    "Zone",
]
