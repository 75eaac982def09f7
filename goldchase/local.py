"""The local game: found, or started, by one player at a time.

A file is both the lock and the note of the background node's address. A player holds the lock
until seated, and the keeper holds it while stopping, so nobody joins a node that is on its way out.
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
from goldchase.joining import Wish
from tictac.client import Client, Disconnected, Refused, State

START = 60.0
"""Seconds that a node may take to start."""
PATIENCE = 3.0
"""The background node keeps matches in memory, so if it dies there is nothing to wait for."""


class LocalError(Exception):
    """The game can't be played here. The message says why."""


async def join(wish: Wish) -> tuple[Client, State]:
    """Take a seat on the background node, or else on this machine's own, or else on a new one."""
    async with locked() as note:
        if noted := os.pread(note, 100, 0).decode(errors="replace"):
            with contextlib.suppress(Disconnected, ValueError):
                return await joining.join(noted, wish, PATIENCE)
            os.ftruncate(note, 0)
        try:
            return await joining.join(f"127.0.0.1:{os.environ.get('TICTAC_PORT') or 8000}", wish)
        except Refused as refusal:
            if refusal.code != "no_such_game":
                raise
        except (Disconnected, ValueError):
            pass
        address = await _start_keeper(wish.file)
        os.pwrite(note, address.encode(), 0)
        return await joining.join(address, wish, PATIENCE)


@contextlib.asynccontextmanager
async def locked() -> AsyncIterator[int]:
    """Hold the note's lock, and give its descriptor. A note that is left empty is removed."""
    if sys.platform == "win32":
        raise LocalError("On Windows, run tictac node, and then goldchase localhost.")
    folder = os.environ.get("XDG_RUNTIME_DIR", "")
    path = Path(folder if os.path.isdir(folder) else tempfile.gettempdir())
    path /= f"goldchase-{os.getuid()}"
    try:
        async with asyncio.timeout(2 * START):
            while (note := _try_lock(path)) is None:
                await asyncio.sleep(0.05)
    except TimeoutError:
        raise LocalError(f"Another goldchase holds {path} and does not let go.") from None
    except OSError as error:
        raise LocalError(f"Can't use {path}: {error.strerror}.") from None
    try:
        yield note
    finally:
        if not os.fstat(note).st_size:
            path.unlink(missing_ok=True)
        os.close(note)


def _try_lock(path: Path) -> int | None:
    import fcntl

    note = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)
    if os.fstat(note).st_uid != os.getuid():
        os.close(note)
        raise LocalError(f"{path} belongs to another user.")
    with contextlib.suppress(BlockingIOError, FileNotFoundError):
        fcntl.flock(note, fcntl.LOCK_EX | fcntl.LOCK_NB)
        if os.path.samestat(os.fstat(note), path.stat()):  # Its last holder may have removed it.
            return note
    os.close(note)
    return None


async def _start_keeper(map_file: Path | None) -> str:
    """The address of a new background node."""
    command = [sys.executable, "-m", "goldchase.keeper", *([str(map_file)] if map_file else [])]
    # Not asyncio's subprocess, which would be killed when this player's loop closes.
    keeper = subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        cwd="/",
        start_new_session=True,
        text=True,
    )
    assert keeper.stdout is not None
    with keeper.stdout:
        verdict, _, rest = (await asyncio.to_thread(keeper.stdout.readline)).strip().partition(" ")
    if verdict != "up":
        raise LocalError(f"The background node did not start. {rest}")
    return rest
