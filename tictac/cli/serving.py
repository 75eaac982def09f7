"""A node as a process: its limits, its banner and its signals."""

import asyncio
import contextlib
import gc
import json
import logging
import os
import threading
from collections.abc import Callable

from tictac.cli.common import on_stop_signal
from tictac.cluster.address import LINK_PORTS, host_and_port
from tictac.errors import OperatorError
from tictac.listening import is_loopback, raise_file_limit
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
    async with node:
        text = await asyncio.to_thread(banner, node, str(store))
        print(json.dumps({"node": name, "message": text}) if log_banner else text, flush=True)
        if warning := await asyncio.to_thread(loopback_warning, settings):
            log.warning("%s", warning)
        await node.stopping.wait()
    if node.failure:
        raise OperatorError(node.failure)


def banner(node: Node, store: str) -> str:
    """Where to connect, whether other machines can, and what to type."""
    asked, address = node.settings, node.address
    lines = [f"Node {address} is up. Store: {store}."]
    if asked.port is None and node.port != 8000:
        lines.append(f"Port 8000 is taken, so this node uses {node.port}.")
    place, secure = host_and_port(address.host, node.port), asked.client_tls is not None
    terminal = (
        f"openssl s_client -connect {place}" if secure else f"telnet {address.host} {node.port}"
    )
    lines.append(f"Play:  {terminal}   then type CON yourname, and HLP.")
    lines.append(
        f"Or open {asked.public_url or ('https://' if secure else 'http://') + place} in a browser."
    )
    lines += [f"The {game} gateway is on port {port}." for game, port in asked.gateways]
    if is_loopback(node.host):
        lines.append("Only this machine can connect. To let others in, add --bind 0.0.0.0.")
    else:
        lines.append(f"Other machines can connect, to {node.host}.")
    if not asked.peers and not asked.discover:
        peer = f"{address.name}@{address.host}" if address.port == LINK_PORTS[0] else address
        lines.append(f"Add a node with: tictac node --name OTHER@HOST --peers {peer}")
    return "\n".join(lines)


def loopback_warning(settings: Settings) -> str:
    """Debian's /etc/hosts gives a machine's own name the address 127.0.1.1."""
    host = settings.address.host
    if settings.bind or not is_loopback(host):
        return ""
    for peer in settings.peers:
        if is_loopback(peer.host) is False:
            return (
                f"{host} resolves to loopback here, but {peer.host} does not, so {peer.name} can't"
                " reach this node. Use this machine's network address in --name, or add --bind."
            )
    return ""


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
