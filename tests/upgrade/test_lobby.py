"""The pushed lobby beside a node of the first release, which can't tell of its changes."""

from tests.lobby.support import LobbyCopy, follow
from tests.support.callers import get


def test_an_old_node_is_asked_again_and_is_sent_nothing_that_it_cannot_read(cluster):
    new = cluster.add("new").start()
    old = cluster.add_old("old", "--peers", new.address).start()
    cluster.await_mesh([old, new])
    ana, bob = new.player("ana"), old.player("bob")
    ana.ok("MOD", "json"), bob.ok("MOD", "json")
    lobby = LobbyCopy(ana.ok("LOB"))
    assert set(lobby.players) == {"ana", "bob"}
    assert bob.ask("LOB").code == "bad_command"
    assert ana.ok("GMS")["matchOptions"] == []
    ana.ok("MSG", "lobby", "hello")

    owners = {}
    for player in (ana, bob) * 20:
        made = player.ok("NEW")
        owners[made["node"]] = made.match
        if len(owners) == 2:
            break
    follow(ana, lobby, lambda: set(owners.values()) <= set(lobby.matches))
    assert lobby.matches[owners["new"]]["terms"] == {"move": 300}
    assert "terms" not in lobby.matches[owners["old"]]
    assert set(lobby.matches) == {it["instanceID"] for it in bob.ok("LSG")["matches"]}
    assert get(new.connect(), f"/api/matches/{owners['old']}/record")[0] == 503

    old.player("cy")  # Nothing changes on the new node, so only asking again can show this.
    follow(ana, lobby, lambda: "cy" in lobby.players)
    assert "is down" not in new.log + old.log

    assert old.stop() == 0
    follow(ana, lobby, lambda: owners["old"] not in lobby.matches)
    old.program = new.program
    old.start()
    cluster.await_mesh([old, new])
    assert "clock.bank" in ana.ok("GMS")["matchOptions"]
    dee = old.player("dee")
    dee.ok("LOB"), dee.ok("MSG", "lobby", "upgraded")
    assert ana.update("lobbyMessage")["text"] == "upgraded"
