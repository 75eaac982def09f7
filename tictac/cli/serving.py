"""A node as a process: its limits, its banner and its signals."""

import asyncio
import contextlib
import gc
import logging
import os
import threading
from collections.abc import Callable

from tictac import logs
from tictac.cli import banners
from tictac.cli.common import on_stop_signal
from tictac.errors import OperatorError
from tictac.listening import raise_file_limit
from tictac.node import Node
from tictac.plugins import load_games
from tictac.settings import Settings
from tictac.store.base import StoreError
from tictac.store.choose import make_store

log = logging.getLogger(__name__)


async def serve(settings: Settings, log_banner: bool, until_input_ends: bool) -> None:
    """Run a node until it is told to stop, or until the parent that holds its input has gone."""
    name = settings.address.name
    games = load_games(settings.game_settings, settings.game_files)
    try:
        store = make_store(
            settings.store, node=name, data=settings.data, keep=settings.keep_finished
        )
    except StoreError as error:
        raise OperatorError(str(error)) from None
    _tune_process()
    node = Node(settings, games, store)
    on_stop_signal(node.stopping.set)
    if until_input_ends:
        _on_end_of_input(node.stopping.set)
    async with node, _discovery(node):
        for warning in await asyncio.to_thread(banners.warnings, settings):
            log.warning("%s", warning)
        text = await asyncio.to_thread(
            banners.for_node, settings, node.address, node.port, str(store)
        )
        print(logs.json_line(name, text) if log_banner else text, flush=True)
        await node.stopping.wait()
    if node.failure:
        raise OperatorError(node.failure)


def _discovery(node: Node) -> contextlib.AbstractAsyncContextManager[None]:
    if not node.settings.discover:
        return contextlib.nullcontext()
    from tictac.cluster.discovery import discovering

    return discovering(node.services.mesh, node.address, node.host)


def _on_end_of_input(stop: Callable[[], None]) -> None:
    loop = asyncio.get_running_loop()

    def wait() -> None:
        while os.read(0, 4096):
            pass
        with contextlib.suppress(RuntimeError):  # The loop has closed already.
            loop.call_soon_threadsafe(stop)

    threading.Thread(target=wait, daemon=True).start()


def _tune_process() -> None:
    raise_file_limit()
    # Serving makes almost no reference cycles, so the collector need seldom run.
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)
