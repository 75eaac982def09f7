"""Chess and go programs as bots, for `--engine`. They speak UCI or GTP.

An engine is a bot that looks ahead, as the game's own state has the moves so far. It is started in
a bot's worker process, so it ends with that process's group, and its standard error is the bot's.
"""

from tictac.engines.command import engine_name
from tictac.engines.starting import GAMES, start_engine

__all__ = ["GAMES", "engine_name", "start_engine"]
