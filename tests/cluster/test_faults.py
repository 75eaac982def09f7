"""Real nodes that die, stall, and lose sight of each other."""

from collections import Counter

import pytest

from tests.cluster.watching import Gauge, listed, seqs
from tests.support.nodes import new_match_on
from tests.support.players import eventually
from tictac.config.address import NodeAddress
from tictac.sessions import reply_slot


def table(owner, first, second, *options):
    match = new_match_on(owner, first, *options).match
    second.ok("ACC", match)
    return match


def test_the_others_carry_on_when_a_node_is_killed_and_it_rejoins(cluster):
    a, b, c = cluster.start("abc")
    ana, bob, cy, dee = a.player("ana"), b.player("bob"), c.player("cy"), c.player("dee")
    elsewhere, doomed = table(b, ana, bob), table(c, ana, bob)
    deserted, awaited = table(a, ana, cy, "grace=1"), table(a, dee, bob)

    c.kill()

    assert ana.ask("PLA", doomed, 5).code in ("unavailable", "unknown_outcome")
    eventually(lambda: a.sees() == b.sees() == {"a", "b"})
    assert bob.ask("OBS", doomed).code == "unavailable"
    assert bob.ok("LSG")["missing"] == ana.ok("WHO")["missing"] == "c"
    assert sorted(set(listed(bob)) - {deserted}) == sorted([elsewhere, awaited])
    for player, cell in zip([ana, bob] * 3, "14253", strict=False):
        last = player.ok("PLA", elsewhere, cell)
    assert last["winner"] == "ana"
    assert {ana.ok("NEW")["node"] for _ in range(10)} <= {"a", "b"}
    end = ana.update("matchFinished", reason="abandoned")
    assert (end.match, end["winner"]) == (deserted, "ana")
    assert b.player("dee", dee.token).ok("PLA", awaited, 5)["status"] == "playing"

    # With no peers of its own, it is the others who must find it again.
    c.flags = c.flags[: c.flags.index("--peers")]
    c.start()
    cluster.await_mesh([a, b, c])
    assert "missing" not in bob.ok("LSG").fields
    assert bob.update("matchLost").match == doomed
    assert ana.ask("PLA", doomed, 5).code == "no_such_match"
    table(c, bob, c.player("eve"))
    assert "Traceback" not in a.log + b.log + c.log


def test_a_node_paused_for_ten_seconds_comes_back_with_each_match_once(cluster):
    a, b, c = cluster.start("abc")
    ana, bob, cy, dee = a.player("ana"), b.player("bob"), c.player("cy"), a.player("dee")
    matches = [table(owner, ana, cy) for owner in (a, b, c)]
    timed = table(c, bob, dee, "clock=8", "grace=8")
    # This one's clock is the test's: it runs out ten seconds into the pause.
    table(a, a.player("eve"), (flo := a.player("flo")), "clock=10")

    c.pause()
    assert ana.ask("PLA", matches[2], "5", "key=k").code in ("unknown_outcome", "unavailable")
    assert bob.ok("LSG")["missing"] == "c"
    ana.ok("PLA", matches[0], 5)
    flo.update("matchFinished", reason="timeout")
    c.unpause()

    cluster.await_mesh([a, b, c])
    assert bob.ok("PLA", timed, 5)["status"] == "playing"
    for player in (ana, bob, cy):
        assert Counter(listed(player)) == Counter([*matches, timed])
    assert cy.update("stateChanged", node="a", seq="2").match == matches[0]
    assert ana.ok("PLA", matches[2], "5", "key=k")["seq"] == "2"
    for match in (matches[0], matches[2]):
        assert cy.ok("PLA", match, 1)["board"] == "O../.X./..."
        assert seqs(cy, match) == sorted(seqs(cy, match))
    assert "Traceback" not in a.log + b.log + c.log


