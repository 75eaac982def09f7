"""compose.ha.yaml: the database outlives its primary."""

import asyncio
import time

import pytest

from tests.deploy.backups import check_backup_and_restore
from tests.deploy.load import DRAW, match_on, moves_in, playing
from tests.deploy.stack import NODES, until

pytestmark = pytest.mark.timeout(1200)

MEMBERS = {"db1", "db2", "db3"}


@pytest.fixture(scope="module")
def stack(start):
    return start("ha")


async def ask(stack, member, query):
    """The rows of a query, or none if that member can't answer."""
    try:
        return (await stack.execute(member, "psql", "-Atc", query)).split()
    except AssertionError:
        return []


async def primary_of(stack, members):
    """Wait until one of these members has all the others as synchronous standbys."""
    standbys = "SELECT application_name FROM pg_stat_replication WHERE sync_state = 'quorum'"

    async def replicating():
        for member in members:
            if set(await ask(stack, member, standbys)) == members - {member}:
                return member
        return None

    return await until(replicating, patience=180)


async def check_from_the_database(stack, load):
    """A node's memory could hide what the database has lost, so ask nodes that have none."""
    await stack.docker("kill", *NODES)
    await stack.docker("start", *NODES)
    await stack.expect_members(*NODES)
    await load.check()


async def test_patroni_4_keeps_synchronous_standbys(stack):
    primary = await primary_of(stack, MEMBERS)
    version = await stack.execute(primary, "patroni", "--version")
    assert int(version.split()[1].partition(".")[0]) >= 4
    assert (await ask(stack, primary, "SHOW synchronous_standby_names"))[:2] == ["ANY", "1"]
    assert (await stack.execute(primary, "patronictl", "list")).count("Quorum Standby") == 2


async def test_no_move_is_acknowledged_without_a_standby(stack):
    primary = await primary_of(stack, MEMBERS)
    alone = "SELECT count(*) FROM pg_stat_replication"

    async def knows_it_is_alone():
        names = "".join(await ask(stack, primary, "SHOW synchronous_standby_names"))
        return await ask(stack, primary, alone) == ["0"] and not ("db" in names and "," in names)

    async with await stack.connect() as x, await stack.connect() as o:
        match = await match_on("a", x, o)
        await stack.docker("kill", *MEMBERS - {primary})
        await until(knows_it_is_alone)
        move = asyncio.create_task(o.play(match, DRAW[1]))
        # Longer than Patroni's lock, after which it has had every chance to stop waiting.
        done, _ = await asyncio.wait([move], timeout=25)
        await stack.docker("start", *MEMBERS - {primary})
        assert not done
        await move
        assert await moves_in(x, match) == DRAW[:2]


async def test_killing_the_primary_under_load_loses_nothing(stack):
    old = await primary_of(stack, MEMBERS)
    async with playing(stack, tables=20, pause=0.02) as load:
        await load.progress()
        await stack.docker("kill", old)
        killed, before = time.monotonic(), load.moves
        await load.progress(tables=1)
        print(f"Killed after {before} moves; play went on {time.monotonic() - killed:.1f} s later.")
        new = await primary_of(stack, MEMBERS - {old})
    await check_from_the_database(stack, load)
    await stack.docker("start", old)
    assert await primary_of(stack, MEMBERS) == new


async def test_cutting_the_primary_off_under_load_loses_nothing(stack):
    old = await primary_of(stack, MEMBERS)
    async with playing(stack, tables=20, pause=0.02) as load:
        for network in ("cluster", "etcd"):
            await stack.cut_off(old, network)
        new = await primary_of(stack, MEMBERS - {old})
        await load.progress()
        for network in ("cluster", "etcd"):
            await stack.heal(old, network=network)
    assert await primary_of(stack, MEMBERS) == new
    await check_from_the_database(stack, load)


async def test_a_planned_switchover_loses_nothing(stack):
    old = await primary_of(stack, MEMBERS)
    new = min(MEMBERS - {old})
    async with playing(stack):
        await stack.execute(old, "patronictl", "switchover", "--candidate", new, "--force")
    assert await primary_of(stack, MEMBERS) == new


async def test_a_backup_is_restored_on_whichever_member_is_the_primary(stack, tmp_path):
    if await primary_of(stack, MEMBERS) == "db1":
        await stack.execute("db1", "patronictl", "switchover", "--candidate", "db2", "--force")
    assert await primary_of(stack, MEMBERS) != "db1"
    await check_backup_and_restore(stack, tmp_path, ["tictac.dump"])
