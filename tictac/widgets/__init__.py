"""Textual widgets that draw any game from its state alone. Players' text is only ever text."""

from tictac.widgets.app import ClientApp
from tictac.widgets.board import BoardView
from tictac.widgets.cards import ZonesView
from tictac.widgets.choosing import MoveChosen
from tictac.widgets.panels import ActionList, ChatLog, PlayerList, TurnLine
from tictac.widgets.screen import MatchScreen
from tictac.widgets.table import TableView
from tictac.widgets.words import plain, result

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
