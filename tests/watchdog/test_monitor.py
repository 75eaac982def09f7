"""A rule that can't be interrupted costs one node, once."""

import re

import pytest

from tests.reliability.party import settle
from tests.support.players import eventually
from tests.support.trouble import TROUBLE


@pytest.mark.parametrize("fault", ["native", "deadlock", "resist", "segfault"])
def test_the_node_exits_and_its_next_start_sets_the_match_aside(cluster, fault):
    node = cluster.add("a", *TROUBLE, "--limit", "rule-seconds=0.3", store="sqlite").start()
    ana = node.player("ana")
    innocent = ana.ok("NEW", "trouble").match
    match = ana.ok("NEW", "trouble", "rule=time_out", f"fault={fault}", "clock=0.5").match

    eventually(lambda: not node.running)
    eventually(lambda: "in time_out" in node.log)
    assert node.process.returncode != 0
    assert any("trouble" in line and match in line for line in node.log.splitlines())

    node.kill()
    ana = node.start().player("ana", ana.token)
    assert f"Match {match} is set aside: its rules" in node.log
    assert ana.ask("OBS", match).code == "unavailable"
    ana.ok("PLA", innocent, "add")


def test_a_move_that_hangs_one_node_does_not_hang_the_next(cluster, database):
    # The record must beat the takeover, so leave it room on a busy machine.
    flags = [*TROUBLE, "--takeover-after", 4]
    a = cluster.add("a", *flags, store=database).start()
    first = a.player("ana")
    innocent, match = (first.ok("NEW", "trouble").match for _ in range(2))
    b = cluster.add("b", *flags, "--peers", a.address, store=database).start()
    ana = b.player("ana", first.token)

    assert ana.ask("PLA", match, "native", "key=k").code == "unknown_outcome"
    eventually(lambda: "can't be loaded" in ana.ask("PLA", match, "native", "key=k").text)

    assert settle(ana, "PLA", innocent, "add")["node"] == "b"
    assert (a.running, b.running) == (False, True)


def test_a_setup_that_hangs_one_node_is_refused_by_the_others(cluster, database):
    a = cluster.add("a", *TROUBLE, "--limit", "rule-seconds=0.3", store=database).start()
    new = ("NEW", "trouble", "rule=setup", "fault=native")
    a.player("ana").send(" ".join([new[0], "1", *new[1:]]))
    b = cluster.add("b", *TROUBLE, store=database).start()
    [key] = eventually(lambda: re.findall(r"Match (new-\w+) is set aside", b.log))

    bob = b.player("bob")
    assert bob.ask(*new).code == "internal"
    bob.ok("NEW", "trouble")
    assert cluster.run("retry", key, "--node", b.address).returncode == 0
    assert key not in cluster.run("matches", "--node", b.address).stdout
