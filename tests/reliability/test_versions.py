"""Rules that change while people play, on real nodes."""

from pathlib import Path

from tests.reliability.party import settle
from tests.support.players import eventually

LADDER = ["--game", str(Path(__file__).with_name("ladder.py"))]
SOON = ["--takeover-after", "2"]
WON = ["2:played:ana:3", "3:played:bob:1", "4:played:ana:3"]


def start(node, rules):
    """Start a node, with a hash seed of its own and that edition of the game, or with none."""
    node.flags = [it for it in node.flags if it not in LADDER] + (LADDER if rules else [])
    seed = int(node.cluster.environment.get("PYTHONHASHSEED", 0)) + 1
    node.cluster.environment.update(LADDER=rules, PYTHONHASHSEED=str(seed))
    return node.start()


def play(ana, bob, *moves):
    match = ana.ok("NEW", "ladder").match
    bob.ok("ACC", match)
    for number, move in enumerate(moves):
        (ana, bob)[number % 2].ok("PLA", match, move, f"key=k{number}")
    return match


def check_won(player, match):
    """The match that ana won by 3, 1 and 3 gives its moves and result. Returns its heights."""
    state = settle(player, "OBS", match)
    assert (state["status"], state["winner"], state["reason"]) == ("finished", "ana", "win")
    assert player.ok("HIS", match).words[-4:-1] == WON
    player.ok("MOD", "json")
    states = [step["state"] for step in player.ok("HIS", match)["steps"]]
    player.ok("MOD", "text")
    assert [it["phase"] for it in states] == ["waiting", *["playing"] * 3, "finished"]
    return [it["status"].get("at") for it in states[2:]]


def test_matches_go_on_after_crashes_through_an_edit_and_a_new_version(cluster):
    node = start(cluster.add("a", store="sqlite"), "First")
    ana, bob = node.player("ana"), node.player("bob")
    over, match = play(ana, bob, 3, 1, 3), play(ana, bob, 2, 1)

    def crash_into(rules):
        node.kill()
        start(node, rules)
        assert check_won(node.player("cy"), over) == ["3-0", "3-1", "6-1"]
        return node.player("ana", ana.token), node.player("bob", bob.token)

    assert crash_into("First")[0].ok("OBS", match)["at"] == "2-1"
    assert "edited" not in node.log

    ana, bob = crash_into("Doubled")
    assert ana.ok("PLA", match, 2, "key=k0")["at"] == "2-1"
    assert ana.ok("PLA", match, 1)["at"] == "4-1"
    assert f"Match {match} goes on as its players saw it" in node.log

    ana, bob = crash_into("Second")
    assert f"Match {match} is migrated from version 1 of ladder to version 2." in node.log
    assert bob.ok("PLA", match, 1)["at"] == "4-3"
    bob.ok("MOD", "json")
    steps = bob.ok("HIS", match)["steps"]
    assert [it["state"]["status"]["at"] for it in steps[2:]] == ["2-0", "2-1", "4-1", "4-3"]
    assert [it["move"] for it in steps[2:]] == [None, "1", None, "1"]
    assert "set aside" not in node.log


def test_a_migration_that_hangs_loses_nothing_and_everybody_is_told(cluster):
    node = start(cluster.add("a", "--limit", "rule-seconds=0.3", store="sqlite"), "First")
    ana, bob = node.player("ana"), node.player("bob")
    over, matches = play(ana, bob, 3, 1, 3), [play(ana, bob, 2, 1) for _ in range(5)]
    assert node.stop() == 0

    ana = start(node, "Hanging").player("ana", ana.token)
    cause = "migrate_state to version 2 ran too long"
    told = [ana.update("message") for _ in matches]
    assert {it.match for it in told} == set(matches) and all(cause in it["text"] for it in told)
    assert cause in ana.ask("PLA", matches[0], 1).text
    listed = cluster.run("matches", "--node", node.address).stdout
    assert f"{matches[0]} is set aside: {cause}" in listed and "ana,bob" in listed
    assert check_won(ana, over) == [None] * 3
    assert node.log.count("were interrupted") == 3

    node.kill()
    ana = start(node, "First").player("ana", ana.token)
    assert {ana.ok("PLA", match, 1)["at"] for match in matches} == {"3-1"}
    assert check_won(ana, over) == ["3-0", "3-1", "6-1"]


def test_nodes_with_other_rules_take_matches_over(cluster, database):
    def join(name, rules, peer):
        node = cluster.add(name, *SOON, "--peers", peer.address, store=database)
        cluster.await_mesh([peer, start(node, rules)])
        return node

    a = start(cluster.add("a", *SOON, store=database), "First")
    ana, bob = a.player("ana"), a.player("bob")
    match = play(ana, bob, 2, 1)

    b = join("b", "Second", a)
    ana, bob = b.player("ana", ana.token), b.player("bob", bob.token)
    a.kill()
    assert ana.update("stateChanged", node="b")["at"] == "2-1"
    assert settle(ana, "PLA", match, 1, "key=new")["at"] == "4-1"

    c = join("c", "First", b)
    bob = c.player("bob", bob.token)
    assert b.stop() == 0
    told = bob.update("message")
    assert told["match.aside"] == "yes" and "version 2 of the rules, not 1" in told["text"]

    assert c.stop() == 0
    assert settle(start(b, "Second").player("bob", bob.token), "PLA", match, 1)["at"] == "4-3"


def test_a_shared_store_gives_finished_matches_when_no_node_has_their_game(cluster, database):
    node = start(cluster.add("a", *SOON, store=database), "First")
    ana, bob = node.player("ana"), node.player("bob")
    # Nobody confirms the result, so the match is finished but not closed.
    running, over = play(ana, bob, 2), play(ana, bob, 3, 1, 3)
    node.kill()

    cy = start(node, "").player("cy")
    assert check_won(cy, over) == [None] * 3
    eventually(lambda: "waits for a node that has the game ladder" in cy.ask("OBS", running).text)
