"""`tictac cluster`: several nodes on this machine, as child processes."""

import asyncio
import contextlib
import os
import string
import sys
from typing import Annotated

import typer

from tictac.cli import banners
from tictac.cli.common import exit_on_stop_signal, listed, on_stop_signal, option, run
from tictac.config.address import LINK_PORTS, NodeAddress
from tictac.system.errors import OperatorError
from tictac.system.network import Network
from tictac.system.process import ChildProcess

PASS_THROUGH = {"allow_extra_args": True, "ignore_unknown_options": True}
START_TIME = 120.0
"""Seconds that a node may take to start."""
STOP_TIME = 20.0
"""Seconds that a node may take to stop before it is killed."""


def cluster(
    context: typer.Context,
    nodes: Annotated[int, option("nodes", "N", "How many nodes.", min=1, max=26)] = 3,
    port: Annotated[
        int | None,
        option("port", "N", "The first client port. By default 8000, or the next free.", min=1),
    ] = None,
    name: Annotated[
        str | None,
        option("name", "NAME@HOST[:PORT]", "Call the nodes NAME1, NAME2... and not a, b..."),
    ] = None,
    bind: Annotated[str | None, option("bind", "ADDRESS", "Listen here, not on HOST.")] = None,
    gateway: Annotated[
        list[str] | None, option("gateway", "GAME=PORT", "A gateway, on the first node.")
    ] = None,
    peers: Annotated[
        list[str] | None, option("peers", "NAME@HOST[:PORT]", "Members elsewhere, to join too.")
    ] = None,
    tls_cert: Annotated[
        str | None, option("tls-cert", "FILE", "A certificate; clients must then use TLS.")
    ] = None,
) -> None:
    """Run several nodes on this machine. Any other flag of `tictac node` goes to them all."""
    exit_on_stop_signal()
    base = NodeAddress.parse(name) if name else None
    host = base.host if base else "127.0.0.1"
    where = bind.strip("[]") if bind else host
    names = [f"{base.name}{n + 1}" if base else string.ascii_lowercase[n] for n in range(nodes)]
    with contextlib.ExitStack() as held:
        ports = [_reserve(held, where, _choices(port, n, 8000), "--port") for n in range(nodes)]
        first_link = base.port if base else None
        links = [
            _reserve(held, where, _choices(first_link, n, LINK_PORTS[0]), "--name NAME@HOST:PORT")
            for n in range(nodes)
        ]
    addresses = [NodeAddress(*node) for node in zip(names, [host] * nodes, links, strict=True)]
    members = ",".join([*map(str, addresses), *listed(peers)])
    flags = {"peers": members, "bind": bind, "tls-cert": tls_cert}
    shared = [*(f"--{flag}={value}" for flag, value in flags.items() if value), *context.args]
    commands = [
        ["--name", str(address), "--port", str(client_port), *shared]
        for address, client_port in zip(addresses, ports, strict=True)
    ]
    commands[0][4:4] = [f"--gateway={text}" for text in gateway or ()]
    run(_supervise(commands, banners.for_cluster(addresses, ports, where, bool(tls_cert))))


def _choices(asked: int | None, index: int, usual: int) -> range:
    if asked is not None and asked + index > 65535:
        raise OperatorError(f"There is no port {asked + index}; start from a lower one.")
    return range(usual, usual + 100) if asked is None else range(asked + index, asked + index + 1)


def _reserve(held: contextlib.ExitStack, host: str, ports: range, purpose: str) -> int:
    sockets = [held.enter_context(it) for it in Network().listen(host, ports, purpose)]
    return int(sockets[0].getsockname()[1])


async def _supervise(commands: list[list[str]], banner: str) -> None:
    stop = asyncio.Event()
    on_stop_signal(stop.set)
    stopped = asyncio.ensure_future(stop.wait())
    children: list[ChildProcess] = []
    try:
        # Nodes start one at a time, so a wrong flag is reported once, and each node finds
        # the earlier ones.
        for command in commands:
            children.append(await _start(command))
            starting = asyncio.ensure_future(_await_banner(children[-1]))
            await asyncio.wait([starting, stopped], return_when=asyncio.FIRST_COMPLETED)
            if stop.is_set():
                starting.cancel()
                return
            starting.result()
        print(banner, flush=True)
        watching = asyncio.gather(*map(_watch, children, commands))
        watching.add_done_callback(lambda _: stop.set())
        await stop.wait()
        if watching.done():
            raise OperatorError("Every node has stopped.")
        watching.cancel()
        await asyncio.gather(watching, return_exceptions=True)
    finally:
        await asyncio.gather(*(child.stop(grace=STOP_TIME) for child in children))


async def _start(command: list[str]) -> ChildProcess:
    # The pipe on its standard input ends if this process is killed, and the node then stops.
    arguments = ["-m", "tictac", "node", "--until-input-ends", *command]
    env = {key: value for key, value in os.environ.items() if key != "TICTAC_GATEWAY"}
    return await ChildProcess.start(*arguments, env=env, own_group=True)


async def _await_banner(child: ChildProcess) -> None:
    try:
        started = await asyncio.wait_for(child.stdout.readline(), START_TIME)
    except TimeoutError:
        raise OperatorError(f"A node did not start within {START_TIME:.0f} seconds.") from None
    if not started:
        raise typer.Exit(await child.wait() or 1)


async def _watch(child: ChildProcess, command: list[str]) -> None:
    while await child.stdout.read(4096):
        pass
    await child.wait()
    print(f"Node {command[1]} has stopped; the others play on.", file=sys.stderr, flush=True)
