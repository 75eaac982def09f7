"""Finds a node on this machine to play on, or starts one in the background.

A lock file lets one player at a time do so, and it holds the background node's address. A player
holds the lock until seated. The node's supervisor (`background_node.py`) holds the lock while it
stops the node, so nobody joins a node that is stopping.
"""

import asyncio
import contextlib
import os
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path

from goldchase import joining
from goldchase.joining import JoinOptions
from tictac.client import Client, Disconnected, Refused, State

START_TIMEOUT = 60.0
"""Seconds that a node may take to start."""
PATIENCE = 3.0
"""Seconds for which a client tries to reconnect to the background node.

The time is short because that node keeps its matches in memory, and loses them if it dies.
"""
WINDOWS_ADVICE = "On Windows, run tictac node in another window, and then goldchase again."


class LocalError(Exception):
    """The game can't be played here. The message says why."""


async def join(options: JoinOptions) -> tuple[Client, State]:
    """Take a seat on the first of these nodes that can be used.

    They are the background node in the lock file, a node on this machine's usual port, and a new
    background node. Windows has no background nodes.
    """
    if sys.platform == "win32":
        if seated := await _join_usual_port(options):
            return seated
        raise LocalError(WINDOWS_ADVICE)
    async with locked() as lock_file:
        if saved := os.pread(lock_file, 100, 0).decode(errors="replace"):
            with contextlib.suppress(Disconnected, ValueError):
                return await joining.join(saved, options, PATIENCE)
            os.ftruncate(lock_file, 0)
        if seated := await _join_usual_port(options):
            return seated
        address = await _start_background_node(options.file)
        os.pwrite(lock_file, address.encode(), 0)
        return await joining.join(address, options, PATIENCE)


async def _join_usual_port(options: JoinOptions) -> tuple[Client, State] | None:
    """Take a seat on this machine's usual port; None if no node with the game is there."""
    try:
        return await joining.join(f"127.0.0.1:{os.environ.get('TICTAC_PORT') or 8000}", options)
    except Refused as refusal:
        if refusal.code != "no_such_game":
            raise
    except (Disconnected, ValueError):
        pass
    return None


@contextlib.asynccontextmanager
async def locked() -> AsyncIterator[int]:
    """Lock the lock file, and yield its descriptor. Remove the file afterwards if it is empty."""
    if sys.platform == "win32":
        raise NotImplementedError
    folder = os.environ.get("XDG_RUNTIME_DIR", "")
    path = Path(folder if os.path.isdir(folder) else tempfile.gettempdir())
    path /= f"goldchase-{os.getuid()}"
    try:
        async with asyncio.timeout(2 * START_TIMEOUT):
            while (lock_file := _try_lock(path)) is None:
                await asyncio.sleep(0.05)
    except TimeoutError:
        raise LocalError(f"Another goldchase holds {path} and does not let go.") from None
    except OSError as error:
        raise LocalError(f"Can't use {path}: {error.strerror}.") from None
    try:
        yield lock_file
    finally:
        if not os.fstat(lock_file).st_size:
            path.unlink(missing_ok=True)
        os.close(lock_file)


def _try_lock(path: Path) -> int | None:
    """The descriptor of the file, locked; None if the caller must try again."""
    if sys.platform == "win32":
        raise NotImplementedError
    import fcntl

    lock_file = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)
    if os.fstat(lock_file).st_uid != os.getuid():
        os.close(lock_file)
        raise LocalError(f"{path} belongs to another user.")
    with contextlib.suppress(BlockingIOError, FileNotFoundError):
        fcntl.flock(lock_file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        # The lock's last holder may have removed the file.
        if os.path.samestat(os.fstat(lock_file), path.stat()):
            return lock_file
    os.close(lock_file)
    return None


async def _start_background_node(map_file: Path | None) -> str:
    """Start a background node under its supervisor, and return the node's address."""
    arguments = [str(map_file)] if map_file else []
    # The supervisor must outlive this player. asyncio would kill its subprocess as the loop closes.
    supervisor = subprocess.Popen(
        [sys.executable, "-m", "goldchase.background_node", *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        cwd="/",
        start_new_session=True,
        text=True,
    )
    assert supervisor.stdout is not None
    with supervisor.stdout:
        status, _, rest = (
            (await asyncio.to_thread(supervisor.stdout.readline)).strip().partition(" ")
        )
    if status != "up":
        raise LocalError(f"The background node did not start. {rest}")
    return rest
