"""The supervisor of the background node, which is the node that `local.py` starts for a game.

The supervisor starts the node, stops it once no player is logged in, and clears its address from
the lock file. It prints one line, `up ADDRESS` or `failed REASON`. Its argument, if any, is a map
file.
"""

import asyncio
import contextlib
import os
import re
import secrets
import signal
import socket
import sys
from asyncio.subprocess import PIPE, STDOUT, Process

from goldchase import local
from tictac.client import Client, Disconnected, Refused

assert sys.platform != "win32"

POLL_INTERVAL = 0.25
"""Seconds between checks for whether any player is still logged in."""
GRACE = 5
"""Seconds for which a player's piece stays on the map after their process is killed."""
STOP_TIMEOUT = 10.0


async def supervise(map_file: str | None) -> None:
    node = await _launch(map_file)
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, _close_stdin, node)
    try:
        address = await _await_banner(node)
    except local.LocalError as error:
        _report(f"failed {error}")
        return await _stop(node)
    _report(f"up {address}")
    reading = asyncio.create_task(_discard_log(node))
    with contextlib.suppress(Disconnected, Refused):
        await _stop_when_empty(node, address)
    async with local.locked() as lock_file:
        await _shut_down(node, lock_file, address)
    return await reading


async def _stop_when_empty(node: Process, address: str) -> None:
    """Stop the node when the last player has gone.

    The check is repeated under the lock, because a new player may have logged in meanwhile.
    """
    name = f"keeper-{secrets.token_hex(3)}"
    async with await Client.connect(name, address, patience=0) as client:
        while True:
            await asyncio.sleep(POLL_INTERVAL)
            if await _is_alone(client):
                async with local.locked() as lock_file:
                    if await _is_alone(client):
                        return await _shut_down(node, lock_file, address)


async def _is_alone(client: Client) -> bool:
    """Whether the supervisor's own client is the only one logged in."""
    return (await client.players(limit=1)).total <= 1


async def _shut_down(node: Process, lock_file: int, address: str) -> None:
    """Stop the node, and empty the lock file unless it already names a newer node."""
    await _stop(node)
    if os.pread(lock_file, 100, 0) == address.encode():
        os.ftruncate(lock_file, 0)


async def _launch(map_file: str | None) -> Process:
    """Start a node that writes no file, uses free ports and joins no cluster.

    The node stops when its stdin closes, so it can't outlive the supervisor.
    """
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        name = f"goldchase@127.0.0.1:{probe.getsockname()[1]}"
    flags = ["--name", name, "--port", "0", "--store", "memory", "--grace", str(GRACE)]
    flags += ["--until-input-ends", *(["--set", f"goldchase.map={map_file}"] if map_file else [])]
    environment = {key: it for key, it in os.environ.items() if not key.startswith("TICTAC_")}
    environment["TICTAC_COOKIE"] = secrets.token_hex(16)
    command = [sys.executable, "-m", "tictac", "node", *flags]
    return await asyncio.create_subprocess_exec(
        *command, stdin=PIPE, stdout=PIPE, stderr=STDOUT, env=environment
    )


async def _await_banner(node: Process) -> str:
    """The client address in the node's start-up banner. A failure quotes its last line."""
    assert node.stdout is not None
    last = ""
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(local.START_TIMEOUT):
            async for line in node.stdout:
                last = line.decode(errors="replace").strip()
                if found := re.search(r"telnet (\S+) ([0-9]+)", last):
                    return f"{found[1]}:{found[2]}"
    raise local.LocalError(last)


async def _discard_log(node: Process) -> None:
    """Read and drop the node's output, so that a full pipe never blocks the node."""
    assert node.stdout is not None
    while await node.stdout.read(1 << 16):
        pass


def _report(line: str) -> None:
    with contextlib.suppress(BrokenPipeError):  # The player who started this process has gone.
        os.write(1, f"{line}\n".encode())


def _close_stdin(node: Process) -> None:
    assert node.stdin is not None
    node.stdin.close()


async def _stop(node: Process) -> None:
    _close_stdin(node)
    try:
        await asyncio.wait_for(node.wait(), STOP_TIMEOUT)
    except TimeoutError:
        node.kill()
        await node.wait()


if __name__ == "__main__":
    asyncio.run(supervise(sys.argv[1] if len(sys.argv) > 1 else None))
