"""The first release leaves a club's records alone, in a shared database and beside its file."""

import pytest

from tests.support.club import another_device, member, start_match, win_at_tictactoe
from tests.support.nodes import Cluster
from tests.support.players import eventually


@pytest.mark.parametrize("store", ["sqlite", "postgresql"])
def test_a_node_goes_back_to_the_first_release_and_forward_again_with_its_records(
    cluster, release, request, store
):
    node = cluster.add(
        "a", store="sqlite" if store == "sqlite" else request.getfixturevalue("database")
    )
    ana = member(node.start(), "ana")
    assert node.stop() == 0

    new, node.program = node.program, release.tictac
    assert release.runs_on(node.start())
    bob, cy = node.player("bob"), node.player("cy")
    win_at_tictactoe(bob, cy, start_match(bob, cy))
    assert node.stop() == 0

    node.program = new
    assert node.start().player("ana", ana.token).id == another_device(node, "ana").id == ana.id


def test_the_first_release_runs_no_match_of_an_account(release, request, tmp_path):
    url, cluster = request.getfixturevalue("database"), Cluster(tmp_path)
    request.addfinalizer(cluster.close)
    [a] = cluster.start("a", store=url)
    ana, bob = member(a, "ana"), a.player("bob")
    created, joined = start_match(ana, bob), start_match(bob, ana)
    old = cluster.add("o", "--peers", a.address, store=url)
    old.program = release.tictac
    cluster.await_mesh([a, old.start()])
    assert ana.ask("NEW").code == "unavailable"
    a.stop()
    eventually(lambda: all(f"{match} is set aside" in old.log for match in (created, joined)))
    thief = old.player("ana", ana.guest_token)
    assert {thief.ask("OBS", match).kind for match in (created, joined)} == {"ERROR"}
