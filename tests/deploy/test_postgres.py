"""compose.postgres.yaml: matches outlive their node."""

import asyncio
import re
import time

import pytest

from tests.deploy.backups import check_backup_and_restore
from tests.deploy.load import DRAW, match_on, moves_in, others, playing
from tests.deploy.stack import NODES

pytestmark = pytest.mark.timeout(900)


@pytest.fixture(scope="module")
def stack(start):
    return start("postgres")


async def test_nodes_have_no_more_rights_than_they_need(stack):
    assert await stack.execute("db1", "id", "-u") != "0"
    assert await stack.docker("port", "db1") == ""
    users = "SELECT DISTINCT usename, usesuper FROM pg_stat_activity JOIN pg_user USING (usename)"
    assert (
        await stack.execute("db1", "psql", "-Atc", users + " WHERE client_port > 0") == "tictac|f"
    )
    assert await stack.execute("a", "ls", "/secrets/database") == ""
    public = stack.compose("logs") + await stack.docker("inspect", "db1", *NODES)
    passwords = (await stack.execute("db1", "sh", "-c", "cat /secrets/database/*")).split()
    assert len(set(passwords)) == 4
    assert not any(password in public for password in passwords)


async def test_survivors_take_over_the_matches_of_a_killed_node(stack):
    async with playing(stack) as load, await stack.connect("b") as x, await stack.connect("a") as o:
        match = await match_on("b", x, o)
        await stack.docker("kill", "b")
        killed = time.monotonic()
        assert (await o.play(match, DRAW[1])).node in others("b")
        print(f"Taken over after {time.monotonic() - killed:.1f} s.")
        await x.play(match, DRAW[2])
        await load.progress()
        await stack.docker("start", "b")
        await stack.expect_members(*NODES)
        assert await moves_in(x, match) == DRAW[:3]


async def test_a_node_that_was_cut_off_does_not_keep_its_matches(stack):
    async with playing(stack) as load, await stack.connect("c") as x, await stack.connect("a") as o:
        match = await match_on("c", x, o)
        await stack.cut_off("c")
        assert (await o.play(match, DRAW[1])).node in others("c")
        await load.progress()
        await stack.heal("c", f"{stack.subnet}.200")
        await stack.expect_members(*NODES)
        await x.play(match, DRAW[2])
        async with await stack.connect("c") as watcher:
            assert (await watcher.observe(match)).seq == x.states[match].seq
            assert await moves_in(watcher, match) == DRAW[:3]


async def test_a_crash_of_the_database_loses_nothing(stack):
    async with playing(stack):
        await stack.docker("kill", "db1")
        await stack.docker("start", "db1")


async def test_a_rolling_upgrade_loses_nothing(stack):
    async with playing(stack):
        for node in NODES:
            await asyncio.to_thread(stack.up, "--no-deps", "--force-recreate", node)
    await stack.expect_members(*NODES)


async def test_a_backup_is_private_and_restores_the_matches(stack, tmp_path):
    await check_backup_and_restore(stack, tmp_path, ["tictac.dump"])


async def test_nodes_can_be_pointed_at_the_database_from_before_a_restore(stack, tmp_path):
    backup = await asyncio.to_thread(stack.script, "backup", tmp_path)
    async with await stack.connect() as x, await stack.connect() as o:
        later = await match_on("a", x, o)
    said = await asyncio.to_thread(stack.script, "restore", backup)
    kept = re.search(r"kept as (\w+)", said)[1]
    stack.set(TICTAC_STORE=f"postgresql://tictac@db1/{kept}")
    try:
        await asyncio.to_thread(stack.up)
        async with await stack.connect() as reader:
            assert await moves_in(reader, later) == DRAW[:1]
    finally:
        stack.set(TICTAC_STORE="")
        await asyncio.to_thread(stack.up)


async def test_matches_survive_the_step_up_to_high_availability(stack):
    async with await stack.connect() as x, await stack.connect() as o:
        match = await match_on("a", x, o)
        await asyncio.to_thread(stack.start, "ha")
        await o.play(match, DRAW[1])
        assert await moves_in(o, match) == DRAW[:2]
    standbys = "SELECT string_agg(sync_state, ',') FROM pg_stat_replication"
    assert "quorum" in await stack.execute("db1", "psql", "-Atc", standbys)
