"""Tournaments through the loss of nodes, on real stores. The simulator tries every moment."""

import pytest

from tests.support.club import EmbeddedClub
from tests.support.players import eventually
from tests.support.postgres import database, postgres  # noqa: F401
from tests.tournaments.support import Evening, points
from tictac.cluster.tournament_messages import PrepareTable


def log_in_again(evening, node):
    evening.players = {it: node.player(it, old.token) for it, old in evening.players.items()}
    evening.organiser = node.player("olga", evening.organiser.token)
    evening.organiser.ok("MOD", "json")


@pytest.mark.parametrize("clock", ["clock=60", "clock.bank=86400"])
def test_it_goes_on_after_every_node_has_stopped(any_club, clock):
    evening = Evening([any_club.start("a"), any_club.start("b")], 4, "format=roundrobin", clock)
    decided, unfinished = evening.running(2)
    evening.win(decided)
    evening.players[unfinished["players"][0]].ok("PLA", unfinished["instanceID"], 5)
    for name in "ba":
        any_club.stop(name)
    any_club.start("a")
    log_in_again(evening, any_club.start("b"))
    watch = evening.organiser.ask
    eventually(lambda: watch("OBS", unfinished["instanceID"]).fields.get("seq") == 2)
    shown = evening.play_out()
    assert points(shown) == {"ana": 3, "bob": 2, "cy": 1, "dee": 0} and len(shown["matches"]) == 6
    assert {it["instanceID"] for it in shown["matches"]} > {
        it["instanceID"] for it in (decided, unfinished)
    }


def test_another_node_directs_when_the_first_has_gone(tmp_path, database):  # noqa: F811
    club = EmbeddedClub(tmp_path, database)
    try:
        _, b = club.start("a"), club.start("b")
        evening = Evening([b], 4, "format=knockout")
        matches = evening.running(2)
        club.stop("a")
        for it in matches:
            eventually(lambda it=it: evening.organiser.ask("OBS", it["instanceID"]).kind == "OK")
        assert evening.play_out()["standings"][0]["name"] == "ana"
    finally:
        club.close()


def test_a_spare_match_is_discarded_unseen(club):
    node = club.start("a")
    routes = node.node.parts.router.routes
    prepare = routes[PrepareTable]
    routes[PrepareTable] = lambda order: [prepare(order) for _ in range(3)]
    evening = Evening([node], 2, "format=knockout")
    ana, (match,) = evening.players["ana"], evening.running()
    eventually(lambda: list(node.node.parts.matches.index.running) == [match["instanceID"]])
    assert ana.ok("LSG")["total"] == "1" and node.node.parts.matches.count() == 1
    evening.play_out()
    ana.update("tournamentFinished")
    assert {it.match for it in ana.heard if it.kind == "UPD"} == {match["instanceID"], "-"}


def test_a_match_that_died_with_a_node_in_memory_is_played_again(tmp_path):
    club = EmbeddedClub(tmp_path, "memory")
    try:
        a, _ = club.start("a"), club.start("b")
        eventually(lambda: a.node.parts.placement.addresses())
        evening = Evening([a], 4, "format=swiss", "rounds=1")
        before = {it["instanceID"] for it in evening.running(2)}
        lost = before & set(club.nodes["b"].node.parts.matches.index.running)
        club.stop("b")
        club.start("b")
        evening.until(lambda it: lost.isdisjoint(m["instanceID"] for m in it["matches"]))
        assert lost and sum(points(evening.play_out()).values()) == 2
    finally:
        club.close()
