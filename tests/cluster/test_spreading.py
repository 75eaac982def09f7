"""Where matches and pcomandos go, on real nodes."""

from collections import Counter

import pytest

from tests.cluster.watching import Gauge, busy, seqs
from tests.support.nodes import new_match_on
from tests.support.players import eventually


@pytest.mark.parametrize("creators", [2, 30])
def test_300_news_through_one_idle_node_are_shared_out(cluster, creators):
    # New nodes, because reports from before another test's matches ended would tip the balance.
    a, b, _ = cluster.start("abc")
    gauge = Gauge(b)
    players = [a.player(f"p{number}") for number in range(creators)]
    gauge.await_idle()

    for player in players:
        player.send(b"NEW 1\r\n" * (300 // creators))
    owners = Counter(player.reply()["node"] for player in players for _ in range(300 // creators))

    assert owners.total() == 300
    assert gauge.read("matches") == owners
    assert all(75 <= owners[name] <= 126 for name in "abc"), owners


def test_a_busy_node_gets_no_pcomandos_until_it_has_calmed_down(trio):
    a, b, _ = trio
    gauge, ana, bob = Gauge(b), a.player("ana"), b.player("bob")
    match = new_match_on(a, bob).match

    def work():
        for _ in range(3):
            ana.ok("PNG")
            bob.ok("OBS", match)
            bob.ok("PLA", bob.ok("NEW").match, "resign")

    def share_of_a():
        ran = gauge.pcomandos_during(work)
        assert sum(ran.values()) == 12 + 1
        return ran["a"]

    assert eventually(lambda: share_of_a() >= 6)
    with busy(a):
        assert eventually(lambda: share_of_a() == 0)
    assert eventually(lambda: share_of_a() >= 6)


def test_seq_never_goes_back_with_psocket_pcomando_and_match_on_three_nodes(cluster, relay):
    a, b, c = relay.start(cluster, "abc")
    gauge, ana, bob, cy = Gauge(b), a.player("ana"), a.player("bob"), a.player("cy")
    gauge.await_idle()
    matches = [new_match_on(c, ana).match for _ in range(8)]
    # A drained node keeps its matches but is given no pcomandos, and neither is a busy one.
    assert cluster.run("drain", c.address).returncode == 0

    def play(match):
        """Each move races with two looks at the match, and with the update of the move before."""
        bob.ok("ACC", match)
        for mover, waiter, cell in zip([ana, bob] * 3, [bob, ana] * 3, "14253", strict=False):
            waiter.send(f"OBS 1 {match}")
            mover.send(f"PLA 1 {match} {cell}")
            cy.send(f"OBS 1 {match}")
            assert [player.reply()["node"] for player in (mover, waiter, cy)] == ["c"] * 3
        for player in (ana, bob, cy):
            player.update("matchFinished", node="c", winner="ana")
            told = seqs(player, match)
            assert told == sorted(told)
            assert set(told) >= {2, 3, 4, 5, 6}

    def is_played_through_b():
        eventually(lambda: gauge.pcomandos_during(lambda: ana.ok("PNG"))["a"] == 0)
        ran = gauge.pcomandos_during(lambda: play(matches.pop()))
        return ran == {"a": 0, "b": 16 + 1, "c": 0}

    with busy(a):
        for way_there, way_back in [(0.03, 0), (0, 0.06)]:
            relay.delay("a", "b", way_there)
            relay.delay("b", "c", way_there)
            relay.delay("a", "c", way_back)
            assert any(is_played_through_b() for _ in range(4))
