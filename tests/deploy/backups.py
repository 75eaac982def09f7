"""The recipe for backups in docs/deploy.md, which is the same for every stack."""

import asyncio
import shutil
import stat
from contextlib import closing
from pathlib import Path

import pytest

from tests.deploy.load import DRAW, match_on, moves_in
from tests.deploy.stack import NODES
from tests.support.club import PASSWORD
from tests.support.players import Player


async def check_backup_and_restore(stack, folder, files):
    async with await stack.connect() as x, await stack.connect() as o:
        match = await match_on("a", x, o)
        await asyncio.to_thread(register, stack, "early")
        backup = Path(await asyncio.to_thread(stack.script, "backup", folder / "backups"))
        modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in backup.iterdir()}
        assert modes == dict.fromkeys(files, 0o600)
        await o.play(match, DRAW[1])
        await asyncio.to_thread(register, stack, "late")

        damaged = shutil.copytree(backup, folder / "damaged") / files[-1]
        damaged.write_bytes(damaged.read_bytes()[:-1000][:10_000])
        with pytest.raises(AssertionError, match="can't be restored"):
            await asyncio.to_thread(stack.script, "restore", damaged.parent)
        assert await moves_in(x, match) == DRAW[:2]

        await asyncio.to_thread(stack.script, "restore", backup)
        await stack.expect_members(*NODES)
        assert await moves_in(x, match) == DRAW[:1]
        await o.play(match, DRAW[2])
        assert await moves_in(x, match) == [DRAW[0], DRAW[2]]
        assert await asyncio.to_thread(log_in, stack, "early") == "OK"
        assert await asyncio.to_thread(log_in, stack, "late") == "bad_login"


def register(stack, name):
    with closing(Player(stack.port)) as player:
        player.log_in(name).ok("REG", f"password={PASSWORD}")


def log_in(stack, name):
    with closing(Player(stack.port)) as player:
        return player.ask("CON", name, f"password={PASSWORD}").code
