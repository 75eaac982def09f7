import signal


def test_two_play_on_different_nodes_while_a_third_watches(cluster):
    a, b = cluster.start("ab", store="sqlite")
    ana, bob, cy = a.player("ana"), b.player("bob"), b.player("cy")
    match = ana.ok("NEW").match
    assert bob.ok("LSG").words[2] == f"{match}:tictactoe:waiting:1/2:ana"
    bob.ok("ACC", match)
    assert cy.ok("OBS", match)["players"] == "ana,bob"

    for player, cell in zip([ana, bob] * 3, "14253", strict=False):
        player.ok("PLA", ".", cell)

    assert [cy.update("stateChanged")["seq"] for _ in range(5)] == list("23456")
    for player in (ana, bob, cy):
        end = player.update("matchFinished")
        assert (end["board"], end["winner"], end["reason"]) == ("XXX/OO./...", "ana", "win")
    assert a.stop(signal.SIGTERM) == 0
    assert b.stop(signal.SIGINT) == 0
    assert "Traceback" not in a.log + b.log


def test_a_node_runs_without_uvloop(embed):
    node = embed()
    ana, bob = node.player("ana"), node.player("bob")
    bob.ok("ACC", ana.ok("NEW").match)
    assert ana.ok("PLA", ".", "2 2")["board"] == ".../.X./..."
