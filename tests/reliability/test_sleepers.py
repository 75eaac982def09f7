"""Sleeping matches outlast their nodes."""

import json
import signal
from concurrent.futures import ThreadPoolExecutor

from tests.reliability.party import settle
from tests.support.sleepers import DAYS, await_sleepers, leave_matches, quick_to_sleep


def test_a_killed_node_restarts_with_its_sleepers_asleep(cluster):
    node = quick_to_sleep(cluster.add("a", store="sqlite")).start()
    tokens, [match] = leave_matches(node, DAYS)
    await_sleepers(node, 1)
    node.kill()
    node.start()
    assert node.reports()["a"]["matches"] == 0
    status = cluster.run("status", node.address).stdout.splitlines()
    heading, row = (line.split() for line in status)
    assert row[heading.index("asleep")] == "1"
    assert node.connect().say("CON bob").code == "name_taken"

    bob = node.player("bob", tokens["bob"])
    assert bob.update("stateChanged")["board"] == ".../.X./..."
    bob.ok("PLA", match, 1)
    node.kill()
    node.start()
    assert node.player("ana", tokens["ana"]).update("stateChanged")["board"] == "O../.X./..."


def test_survivors_wake_a_dead_nodes_sleepers_once_and_keep_their_deadlines(cluster, database):
    a, b, c = cluster.launch([quick_to_sleep(cluster.add(it, store=database)) for it in "abc"])
    tokens, matches = leave_matches(a, *[DAYS] * 6)
    cy, di = a.player("cy"), b.player("di")
    challenge = cy.ok("NEW", DAYS, "private=yes match.for=di match.expires=5").match
    cy.close()
    await_sleepers(b, 7)
    listed = json.loads(cluster.run("matches", "--json", "--node", c.address).stdout)
    assert listed["total"] == len(listed["matches"]) == 7
    a.kill()
    assert di.update("expired").match == challenge
    assert c.connect().say("CON ana").code == "name_taken"

    def look(watcher):
        return [settle(watcher, "OBS", match)["node"] for match in matches]

    with ThreadPoolExecutor() as pool:
        from_b, from_c = pool.map(look, [di, c.player("eve")])
    assert from_b == from_c

    bob = c.player("bob", tokens["bob"])
    assert bob.ok("MYM")["total"] == "6"
    for match in matches:
        bob.ok("PLA", match, 1)
        assert di.update("stateChanged", board="O../.X./...").match == match

    assert c.stop(signal.SIGTERM) == 0
    di.close()
    await_sleepers(b, 7)
    ana = b.player("ana", tokens["ana"])
    assert {ana.update("stateChanged")["board"] for _ in matches} == {"O../.X./..."}
    assert not any("lost its lease" in node.log or "Traceback" in node.log for node in (b, c))
