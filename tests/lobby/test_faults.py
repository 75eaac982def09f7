"""The lobby on real node processes."""

from tests.lobby.support import LobbyCopy, follow
from tests.support.nodes import new_match_on


def test_a_node_that_is_killed_and_restarted(cluster):
    a, b = cluster.start("ab", store="sqlite")
    ana, bob = a.player("ana"), b.player("bob")
    match = new_match_on(b, bob).match
    ana.ok("MOD", "json")
    lobby = LobbyCopy(ana.ok("LOB"))
    assert (set(lobby.matches), set(lobby.players)) == ({match}, {"ana", "bob"})

    b.kill()
    follow(ana, lobby, lambda: (lobby.matches, set(lobby.players)) == ({}, {"ana"}))
    b.start()
    follow(ana, lobby, lambda: match in lobby.matches)
    b.player("bob", bob.token).ok("PLA", match, "resign")
    follow(ana, lobby, lambda: (lobby.matches, set(lobby.players)) == ({}, {"ana", "bob"}))
    assert lobby.equals(ana.ok("LSG"), ana.ok("WHO"))
