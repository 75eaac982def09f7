"""Runs the background node for as long as anybody is logged in there, and then tidies up.

Its one line of output is `up ADDRESS` or `failed REASON`. Its argument, if any, is a map file.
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

LOOK_EVERY = 0.25
GRACE = 5
"""Seconds for which a killed player's piece stays on the map."""
STOP = 10.0


async def keep(map_file: str | None) -> None:
    node = await _launch(map_file)
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, _hang_up, node)
    try:
        address = await _await_banner(node)
    except local.LocalError as error:
        _report(f"failed {error}")
        return await _stop(node)
    _report(f"up {address}")
    reading = asyncio.create_task(_discard_log(node))
    with contextlib.suppress(Disconnected, Refused):
        await _watch(node, address)
    async with local.locked() as note:
        await _close_down(node, note, address)
    return await reading


async def _watch(node: Process, address: str) -> None:
    async with await Client.connect(
        f"keeper-{secrets.token_hex(3)}", address, patience=0
    ) as client:
        while True:
            await asyncio.sleep(LOOK_EVERY)
            if await _is_alone(client):
                async with local.locked() as note:
                    if await _is_alone(client):
                        return await _close_down(node, note, address)


async def _is_alone(client: Client) -> bool:
    return (await client.players(limit=1)).total <= 1


async def _close_down(node: Process, note: int, address: str) -> None:
    await _stop(node)
    if os.pread(note, 100, 0) == address.encode():
        os.ftruncate(note, 0)


async def _launch(map_file: str | None) -> Process:
    """A node that writes no file, takes no usual port, joins no cluster, and dies if we do."""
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
    assert node.stdout is not None
    last = ""
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(local.START):
            async for line in node.stdout:
                last = line.decode(errors="replace").strip()
                if found := re.search(r"telnet (\S+) ([0-9]+)", last):
                    return f"{found[1]}:{found[2]}"
    raise local.LocalError(last)


async def _discard_log(node: Process) -> None:
    assert node.stdout is not None
    while await node.stdout.read(1 << 16):
        pass


def _report(line: str) -> None:
    with contextlib.suppress(BrokenPipeError):  # The player who started us has gone.
        os.write(1, f"{line}\n".encode())


def _hang_up(node: Process) -> None:
    assert node.stdin is not None
    node.stdin.close()


async def _stop(node: Process) -> None:
    _hang_up(node)
    try:
        await asyncio.wait_for(node.wait(), STOP)
    except TimeoutError:
        node.kill()
        await node.wait()


if __name__ == "__main__":
    asyncio.run(keep(sys.argv[1] if len(sys.argv) > 1 else None))
