"""Finding the games: those that are installed, and those given as files."""

import importlib.util
import inspect
import logging
import re
import sys
import traceback
from collections.abc import Iterable, Mapping
from hashlib import blake2b
from importlib.machinery import SourceFileLoader
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

from tictac.errors import OperatorError
from tictac.rules.game import AnyGame, Game, Pacing

log = logging.getLogger(__name__)

_is_game_name = re.compile(r"[a-z0-9][a-z0-9_.]{0,63}").fullmatch


def load_games(
    settings: Mapping[tuple[str, str], str], files: Iterable[Path] = ()
) -> dict[str, AnyGame]:
    """Every game, configured. A broken package costs a warning; a broken file is an error."""
    games: dict[str, AnyGame] = {}
    for entry in entry_points(group="tictac.games"):
        try:
            games.update((game.name, game) for game in _instances(entry.load()))
        except Exception as error:
            log.warning("The game %s could not be loaded: %s", entry.name, error)
    for file in files:
        for game in games_in(file):
            if games.setdefault(game.name, game) is not game:
                raise OperatorError(f"{file}: there is a game called {game.name} already.")
    configure(games, settings)
    return games


def configure(games: Mapping[str, AnyGame], settings: Mapping[tuple[str, str], str]) -> None:
    """Give games the values of `--set`, by game and key."""
    try:
        for (name, key), value in settings.items():
            if name not in games:
                raise OperatorError(f"--set names the game {name}, which is not installed.")
            games[name].configure(key, value)
        for name in dict.fromkeys(name for name, _ in settings):
            games[name].check_settings()
    except ValueError as error:
        raise OperatorError(str(error)) from None


def games_in(file: Path) -> list[AnyGame]:
    """The games that a file defines. A class with no `name` is taken for a base of the others."""
    module = import_file(file)
    classes = [
        value
        for value in vars(module).values()
        if inspect.isclass(value)
        and issubclass(value, Game)
        and value.__module__ == module.__name__
    ]
    if not classes:
        raise OperatorError(f"{file} defines no subclass of tictac.Game.")
    try:
        named = [cls for cls in classes if hasattr(cls, "name")] or classes
        return [game for cls in named for game in _instances(cls)]
    except Exception as error:
        raise OperatorError(_explain(file, error)) from None


def import_file(file: Path) -> ModuleType:
    """Run a user's Python file as a module, which may import its neighbours."""
    if not file.is_file():
        raise OperatorError(f"There is no file {file}.")
    path = file.resolve()
    name = f"tictac_file_{blake2b(bytes(path), digest_size=6).hexdigest()}"
    loader = SourceFileLoader(name, str(path))
    spec = importlib.util.spec_from_file_location(name, path, loader=loader)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    try:
        loader.exec_module(module)
    except (Exception, SystemExit) as error:
        raise OperatorError(_explain(file, error)) from None
    return module


def _explain(file: Path, error: BaseException) -> str:
    if isinstance(error, SyntaxError):
        where = f"{error.filename or file}, line {error.lineno or 1}"
        return f"{where}: {error.msg}. Is it Python, saved as UTF-8?"
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == str(file.resolve())]
    return f"{file}, line {lines[-1]}: {error!r}" if lines else f"{file}: {error}"


def _instances(source: Any) -> list[AnyGame]:
    """An entry point names a Game class, or a function that returns several games."""
    if inspect.isabstract(source):
        raise ValueError(
            f"{source.__name__} needs {', '.join(sorted(source.__abstractmethods__))}."
        )
    made = source()
    games = [made] if isinstance(made, Game) else list(made)
    for game in games:
        sealed = game.pacing is Pacing.ROUNDS
        if not _is_game_name(getattr(game, "name", "")):
            raise ValueError(
                f"{type(game).__name__} needs a name, of lower-case letters or digits."
            )
        if type(game).evaluate is Game.evaluate and type(game).play is Game.play and not sealed:
            raise ValueError(f"{type(game).__name__} needs play or evaluate.")
        if not 1 <= game.min_seats <= game.max_seats:
            raise ValueError(f"{game.name} needs 1 <= min_seats <= max_seats.")
    return games
