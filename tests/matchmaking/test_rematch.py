import pytest

from tests.support.players import eventually


def finished_match(one, other):
    ana, bob = one.player("ana"), other.player("bob")
    old = ana.ok("NEW").match
    bob.ok("ACC", old)
    bob.ok("PLA", old, "resign")
    return ana, bob, old


@pytest.fixture
def ended(embed):
    node = embed()
    return node, *finished_match(node, node)


def test_there_is_no_rematch_once_its_offerer_has_said_bye(cluster):
    ana, bob, old = finished_match(*cluster.start("ab"))
    ana.ok("REM", old)
    ana.ok("BYE")
    eventually(lambda: "ana" not in bob.ok("WHO").words)
    refusal = bob.ask("REM", old)
    assert refusal.code == "bad_argument" and "ana has left" in refusal.text


def test_there_is_no_rematch_with_somebody_who_left_before_any_offer(ended):
    _, ana, bob, old = ended
    ana.ok("BYE")
    assert "ana has left" in bob.ask("REM", old).text


def test_the_offerer_is_told_when_the_other_leaves_without_answering(ended):
    _, ana, bob, old = ended
    new = ana.ok("REM", old).match
    bob.ok("BYE")
    notice = ana.update("message")
    assert (notice.match, notice["text"]) == (new, "bob has left without accepting the rematch.")


def test_accepting_an_offer_that_was_withdrawn_makes_a_new_one_and_says_so(ended):
    _, ana, bob, old = ended
    ana.ok("PLA", ana.ok("REM", old).match, "resign")
    new = bob.ok("REM", old).match
    assert "no longer stands" in bob.update("message")["text"]
    ana.update("rematchOffered")
    assert ana.ok("REM", old).match == new


def test_an_offerer_who_has_dropped_finds_the_rematch_accepted(ended):
    node, ana, bob, old = ended
    new = ana.ok("REM", old).match
    ana.close()
    eventually(lambda: "ana" not in bob.ok("WHO").words)
    assert bob.ok("REM", old).match == new
    assert node.player("ana", ana.token).ok("PLA", new, 5)["turn"] == "bob"
