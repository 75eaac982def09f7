"""`tictac dev`."""

import asyncio
import os
import sys
import threading
import webbrowser
from pathlib import Path
from typing import Annotated

import typer

from tictac.cli.common import exit_on_stop_signal, game_setting, on_stop_signal, run
from tictac.dev.messages import MAX_SEED, MatchOpening, WorkerSetup
from tictac.protocol.text import escape
from tictac.system.errors import OperatorError
from tictac.system.network import Network

PORTS = range(8100, 8200)


def dev(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The file that defines the game.")],
    port: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, max=65535, help="By default 8100, or the next free."),
    ] = None,
    seed: Annotated[
        int, typer.Option(metavar="N", min=0, max=MAX_SEED, help="The first match's seed.")
    ] = 0,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="GAME.KEY=VALUE", help="As for a node.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page, if this is a desktop.")] = True,
) -> None:
    """Try a game as you write it: every seat on one page, reloaded at each save."""
    exit_on_stop_signal()
    if not file.is_file():
        raise OperatorError(f"There is no file {file}.")
    given = [(*key, value) for key, value in map(game_setting, settings or ())]
    run(_serve(WorkerSetup(str(file.resolve()), given), MatchOpening(seed=seed), port, browser))


async def _serve(
    setup: WorkerSetup, opening: MatchOpening, port: int | None, browser: bool
) -> None:
    from tictac.dev.server import DevServer

    [listener] = Network().listen("127.0.0.1", PORTS if port is None else [port], "--port")
    url, stop = f"http://127.0.0.1:{listener.getsockname()[1]}/", asyncio.Event()
    on_stop_signal(stop.set)
    async with DevServer(setup, opening).serving(listener):
        print(f"{escape(Path(setup.file).name)} is at {url}")
        print(
            "The page follows each save. Only this machine can connect. Ctrl-C stops.", flush=True
        )
        if browser and _has_desktop():
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        await stop.wait()


def _has_desktop() -> bool:
    """Whether a person is at a screen. With none, a text browser would take over the terminal."""
    screen = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    return sys.stdout.isatty() and (sys.platform in ("win32", "darwin") or bool(screen))
