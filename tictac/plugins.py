"""Finding the games: those that are installed, and those given as files."""

import inspect
import logging
import re
import sys
import traceback
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable, Mapping
from hashlib import blake2b
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

import msgspec

from tictac.rules.added_names import has_unfit_roles, is_added_game, pictures_of
from tictac.rules.game import AnyGame, Game, Pacing
from tictac.rules.options import Option
from tictac.system.errors import OperatorError

log = logging.getLogger(__name__)

_is_game_name = re.compile(r"[a-z0-9][a-z0-9_.]{0,63}").fullmatch
_ATTRIBUTES: dict[str, Any] = {
    "title": str,
    "help": str,
    "version": int,
    "min_seats": int,
    "max_seats": int,
    "clock": float,
    "options": dict[str, str | Option],
    "join_options": dict[str, str],
}


def load_games(
    settings: Mapping[tuple[str, str], str], files: Iterable[Path] = ()
) -> dict[str, AnyGame]:
    """Load and configure every game.

    An installed package that is broken is skipped with a warning. A broken file is an error.
    A user's own chess or go takes the place of ours.
    """
    games: dict[str, AnyGame] = {}
    for entry in entry_points(group="tictac.games"):
        try:
            for game in _instances(entry.load()):
                if game.name not in games or not is_added_game(game):
                    games[game.name] = game
        except Exception as error:
            log.warning("The game %s could not be loaded: %s", entry.name, error)
    for file in files:
        for game in games_in(file):
            if game.name in games and not is_added_game(games[game.name]):
                raise OperatorError(f"{file}: there is a game called {game.name} already.")
            games[game.name] = game
    configure(games, settings)
    return games


def configure(games: Mapping[str, AnyGame], settings: Mapping[tuple[str, str], str]) -> None:
    """Give games the values of `--set`, by game and key."""
    try:
        for (name, key), value in settings.items():
            if name not in games:
                hint = install_hint(name)
                raise OperatorError(f"--set names the game {name}, which is not installed.{hint}")
            games[name].configure(key, value)
        for name in dict.fromkeys(name for name, _ in settings):
            games[name].check_settings()
    except ValueError as error:
        raise OperatorError(str(error)) from None


def install_hint(game: str) -> str:
    """A sentence on installing an extra, if that is why `game` is missing, or ""."""
    if game == "chess" and find_spec("chess") is None:
        return " Chess needs the extra: tictac-server[chess]."
    lacking = game.partition(".")[0] == "openspiel" and find_spec("pyspiel") is None
    return " OpenSpiel's games need the extra: tictac-server[openspiel]." if lacking else ""


def games_in(file: Path) -> list[AnyGame]:
    """The games that a file defines. A class with no `name` is taken for a base of the others."""
    module = import_file(file)
    found = filter(inspect.isclass, vars(module).values())
    classes = [cls for cls in found if issubclass(cls, Game) and cls.__module__ == module.__name__]
    if not classes:
        raise OperatorError(f"{file} defines no subclass of tictac.Game.")
    try:
        named = [cls for cls in classes if hasattr(cls, "name")] or classes
        return [game for cls in named for game in _instances(cls)]
    except Exception as error:
        raise OperatorError(_explain(file, error)) from None


def picture_folders(games: Iterable[AnyGame]) -> dict[str, Path]:
    """The folder of each game that has pictures. It lies beside the class that names it."""
    folders = {}
    for game in games:
        if pictures_of(game):
            naming = next(cls for cls in type(game).__mro__ if "pictures" in vars(cls))
            file = inspect.getfile(type(game) if naming is Game else naming)
            folder = folders[game.name] = Path(file).parent / game.pictures
            if not folder.is_dir():
                log.warning("%s has no pictures, as there is no folder %s.", game.name, folder)
    return folders


def import_file(file: Path) -> ModuleType:
    """Run a user's Python file as a module, which may import its neighbours."""
    if not file.is_file():
        raise OperatorError(f"There is no file {file}.")
    path = file.resolve()
    name = f"tictac_file_{blake2b(bytes(path), digest_size=6).hexdigest()}"
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    try:
        exec(compile(_source(path), path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise OperatorError(_explain(file, error)) from None
    return module


def _source(path: Path) -> str | bytes:
    """A file's source, for `compile`.

    Python handles a BOM and a coding line itself, but not the UTF-16 that PowerShell writes.
    """
    data = path.read_bytes()
    return data.decode("utf-16") if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) else data


def _explain(file: Path, error: BaseException) -> str:
    if isinstance(error, SyntaxError):
        where = f"{error.filename or file}, line {error.lineno or 1}"
        garbled = re.search("codec|encoding|utf-8|null bytes", error.msg, re.IGNORECASE)
        return f"{where}: {error.msg}.{' Save it as UTF-8.' if garbled else ''}"
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == str(file.resolve())]
    return f"{file}, line {lines[-1]}: {error!r}" if lines else f"{file}: {error}"


def _instances(source: Any) -> list[AnyGame]:
    """The games of an entry point, which names a Game class or a function that returns several."""
    if inspect.isabstract(source):
        missing = ", ".join(sorted(source.__abstractmethods__))
        raise ValueError(f"{source.__name__} needs {missing}.")
    made = source()
    games = [made] if isinstance(made, Game) else list(made)
    for game in games:
        _validate(game, type(game).__name__)
    return games


def _validate(game: AnyGame, called: str) -> None:
    """Raise ValueError unless the game's attributes are valid.

    The attributes are sent to other nodes, which would refuse the link if one had the wrong type.
    """
    name = getattr(game, "name", None)
    if not (isinstance(name, str) and _is_game_name(name)):
        raise ValueError(f'{called} needs a name of lower-case letters or digits: name = "mygame".')
    if not isinstance(game.pacing, Pacing):
        raise ValueError(f"{called}.pacing must be a Pacing, such as Pacing.TURNS.")
    for attribute, form in _ATTRIBUTES.items():
        try:
            msgspec.convert(msgspec.to_builtins(getattr(game, attribute), enc_hook=dict), form)
        except (msgspec.ValidationError, TypeError) as error:
            raise ValueError(f"{called}.{attribute}: {error}.") from None
    if not 1 <= game.min_seats <= game.max_seats:
        raise ValueError(f"{called} needs 1 <= min_seats <= max_seats.")
    if has_unfit_roles(game):
        needed = "a dict of names and numbers, with room for max_seats players"
        log.warning("%s.roles is not offered to players, as it is not %s.", called, needed)
    for key, option in game.options.items():
        if isinstance(option, Option) and option.read(str(option.default)) is None:
            raise ValueError(f"The default of {called}'s option {key} must be {option.allowed}.")
    inherits_both = type(game).evaluate is Game.evaluate and type(game).play is Game.play
    if inherits_both and game.pacing is not Pacing.ROUNDS:
        raise ValueError(f"{called} needs play or evaluate.")
