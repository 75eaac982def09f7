"""Textual widgets that draw any game from its state alone.

Text from players is always shown literally, never as markup or control codes.
"""

from tictac.widgets.app import ClientApp
from tictac.widgets.board import BoardView
from tictac.widgets.cards import ZonesView
from tictac.widgets.choosing import MoveChosen
from tictac.widgets.panels import ActionList, ChatLog, TurnLine
from tictac.widgets.players import PlayerList
from tictac.widgets.screen import MatchScreen
from tictac.widgets.table import TableView
from tictac.widgets.text import plain, result

__all__ = [
    "ActionList",
    "BoardView",
    "ChatLog",
    "ClientApp",
    "MatchScreen",
    "MoveChosen",
    "PlayerList",
    "TableView",
    "TurnLine",
    "ZonesView",
    "plain",
    "result",
]