def test_after_a_partition_the_later_login_loses_the_name_and_play_goes_on(cluster, relay):
    a, b, c = relay.start(cluster, "abc")
    ana, cy, dee, watcher = a.player("ana"), c.player("cy"), c.player("dee"), c.player("watcher")
    match = table(a, ana, cy)
    watcher.ok("OBS", match)

    relay.partition("ab", "c")
    eventually(lambda: (a.sees(), b.sees(), c.sees()) == ({"a", "b"}, {"a", "b"}, {"c"}))
    earlier = [a.player("one"), c.player("two")]
    later = [c.player("ONE"), b.player("Two")]
    resumed = b.player("dee", dee.token)
    assert b.connect().say("CON cy").code == "name_taken"
    ana.ok("PLA", match, 5)
    assert cy.ask("PLA", match, 1).code == "unavailable"
    relay.heal()

    assert [player.update("closing")["reason"] for player in later] == ["name_taken"] * 2
    assert dee.update("closing")["reason"] == "replaced"
    for player in (cy, watcher):
        assert player.update("stateChanged", seq="2")["board"] == ".../.X./..."
    cy.ok("PLA", match, 1)
    assert (
        ana.update("stateChanged", seq="3")["board"]
        == watcher.update("stateChanged", seq="3")["board"]
    )
    cluster.await_mesh([a, b, c])
    for player in (*earlier, resumed):
        names = [word for word in player.ok("WHO").words[2:-1] if not word.startswith("sta")]
        assert names == ["ana", "cy", "dee", "one", "two", "watcher"]


def test_a_link_that_keeps_breaking_loses_no_acknowledged_move(cluster, relay):
    a, b = relay.start(cluster, "ab")
    ana, bob = a.player("ana"), b.player("bob")
    match = table(b, ana, bob)
    relay.delay("a", "b", 0.02)

    for seq, (player, cell) in enumerate(zip([ana, bob] * 3, "14253", strict=False), 2):
        move = f"PLA 1 {match} {cell} key=k{cell}"
        if player is bob:
            bob.send(move)
        relay.cut("a", "b", reset=True)
        relay.heal()
        if player is bob:
            assert bob.reply()["seq"] == str(seq)
            ana.update("stateChanged", seq=str(seq))
        else:
            eventually(lambda move=move: ana.say(move).code == "OK")

    for player in (ana, bob):
        assert player.update("matchFinished", winner="ana")["seq"] == "6"
        assert seqs(player, match) == sorted(seqs(player, match))
    for player in (ana, bob):
        player.ok("PNG")
    gauge = Gauge(a)
    assert eventually(lambda: gauge.read("subscriptions") == {"a": 0, "b": 0})
    assert "Traceback" not in a.log + b.log


@pytest.mark.parametrize("rebooted", "ab")
def test_a_node_that_is_back_before_it_was_missed_is_not_taken_for_a_twin(cluster, relay, rebooted):
    nodes = dict(zip("ab", relay.start(cluster, "ab"), strict=True))
    node, (survivor,) = nodes.pop(rebooted), nodes.values()
    ana = survivor.player("ana")
    match = new_match_on(node, ana).match

    # As after a power cut, the end of the old connection never reaches the survivor.
    relay.delay("a", "b", 1000)
    node.kill()
    node.launch()
    relay.delay("a", "b", 0)
    node.await_start()

    cluster.await_mesh([node, survivor])
    assert ana.update("matchLost").match == match
    assert "Refused" not in survivor.log


def test_a_move_for_a_node_that_dies_is_answered_without_waiting_for_its_deadline(
    cluster, embed, monkeypatch
):
    monkeypatch.setattr(reply_slot, "DEADLINE", 1000)
    (b,) = cluster.start("b")
    a = embed(cookie=cluster.cookie, peers=[NodeAddress.parse(b.address)])
    eventually(lambda: b.sees() == {"a", "b"})
    ana = a.player("ana")
    match = table(b, ana, b.player("bob"))
    b.pause()
    assert ana.ask("PLA", match, 5).code == "unknown_outcome"
