"""Finding the installed games."""

import logging
import re
from collections.abc import Mapping
from importlib.metadata import entry_points
from typing import Any

from tictac.errors import OperatorError
from tictac.rules.game import AnyGame, Game

log = logging.getLogger(__name__)

_is_game_name = re.compile(r"[a-z0-9][a-z0-9_.]{0,63}").fullmatch


def load_games(settings: Mapping[tuple[str, str], str]) -> dict[str, AnyGame]:
    """Every game under the entry point `tictac.games`, configured. A broken one costs a warning."""
    games: dict[str, AnyGame] = {}
    for entry in entry_points(group="tictac.games"):
        try:
            games.update((game.name, game) for game in _instances(entry.load()))
        except Exception as error:
            log.warning("The game %s could not be loaded: %s", entry.name, error)
    for (name, key), value in settings.items():
        if name not in games:
            raise OperatorError(f"--set names the game {name}, which is not installed.")
        try:
            games[name].configure(key, value)
        except ValueError as error:
            raise OperatorError(str(error)) from None
    return games


def _instances(source: Any) -> list[AnyGame]:
    """An entry point names a Game class, or a function that returns several games."""
    made = source()
    games = [made] if isinstance(made, Game) else list(made)
    for game in games:
        if not _is_game_name(getattr(game, "name", "")):
            raise ValueError(
                f"{type(game).__name__} needs a name, of lower-case letters or digits."
            )
        if not 1 <= game.min_seats <= game.max_seats:
            raise ValueError(f"{game.name} needs 1 <= min_seats <= max_seats.")
    return games
