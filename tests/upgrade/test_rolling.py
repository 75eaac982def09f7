"""Three old nodes are upgraded one at a time, while people play every game on them."""

import pytest

from chaos.cluster import ChaosCluster
from chaos.plan import PlannedFault
from chaos.run import run
from tests.support.nodes import TICTAC
from tests.support.players import eventually
from tests.support.postgres import require_postgres
from tests.upgrade.mixed import CHECKOUT, STORES, check_logs

GAMES = ["tictactoe", "scotland", "goldchase", "tictactoe"]
"""One table for each. The people at a table start out on different nodes."""


class UpgradingCluster(ChaosCluster):
    """Notes which nodes are old whenever the mesh is whole, and then waits for play on each."""

    def __init__(self, release, store, folder):
        super().__init__(store, folder, CHECKOUT)
        self.old_nodes = []
        self._release = release

    def await_mesh(self):
        super().await_mesh()
        if self.old_nodes:  # The first mesh forms before anybody plays.
            self._await_a_match_on_every_node()
        self.old_nodes.append([name for name, n in self.nodes.items() if self._release.runs_on(n)])

    def _await_a_match_on_every_node(self):
        """On PostgreSQL, a node that has just started has none until a table makes one."""
        idle = set(self.nodes)

        def all_had_a_match():
            # Every node is asked alike, because one that is busier than the rest gets no matches.
            for name, node in self.nodes.items():
                if node.reports()[name]["matches"]:
                    idle.discard(name)
            return not idle

        eventually(all_had_a_match, 30)


@pytest.mark.parametrize("store", STORES)
async def test_a_rolling_upgrade_under_play_loses_nothing(release, store, tmp_path, monkeypatch):
    if store == "postgresql":
        require_postgres()
    monkeypatch.setattr("tests.support.nodes.TICTAC", release.tictac)
    with UpgradingCluster(release, store, tmp_path) as cluster:
        for node in cluster.nodes.values():
            node.program = TICTAC
        # Each round stops a node with SIGTERM and starts it again, now with today's code, and ends
        # when every player and observer has seen a further change. In the end all matches are
        # played out, and their histories are held against all that was acknowledged.
        rounds = [(PlannedFault("drain", name, 0, "sigterm"),) for name in cluster.nodes]
        try:
            result = await run(cluster, rounds, games=GAMES, rated=())
        finally:
            check_logs(cluster.nodes.values())

    assert result.violations == []
    assert cluster.old_nodes == [["a", "b", "c"], ["b", "c"], ["c"], []]
