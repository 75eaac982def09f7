"""`tictac matches`, `end` and `retry`."""

import json

import pytest

from tests.support.nodes import new_match_on
from tests.support.players import eventually
from tests.support.postgres import database, postgres  # noqa: F401
from tests.support.trouble import TROUBLE


@pytest.fixture(params=["sqlite", "postgresql"])
def nodes(request, cluster):
    store = "sqlite" if request.param == "sqlite" else request.getfixturevalue("database")
    return cluster.start("ab", *TROUBLE, "--limit", "rule-seconds=0.5", store=store)


def test_an_operator_lists_and_ends_matches_on_any_node(cluster, nodes):
    a, b = nodes

    def run(*arguments):
        return cluster.run(*arguments, "--node", a.address)

    ana, bob = a.player("ana"), a.player("bob")
    ana.ok("NEW")
    costly = new_match_on(b, ana, "trouble", "private=yes").match
    assert ana.ask("PLA", costly, "spin").code == "internal"
    broken = new_match_on(b, bob, "trouble", "rule=time_out", "clock=0.5").match
    eventually(lambda: "set aside" in b.log)
    ana.ok("PNG")

    listed = json.loads(run("matches", "--json", "--limit", 2).stdout)
    first, second = listed["matches"]
    assert listed["total"] >= 3 and listed["missing"] == []
    assert (first["match"], first["phase"], first["node"]) == (broken, "set aside", "b")
    assert (second["match"], second["private"], second["players"]) == (costly, True, ["ana"])
    assert second["seconds"] >= 0.5
    table = run("matches").stdout
    assert "playing, private" in table and f"{broken} is set aside: its rules ran" in table

    assert run("end", costly).returncode == run("end", broken.upper()).returncode == 0
    ending = ana.update("matchFinished", game="trouble")
    assert (ending.match, ending["winner"], ending["reason"]) == (costly, "-", "abandoned")
    assert ana.ok("HIS", costly).words[3:] == ["0:created:ana:-", "1:timedOut:-:-", "total=2"]
    assert bob.update("matchLost").match == broken

    assert b.stop() == 0
    cluster.await_mesh([a, b.start()])
    assert ana.ok("OBS", costly)["reason"] == "abandoned"
    assert bob.ask("OBS", broken).code == "no_such_match"
    assert len(json.loads(run("matches", "--json").stdout)["matches"]) == 1


def test_a_match_whose_rules_can_not_end_it_is_discarded_and_mistakes_get_a_sentence(cluster):
    node = cluster.add("a", *TROUBLE).start()
    ana = node.player("ana")
    match = ana.ok("NEW", "trouble", "rule=finish", "fault=exit").match
    for arguments, sentence in [(("retry", match), "not set aside"), (("end", "x"), "No node has")]:
        done = cluster.run(*arguments, "--node", node.address)
        assert done.returncode == 1 and sentence in done.stderr
    assert cluster.run("end", match, "--node", node.address).returncode == 0
    assert ana.update("matchLost")["reason"] == "no_such_match"


@pytest.mark.parametrize(
    ("flags", "sentence"),
    [
        (["--takeover-after", "nan"], "--takeover-after is a number of seconds from 2 to"),
        (["--takeover-after", 3, "--limit", "rule-seconds=2"], "from 4 to"),
        (["--limit", "rule-seconds=soon"], "rule-seconds is a number of seconds"),
        (["--limit", "min-clock=9,max-clock=5"], "min-clock can't be above max-clock"),
    ],
)
def test_bounds_that_make_no_sense_are_refused(cluster, flags, sentence):
    done = cluster.run("node", "--store", "memory", "--port", 0, *flags)
    assert done.returncode == 1 and sentence in done.stderr
