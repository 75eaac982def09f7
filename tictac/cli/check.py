"""`tictac check`."""

import contextlib
import difflib
import shutil
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Annotated

import typer

from tictac.cli.common import game_setting
from tictac.plugins import configure, games_in, install_hint, load_games
from tictac.protocol.text import escape
from tictac.rules.game import AnyGame
from tictac.system.errors import OperatorError

if TYPE_CHECKING:
    from tictac.testing.findings import CheckReport

REDRAW_SECONDS, LINE_SECONDS = 0.2, 5.0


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
    seconds: Annotated[
        float | None,
        typer.Option(min=0.1, help="Stop after this long. By default 60, without --matches."),
    ] = None,
) -> int:
    """Play random matches of a game, and report its faults with the moves that show them."""
    from tictac.testing.checking import examine
    from tictac.testing.findings import CheckOptions, CheckReport

    games = _games(target)
    configure(games, dict(map(game_setting, settings or ())))
    given = dict(map(_option, options or ()))
    asked, faults = CheckOptions(matches, seed, given, max_moves, slow, seconds), 0
    for game in games.values():
        report = CheckReport()
        try:
            with _progress(game.name, report):
                examine(game, asked, report)
        except ValueError as error:
            raise OperatorError(str(error)) from None
        for finding in report.findings:
            print(*map(escape, str(finding).splitlines()), "", sep="\n")
        print(f"{game.name}: {report.summary()} in all.")
        for warning in report.warnings.values():
            print(*map(escape, f"Warning: {warning}".splitlines()), sep="\n")
        faults += len(report.findings)
    return 1 if faults else 0


@contextlib.contextmanager
def _progress(name: str, report: "CheckReport") -> Iterator[None]:
    """Show how far the check is: in one line on a terminal, and otherwise in a line now and then.

    A thread does this, so that it goes on through a slow rule and the replays at the end.
    """
    done, began, is_terminal = threading.Event(), monotonic(), sys.stderr.isatty()

    def show() -> None:
        width = 0
        while not done.wait(REDRAW_SECONDS if is_terminal else LINE_SECONDS):
            line = f"Checking {name}, {monotonic() - began:.0f} s: {report.summary()}"
            if is_terminal:
                room = shutil.get_terminal_size().columns - 1
                line = line[:room].ljust(min(width, room))
                width = len(line)
            print(line, end="\r" if is_terminal else "\n", file=sys.stderr, flush=True)
        if width:
            print(" " * width, end="\r", file=sys.stderr, flush=True)

    thread = threading.Thread(target=show, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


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
