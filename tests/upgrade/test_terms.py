"""What the first release could misread: terms, offers, and games whose names users had first."""

import contextlib

from tests.support.examples import CONNECT_FOUR_FILE
from tests.support.nodes import TICTAC, Cluster
from tests.support.players import eventually


def test_what_an_old_node_could_misread_is_unavailable_until_it_is_upgraded(cluster):
    old = cluster.add_old("a").start()
    new = cluster.add("b", "--peers", old.address).start()
    cluster.await_mesh([old, new])
    ana = new.player("ana")
    match = ana.ok("NEW").match
    old.player("bob").ok("ACC", match)
    for line in ["NEW 1 tictactoe clock.bank=60", "QUE 1 tictactoe clock.bank=60", "OFR 1 . draw"]:
        refusal = ana.say(line)
        assert (refusal.code, refusal.words[-1]) == ("unavailable", "a.")

    old.stop()
    later = cluster.add("c", "--peers", new.address).start()
    cy = later.player("cy")
    eventually(lambda: "a" in later.reports())
    assert cy.ask("NEW", "tictactoe", "clock.bank=60").code == "unavailable"

    old.program = new.program
    cluster.await_mesh([old.start(), new, later])
    assert cy.ok("NEW", "tictactoe", "clock.bank=60")["clock.left"] == "cy:60"


def test_a_users_own_chess_replaces_ours_which_never_loads_its_matches(cluster, tmp_path):
    own = tmp_path / "own.py"
    own.write_text(CONNECT_FOUR_FILE.read_text().replace('"connect4"', '"chess"'))
    node = cluster.add_old("a", "--game", own, store="sqlite").start()
    ana = node.player("ana")
    match = ana.ok("NEW", "chess").match
    node.player("bob").ok("ACC", match)
    node.stop()

    ours = Cluster(cluster.folder)  # The mixed cluster's logs must not tell of a set-aside.
    with contextlib.closing(ours):
        refusal = ours.add("a", store="sqlite").start().player("cy").ask("OBS", match)
        assert "another game called chess" in refusal.text

    node.program = TICTAC
    ana = node.start().player("ana", ana.token)
    assert ana.ok("PLA", match, "4")["turn"] == "bob"
    assert "fen" not in ana.ok("NEW", "chess").fields


def test_the_first_release_keeps_the_seats_that_were_drawn(cluster, release):
    node = cluster.add("a", store="sqlite").start()
    ana, bob = node.player("ana"), node.player("bob")
    drawn = [bob.ok("ACC", ana.ok("NEW", "match.seat=random").match) for _ in range(30)]
    assert {it["players"] for it in drawn} == {"ana,bob", "bob,ana"}
    node.stop()
    node.program = release.tictac
    cy = node.start().player("cy")
    assert [cy.ok("OBS", it.match)["players"] for it in drawn] == [it["players"] for it in drawn]
