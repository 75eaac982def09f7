"""Taking nodes out of a cluster and putting them back, as an operator would."""

import pytest

from chaos.cluster import ChaosCluster
from chaos.plan import NODES, PlannedFault
from chaos.players import GAMES
from chaos.run import run
from tests.reliability.party import Party
from tests.support.nodes import free_port
from tests.support.patches import patched
from tests.support.players import eventually
from tests.support.postgres import require_postgres
from tictac.cluster.messages import LINK_VERSION


def pair(cluster, store):
    """a has the matches, their players are on b, and one more client is on a."""
    a = cluster.add("a", store=store).start()
    party = Party(a)
    b = cluster.add("b", "--peers", a.address, store=store).start()
    party.resume(b, b, b)
    return a, b, party, a.player("dan")


def check_sent_to(node, player):
    closing = player.update("closing")
    assert (closing["reason"], closing["try"]) == ("draining", f"127.0.0.1:{node.port}")
    assert player.read() is None


@pytest.mark.parametrize("how", ["command", "sigterm"])
def test_on_postgresql_the_others_take_the_matches_at_once(cluster, postgres, database, how):
    a, b, party, dan = pair(cluster, database)
    if how == "command":
        done = cluster.run("drain", a.address)
        assert (done.returncode, done.stdout) == (
            0,
            f"{a.address} is drained, and can be stopped.\n",
        )
        assert b.reports()["a"]["state"] == "draining"
        assert "missing" not in b.player("eve").ok("LSG").fields
    else:
        assert a.stop() == 0

    check_sent_to(b, dan)
    assert party.hear_of_every_seat() == {"b"}
    early = "SELECT fenced < expires FROM tictac_leases WHERE node = 'a'"
    assert postgres.sql(early, database) == "t"
    party.check_and_finish()


def test_the_finished_matches_of_a_drained_node_can_be_read(cluster, postgres, database):
    a = cluster.add("a", store=database).start()
    ana = a.player("ana")
    match = ana.ok("NEW").match
    ana.ok("PLA", match, "resign", "key=last")
    ana.update("matchFinished")
    ana.ok("PNG")
    eventually(lambda: postgres.sql("SELECT closed FROM tictac_matches", database))
    b = cluster.add("b", "--peers", a.address, store=database).start()

    assert cluster.run("drain", a.address).returncode == 0
    ana = b.player("ana", ana.token)
    assert ana.ok("PLA", match, "resign", "key=last")["status"] == "finished"
    assert ana.ok("HIS", match)["total"] == "2"


def test_on_sqlite_the_matches_stay_and_wait_for_the_node(cluster):
    a, b, party, dan = pair(cluster, "sqlite")
    refused = cluster.run("drain", a.address, "--cookie", "a guess")
    assert refused.returncode == 1 and "another cookie" in refused.stderr
    dan.ok("PNG")

    assert "will wait while it is away: 5." in cluster.run("drain", a.address).stdout
    check_sent_to(b, dan)
    late = a.connect()
    late.send("CON late")
    check_sent_to(b, late)
    eve = b.player("eve")
    assert {eve.ok("NEW")["node"] for _ in range(12)} == {"b"}
    assert eve.ok("OBS", party.chase)["node"] == "a"

    assert a.stop() == 0
    a.start()
    assert party.hear_of_every_seat() == {"a"}
    party.check_and_finish()


@pytest.mark.parametrize("store", ["sqlite", "postgresql"])
async def test_no_caller_notices_a_rolling_restart_under_load(store, tmp_path):
    if store == "postgresql":
        require_postgres()
    ways = zip(NODES, ["sigterm", "command", "sigterm"], strict=True)
    with ChaosCluster(store, tmp_path) as stage:
        rounds = [(PlannedFault("drain", node, 0, how),) for node, how in ways]
        result = await run(stage, rounds, games=list(GAMES))

    assert result.violations == []
    assert len(result.waits) == len(NODES)
    assert result.reconnections >= sum(players + 1 for players, _ in GAMES.values())
    assert not any(story.may_end_by for story in result.record.values())


def test_a_node_of_a_newer_link_version_is_refused(cluster, tmp_path):
    a = cluster.add("a").start()
    ana = a.player("ana")
    usual = cluster.environment
    newer = "import tictac.cluster.messages\ntictac.cluster.messages.LINK_VERSION += 1\n"
    cluster.environment = usual | patched(tmp_path, newer)

    where = ["--name", f"b@127.0.0.1:{free_port()}", "--port", free_port()]
    ended = cluster.run("node", *where, "--store", "memory", "--peers", a.address)

    assert ended.returncode == 1
    (sentence,) = ended.stderr.splitlines()
    assert f"speaks link version {LINK_VERSION}, and this release {LINK_VERSION + 1}" in sentence
    assert set(a.reports()) == {"a"}
    ana.ok("NEW")
