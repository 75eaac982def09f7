"""The first release leaves sleeping matches alone, in a shared database and in a SQLite file."""

import pytest

from tests.reliability.party import settle
from tests.support.players import eventually
from tests.support.sleepers import DAYS, await_sleepers, leave_matches, quick_to_sleep
from tests.upgrade import mixed

PRUNING = ("--keep-finished", 0)


def prune_a_match(node):
    """Finish a match, and wait until the node has removed it from its store."""
    cy = node.player("cy")
    match = cy.ok("NEW").match
    cy.ok("PLA", match, "resign")
    eventually(lambda: cy.ask("OBS", match).code == "no_such_match")
    return cy


def test_an_old_node_neither_claims_nor_prunes_sleepers_and_its_clients_play_them(
    cluster, database, postgres
):
    new = quick_to_sleep(cluster.add("new", store=database)).start()
    tokens, [match] = leave_matches(new, DAYS)
    await_sleepers(new, 1)
    assert new.stop() == 0

    old = cluster.add_old("old", *PRUNING, store=database).start()
    cy = prune_a_match(old)
    assert cy.ask("OBS", match).code == "unavailable"
    assert old.reports()["old"]["matches"] == 0
    assert postgres.sql("SELECT version FROM tictac_format", database) == "1"
    bob = old.player("bob", tokens["bob"])

    new.flags += ["--peers", old.address]
    new.start()
    assert bob.update("stateChanged")["board"] == ".../.X./..."
    assert settle(bob, "PLA", match, 1)["node"] == "new"
    bob.close()
    await_sleepers(new, 1)
    assert old.connect().say("CON ana").code == "name_taken"
    assert cy.ok("OBS", match)["board"] == "O../.X./..."


@pytest.mark.parametrize("asleep", [True, False])
def test_a_node_goes_back_to_the_first_release_and_forward_again_with_its_sleepers(
    monkeypatch, cluster, release, asleep
):
    # The old node reports the slow match as one that it can't load, as it should.
    monkeypatch.setattr(mixed, "TROUBLE", ("Traceback",))
    node = quick_to_sleep(cluster.add("a", *PRUNING, store="sqlite")).start()
    tokens, [match] = leave_matches(node, DAYS if asleep else f"{DAYS} grace=600")
    eve, fay = node.player("eve"), node.player("fay")
    ordinary = eve.ok("NEW").match
    fay.ok("ACC", ordinary)
    if not asleep:
        node.player("ana", tokens["ana"]).ok("OFR", match, "draw")
    assert node.stop() == 0

    new, node.program = node.program, release.tictac
    node.start()
    assert node.player("eve", eve.token).ok("PLA", ordinary, 1)["board"] == "X../.../..."
    assert prune_a_match(node).ask("OBS", match).code == "unavailable"
    assert node.stop() == 0

    node.program = new
    node.start()
    assert node.reports()["a"]["asleep"] == asleep
    assert node.player("bob", tokens["bob"]).ok("PLA", match, 1)["board"] == "O../.X./..."
    assert node.player("fay", fay.token).ok("PLA", ordinary, 5)["board"] == "X../.O./..."
