"""What PostgreSQL promises, shown on real nodes with the real lease."""

import contextlib
import time
from pathlib import Path

import pytest

from chaos.proxy import DatabaseProxy
from tests.reliability.party import Deadlines, Party, settle
from tests.support.players import eventually
from tests.support.relay import Relay
from tictac.store.postgres.store import PostgresStore

COIN = ["--game", str(Path(__file__).with_name("coin.py"))]
PROMISED = 10


def test_survivors_take_over_and_tell_the_clients_unasked(cluster, database):
    a = cluster.add("a", store=database).start()
    party = Party(a)
    b, c = (cluster.add(name, "--peers", a.address, store=database).start() for name in "bc")
    cluster.await_mesh([a, b, c])
    assert party.resume(b, c, c) == {"a"}
    watcher = b.player("watcher")
    watcher.ok("OBS", party.chase)

    a.kill()
    died = time.monotonic()
    assert party.hear_of_every_seat() <= {"b", "c"}
    assert watcher.update("stateChanged")["turn"] == "cy"
    assert time.monotonic() - died < PROMISED
    party.check_and_finish()
    assert watcher.update("matchFinished")["fugitive"] == "35"


def test_a_lone_node_takes_its_matches_back_and_charges_nobody(cluster, database):
    a = cluster.add("a", store=database).start()
    deadlines = Deadlines(a)
    a.kill()
    deadlines.outlast()
    deadlines.check_they_start_afresh(a.start())


@pytest.fixture
def rivals(cluster, database):
    """a owns a match in which it is the turn of its client ana. bob plays on b."""
    with Relay() as relay, DatabaseProxy(database) as cable, contextlib.closing(cluster):
        a = relay.add(cluster, "a", store=cable.url).start()
        ana = a.player("ana")
        match = ana.ok("NEW").match
        b = relay.add(cluster, "b", "--peers", a.address, store=database).start()
        bob = b.player("bob")
        bob.ok("ACC", match)
        ana.update("stateChanged")
        yield relay, cable, a, b, ana, bob, match


@pytest.mark.parametrize("fault", ["paused", "cut off"])
def test_a_node_that_has_lost_a_match_acknowledges_no_move_in_it(cluster, rivals, fault):
    relay, cable, a, b, ana, bob, match = rivals
    harm, cure = (a.pause, a.unpause) if fault == "paused" else (cable.pull, cable.plug)
    # With no link, only the fence can tell a that the match has gone.
    relay.cut("a", "b")
    harm()
    ana.send(f"PLA stale {match} 5")
    assert bob.update("stateChanged", node="b")["seq"] == "1"
    elsewhere = b.player("ana", ana.token)
    elsewhere.ok("PLA", match, 1)

    cure()
    assert ana.reply().code in ("unavailable", "unknown_outcome")
    eventually(lambda: "lost its lease" in a.log)
    assert ana.ask("PLA", match, 5).code == "unavailable"
    assert not ana.updates

    relay.heal()
    cluster.await_mesh([a, b])
    assert ana.update("closing")["reason"] == "replaced"
    assert settle(a.player("cy"), "OBS", match)["board"] == "X../.../..."


def test_clients_of_a_node_without_its_database_follow_the_match(rivals):
    _, cable, _, _, ana, bob, match = rivals
    cable.pull()
    assert ana.ask("PLA", match, 5, "key=k").kind == "ERROR"
    for player in (ana, bob):
        assert player.update("stateChanged", node="b")["seq"] == "1"
    assert ana.ok("PLA", match, 5, "key=k")["seq"] == "2"
    assert bob.ok("PLA", match, 1)["board"] == "O../.X./..."


def test_a_watcher_follows_a_match_whose_ending_was_never_stored(rivals):
    _, cable, _, b, ana, _, match = rivals
    watcher = b.player("watcher")
    watcher.ok("OBS", match)
    cable.pull()
    assert ana.ask("PLA", match, "resign").kind == "ERROR"
    assert watcher.update("stateChanged", node="b")["status"] == "playing"
    ana.update("stateChanged", node="b")
    ana.ok("PLA", match, 5)
    assert watcher.update("stateChanged", seq="2")["board"] == ".../.X./..."


def test_all_goes_on_when_the_database_is_back(cluster, postgres, database):
    a, b = cluster.start("ab", store=database)
    dan, eve = a.player("dan"), b.player("eve")
    made = dan.ok("NEW")
    eve.ok("ACC", made.match)
    deadlines = Deadlines(a)

    postgres.stop(crash=True)
    eventually(lambda: all("Matches wait for the store" in node.log for node in (a, b)))
    for command in [("PLA", made.match, 5, "key=k"), ("OBS", made.match), ("NEW",)]:
        assert dan.ask(*command).code == "unavailable"
    deadlines.outlast()
    postgres.start()

    moved = settle(dan, "PLA", made.match, 5, "key=k")
    assert (moved["seq"], moved["node"]) == ("2", made["node"])
    assert eve.update("stateChanged")["board"] == ".../.X./..."
    deadlines.check_they_start_afresh(b)
    assert "lost its lease" not in a.log + b.log


def test_a_move_that_a_frozen_database_left_in_doubt_counts_once(cluster, postgres, database):
    a = cluster.add("a", store=database).start()
    ana, bob = a.player("ana"), a.player("bob")
    match = ana.ok("NEW", "scotland").match
    bob.ok("ACC", match)
    with postgres.frozen():
        assert ana.ask("PLA", match, 43, "key=k").code in ("unknown_outcome", "unavailable")
        bob.ok("PNG")
        assert not bob.updates
    assert settle(ana, "PLA", match, 43, "key=k")["seq"] == "2"
    assert bob.update("stateChanged")["turn"] == "bob"


def test_a_match_whose_game_no_survivor_has_is_reported_and_waits(cluster, database):
    a = cluster.add("a", *COIN, store=database).start()
    ana = a.player("ana")
    match, other = ana.ok("NEW", "coin").match, ana.ok("NEW").match
    ana.ok("PLA", match, 2)
    b = cluster.add("b", "--peers", a.address, store=database).start()
    ana = b.player("ana", ana.token)

    assert a.stop() == 0
    assert "Matches left in the store for another node: 1." in a.log
    eventually(lambda: "Matches that wait for a node with the game coin: 1." in b.log)
    assert "set aside" not in b.log and "tictactoe" not in b.log
    assert ana.ask("PLA", match, 1).code == "unavailable"
    assert ana.ok("OBS", other)["node"] == "b"

    cluster.add("c", "--peers", b.address, *COIN, store=database).start()
    assert ana.update("stateChanged", node="c")["pile"] == "2"
    assert ana.ok("PLA", match, 1)["pile"] == "3"


def test_a_node_that_loses_its_lease_while_it_starts_takes_another(embed, postgres, database):
    class FencedAtFirst(PostgresStore):
        async def open(self):
            await super().open()
            leases.append(self._lease)
            if len(leases) == 1:  # As another node does to one that is slow to start.
                postgres.sql("UPDATE tictac_leases SET fenced = clock_timestamp()", database)

    leases, settings = [], {"node": "a", "keep": 60, "lease": 2, "timeout": 5}
    node = embed(store=PostgresStore(database, **settings))
    ana = node.player("ana")
    match = ana.ok("NEW").match
    node.close()

    again = embed(store=FencedAtFirst(database, **settings)).player("ana", ana.token)
    eventually(lambda: again.ask("OBS", match).kind == "OK")
    assert len(leases) == 2
