import asyncio
import json

import pytest

from tests.support.nodes import free_port
from tictac.bench import load
from tictac.bench.load import LoadOptions, LoadRun
from tictac.config.settings import Limits
from tictac.games.tictactoe import TicTacToe
from tictac.system.errors import OperatorError


class Broken(TicTacToe):
    def evaluate(self, state, seat, move):
        raise RuntimeError


def test_the_command_plays_across_nodes_and_leaves_nothing_behind(cluster):
    nodes = cluster.start("ab")
    places = [f"127.0.0.1:{node.port}" for node in nodes]
    run = cluster.run("bench", *places, "--players", 8, "--pace", 0.01, "--seconds", 1, "--json")
    assert run.returncode == 0, run.stderr
    report = json.loads(run.stdout)
    assert report["errors"] == []
    assert sum(it["moves"] for it in report["histogram"]) == report["moves"] > 0
    reports = nodes[0].reports().values()
    assert sum(it["commands"] for it in reports) > report["moves"]
    assert sum(it["matches"] for it in reports) == 0

    run = cluster.run("bench", places[0], "--players", 2, "--pace", 0, "--seconds", 0.5)
    assert "p99" in run.stdout and " ms " in run.stdout and "#" * 40 in run.stdout
    assert "No errors." in run.stdout


@pytest.mark.parametrize(
    ("flags", "words"),
    [([], "can't log in at 127.0.0.1"), (["--players", 3], "even"), (["a b"], "not an address")],
)
def test_a_mistake_gets_one_line(cluster, flags, words):
    run = cluster.run("bench", f"127.0.0.1:{free_port()}", *flags)
    assert run.returncode == 1 and words in run.stderr and run.stderr.count("\n") == 1


async def test_a_limit_on_connections_is_named(embed):
    node = embed(limits=Limits(per_address=3, loopback=True))
    with pytest.raises(OperatorError, match="--limit per-address"):
        await LoadRun(LoadOptions([("127.0.0.1", node.port)], 4, 0)).__aenter__()


async def test_refused_moves_are_errors_and_not_latencies(embed):
    async with LoadRun(LoadOptions([("127.0.0.1", embed(Broken()).port)], 2, 0)) as players:
        stats = (await players.measure(0.1)).stats
    assert list(stats.errors) == ["internal"] and not stats.latencies


async def test_a_server_that_stops_answering_is_an_error(cluster, monkeypatch):
    (node,) = cluster.start("a")
    async with LoadRun(LoadOptions([("127.0.0.1", node.port)], 4, 0)) as players:
        monkeypatch.setattr(load, "TIMEOUT", 0.3)
        await asyncio.to_thread(node.pause)
        assert (await players.measure(0.3)).stats.errors == {"no_answer": 2}
