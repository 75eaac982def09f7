"""A node as a process: its limits, its banner and its signals."""

import asyncio
import contextlib
import gc
import logging
import os
import sys
import threading
from collections.abc import Callable

from tictac.cli import banners
from tictac.cli.common import on_stop_signal
from tictac.config.settings import Settings
from tictac.node.node import Node
from tictac.plugins import load_games
from tictac.store.factory import make_records, make_store
from tictac.system import logs
from tictac.system.errors import OperatorError
from tictac.system.network import raise_file_limit
from tictac.system.process import take_input
from tictac.watchdog.launch import monitored

log = logging.getLogger(__name__)


async def serve(settings: Settings, log_format: str, until_input_ends: bool) -> None:
    """Run a node until it is told to stop or, with `until_input_ends`, its standard input ends."""
    name = settings.address.name
    games = load_games(settings.game_settings, settings.game_files)
    store = make_store(settings.store, name, settings.data, settings.keep_finished, settings.timing)
    records = make_records(settings.store, name, settings.data, settings.timing)
    _tune_process()
    node = Node(settings, games, store, records=records)
    on_stop_signal(node.stopping.set)
    if until_input_ends:
        _on_end_of_input(node.stopping.set)
    async with monitored(settings, log_format) as node.watchdog, node:
        for warning in await asyncio.to_thread(banners.warnings, settings):
            log.warning("%s", warning)
        text = await asyncio.to_thread(banners.for_node, settings, node.address, node.port, store)
        print(logs.json_line(name, text) if log_format == "json" else text, flush=True)
        await node.stopping.wait()
    if node.failure:
        raise OperatorError(node.failure)


def _on_end_of_input(stop: Callable[[], None]) -> None:
    loop, pipe = asyncio.get_running_loop(), take_input()

    def wait() -> None:
        while os.read(pipe.fileno(), 4096):
            pass
        with contextlib.suppress(RuntimeError):  # The loop has closed already.
            loop.call_soon_threadsafe(stop)

    threading.Thread(target=wait, daemon=True).start()


def _tune_process() -> None:
    raise_file_limit()
    # SQLite's thread needs the interpreter back after each statement, and commits wait for that.
    sys.setswitchinterval(0.0005)
    # Serving makes almost no reference cycles, so the collector need seldom run.
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)
