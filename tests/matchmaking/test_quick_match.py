from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from tests.support.players import eventually


def test_twenty_who_queue_at_once_on_three_nodes_fill_ten_matches(cluster):
    nodes = cluster.start("abc")
    players = [nodes[n % 3].player(f"p{n}") for n in range(20)]

    with ThreadPoolExecutor(20) as pool:
        replies = list(pool.map(lambda player: player.ok("QUE", "tictactoe"), players))

    assert list(Counter(reply.match for reply in replies).values()) == [2] * 10
    assert len({reply["node"] for reply in replies}) > 1
    listed = [entry.split(":") for entry in players[0].ok("LSG").words[2:-1]]
    assert {entry[2] for entry in listed} == {"playing"}
    assert sorted(name for entry in listed for name in entry[4].split(",")) == sorted(
        player.name for player in players
    )


def test_nobody_meets_themselves(embed):
    node = embed()
    ana, bob = node.player("ana"), node.player("bob")
    first, second = ana.ok("QUE"), ana.ok("QUE")
    assert first.match != second.match
    assert [bob.ok("QUE").match, bob.ok("QUE").match] == [first.match, second.match]


def test_only_matches_that_the_matchmaker_started_are_filled(embed):
    node = embed()
    made = node.player("ana").ok("NEW")
    assert node.player("bob").ok("QUE").match != made.match


def test_a_match_that_was_filled_left_or_deserted_is_passed_over(embed):
    node = embed()
    ana, bob, cy, dee = map(node.player, ["ana", "bob", "cy", "dee"])
    filled, left, deserted = (ana.ok("QUE").match for _ in range(3))
    bob.ok("ACC", filled)
    ana.ok("PLA", left, "resign")
    ana.close()
    eventually(lambda: "ana" not in cy.ok("WHO").words)

    fresh = cy.ok("QUE")
    assert fresh.match not in (filled, left, deserted)
    assert dee.ok("QUE")["players"] == "cy,dee"


def test_queueing_goes_on_whichever_node_dies(cluster):
    a, b = cluster.start("ab")
    for dead, live in ((a, b), (b, a)):
        dead.kill()
        eventually(lambda live=live: live.sees() == {live.name})
        ana, bob = live.player(f"ana{live.name}"), live.player(f"bob{live.name}")
        assert ana.ok("QUE").match == bob.ok("QUE").match
        cluster.await_mesh([dead.start(), live])


def test_an_unknown_game_is_refused(embed):
    assert embed().player("ana").ask("QUE", "chess").code == "no_such_game"


def test_a_rematch_is_offered_and_seats_only_the_same_players(cluster):
    a, b = cluster.start("ab")
    ana, bob, cy = a.player("ana"), b.player("bob"), b.player("cy")
    old = ana.ok("NEW", "clock=77").match
    bob.ok("ACC", old)
    assert ana.ask("REM", old).code == "bad_argument"
    bob.ok("PLA", old, "resign")

    new = bob.ok("REM", old)
    assert bob.ok("REM", old).match == new.match
    offer = ana.update("rematchOffered")
    assert (offer.match, offer["from"]) == (old, "bob")
    assert cy.ask("REM", old).code == "not_a_player"
    assert cy.ok("QUE").match != new.match

    ana.ok("MOD", "json")
    state = ana.ok("REM", old)
    assert (state.match, state["phase"], state["clock"]["seconds"]) == (new.match, "playing", 77)
    assert state["userToPlay"] == bob.id


def test_people_are_paired_by_game_and_clock(embed):
    node = embed()
    asked = {
        "ana": "clock.bank=300 clock.increment=3 match.chat=separate",
        "bob": "clock.bank=300",
        "cy": "",
        "di": "clock.increment=3.0 clock.bank=300",
        "ed": "match.chat=separate",
        "flo": "clock.move=0",
    }
    found = {name: node.player(name).ok("QUE", "tictactoe", it) for name, it in asked.items()}
    seated = [it["players"] for it in found.values()]
    assert seated == ["ana", "bob", "cy", "ana,di", "cy,ed", "flo"]
