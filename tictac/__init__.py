"""A clustered server for board games. The names here are all that a game's rules need."""

from tictac.rules.blanks import Number, Pick, Text, depending
from tictac.rules.chance import Chance
from tictac.rules.game import Achievement, Game, Joiner, Notice, Outcome, Pacing, Seat, Setup
from tictac.rules.hexes import Hexes
from tictac.rules.maps import Link, Map, Marker, Place
from tictac.rules.names import name_of
from tictac.rules.options import Option
from tictac.rules.panels import Score, Table, Team
from tictac.rules.record_file import MatchSummary, RecordFile
from tictac.rules.refusal import Refusal
from tictac.rules.view import Action, Board, Card, Grid, Mark, Piece, Pos, Tile, View, Zone

__all__ = [
    "Achievement",
    "Action",
    "Board",
    "Card",
    "Chance",
    "Game",
    "Grid",
    "Hexes",
    "Joiner",
    "Link",
    "Map",
    "Mark",
    "Marker",
    "MatchSummary",
    "Notice",
    "Number",
    "Option",
    "Outcome",
    "Pacing",
    "Pick",
    "Piece",
    "Place",
    "Pos",
    "RecordFile",
    "Refusal",
    "Score",
    "Seat",
    "Setup",
    "Table",
    "Team",
    "Text",
    "Tile",
    "View",
    "Zone",
    "depending",
    "name_of",
]
