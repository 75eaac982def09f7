"""A short round on each store, and the proof that a run fails when a promise is broken."""

import pytest

from chaos.cluster import ChaosCluster
from chaos.plan import PlannedFault
from chaos.players import GAMES
from chaos.run import run
from tests.support.patches import patched
from tests.support.postgres import require_postgres

SHORT_ROUNDS = {
    "sqlite": [
        (
            PlannedFault("kill", "a", 0.2),
            PlannedFault("pause", "b", 1),
            PlannedFault("partition", "c", 1),
        )
    ],
    "postgresql": [
        (
            PlannedFault("kill", "a", 0.2),
            PlannedFault("database restart", "a", 0.5, "crash", delay=0.3),
        ),
        (PlannedFault("pause", "b", 6), PlannedFault("partition", "c", 1, "reset")),
    ],
}

WRITE_BEHIND = """
import asyncio
from tictac.store.sqlite.store import SqliteStore

commit, in_order, pending = SqliteStore.commit, asyncio.Lock(), []

async def write_later(store, batch):
    await asyncio.sleep(2)
    async with in_order:
        await commit(store, batch)

async def acknowledge_first(store, batch):
    pending.append(asyncio.create_task(write_later(store, batch)))

SqliteStore.commit = acknowledge_first
"""

NO_FENCE = [
    ("tictac_renew", "AND fenced IS NULL", ""),
    ("tictac_commit", "WHERE m.owner = me AND m.closed IS NULL", ""),
    (
        "tictac_commit",
        "part_numbers, part_events)",
        "part_numbers, part_events) ON CONFLICT DO NOTHING",
    ),
]


def kinds(result):
    return {violation.kind for violation in result.violations}


async def run_with_faults_on_the_busiest_node(cluster, *faults):
    """In GoldChase nobody waits for a turn, and each match has a player on every node."""

    def rounds():
        reports = cluster.nodes["a"].reports()
        node = max(reports, key=lambda name: reports[name]["matches"])
        yield tuple(PlannedFault(kind, node, seconds, how) for kind, seconds, how in faults)

    return await run(cluster, rounds(), games=["goldchase"] * 6, patience=4)


@pytest.mark.timeout(300)
@pytest.mark.parametrize("store", SHORT_ROUNDS)
async def test_a_short_round_breaks_no_promise(store, tmp_path):
    if store == "postgresql":
        require_postgres()
    with ChaosCluster(store, tmp_path) as cluster:
        result = await run(cluster, SHORT_ROUNDS[store], games=list(GAMES))

    assert result.violations == []
    assert len(result.waits) == len(SHORT_ROUNDS[store])
    movers = {move.client for log in result.record.values() for move in log.moves}
    assert all(f"{game}{number}.0" in movers for number, game in enumerate(GAMES))


async def test_acknowledging_before_committing_is_caught(tmp_path):
    with ChaosCluster("sqlite", tmp_path, patched(tmp_path, WRITE_BEHIND)) as cluster:
        result = await run_with_faults_on_the_busiest_node(cluster, ("kill", 0, ""))
    assert "lost" in kinds(result)


async def test_a_broken_fence_is_caught(tmp_path):
    require_postgres()
    with ChaosCluster("postgresql", tmp_path) as cluster:
        for function, guard, instead in NO_FENCE:
            source = cluster.sql(f"SELECT pg_get_functiondef('{function}'::regproc)")
            assert source.count(guard) == 1
            cluster.sql(source.replace(guard, instead))
        # The database comes back first, so for a while only the fence could stop the old owner.
        result = await run_with_faults_on_the_busiest_node(
            cluster, ("cut off", 8, ""), ("partition", 12, "reset")
        )
    assert "forked" in kinds(result)
