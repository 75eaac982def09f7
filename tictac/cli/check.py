"""`tictac check`."""

import difflib
import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from tictac.errors import OperatorError
from tictac.openspiel import install_hint
from tictac.plugins import configure, games_in, load_games
from tictac.protocol.text import escape
from tictac.rules.game import AnyGame


def check(
    target: Annotated[
        str, typer.Argument(metavar="FILE|GAME", help="A game's file, or an installed game's name.")
    ],
    options: Annotated[
        list[str] | None, typer.Argument(metavar="[OPTION=VALUE]...", help="As for NEW.")
    ] = None,
    matches: Annotated[
        int | None, typer.Option(min=1, help="How many to play. By default, up to 100.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="The first match's seed.")] = 0,
    max_moves: Annotated[int, typer.Option(min=1, help="A longer match never ends.")] = 10_000,
    slow: Annotated[float, typer.Option(min=0, help="The seconds that a rule may take.")] = 0.05,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="GAME.KEY=VALUE", help="As for a node.")
    ] = None,
) -> int:
    """Play random matches of a game, and report its faults with the moves that show them."""
    from tictac.testing.checking import Trial, examine

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    games = _games(target)
    configure(games, dict(map(_setting, settings or ())))
    trial = Trial(matches, seed, dict(map(_option, options or ())), max_moves, slow)
    faults = 0
    for game in games.values():
        try:
            report = examine(game, trial)
        except ValueError as error:
            raise OperatorError(str(error)) from None
        for finding in report.findings:
            print(*map(escape, str(finding).splitlines()), "", sep="\n")
        found = len(report.findings)
        verdict = f"{found or 'no'} fault{'s' * (found != 1)}"
        played = f"{report.matches} match{'es' * (report.matches != 1)}"
        print(f"{game.name}: {verdict} in {played}, {report.moves:,} moves in all.")
        faults += found
    return 1 if faults else 0


def _games(target: str) -> dict[str, AnyGame]:
    file = Path(target)
    if file.is_file() or file.suffix == ".py" or file.name != target:
        return {game.name: game for game in games_in(file)}
    installed = load_games({})
    if target not in installed:
        near = difflib.get_close_matches(target, [*installed, *map(str, Path().glob("*.py"))], 1)
        hint = f" Did you mean {near[0]}?" if near else install_hint(target)
        raise OperatorError(f"There is no file and no installed game called {target}.{hint}")
    return {target: installed[target]}


def _option(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise OperatorError(
            f"Check one file or game at a time. An option is KEY=VALUE, not {text}."
        )
    return key, value


def _setting(text: str) -> tuple[tuple[str, str], str]:
    name, equals, value = text.partition("=")
    game, _, key = name.rpartition(".")
    if not (game and equals):
        raise OperatorError(f"--set takes GAME.KEY=VALUE, not {text!r}.")
    return (game, key), value
