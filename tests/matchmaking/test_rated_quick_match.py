import pytest
from sqlalchemy import insert

from tests.ratings.support import RATED, Pairs, a_win
from tests.support.club import member
from tests.support.players import eventually
from tictac.accounts.tables import blocks
from tictac.matchmaking import quick_match, rated_seeks, requeueing
from tictac.matchmaking.rated_seeks import RatedSeek
from tictac.store.records.request import RecordsWrite
from tictac.store.records.transaction import answers


class AddTheBlock(RecordsWrite[None], frozen=True):
    account: str
    name: str


@answers
def add_the_block(tx, request: AddTheBlock):
    tx.run(insert(blocks).values(account=request.account, folded=request.name))


@pytest.fixture
def widen(monkeypatch):
    """The gap stays as it starts, until this is called."""
    monkeypatch.setattr(requeueing, "REPORT_EVERY", 0.05)
    monkeypatch.setattr(rated_seeks, "GAP_A_SECOND", 0)
    monkeypatch.setattr(rated_seeks, "ANYBODY_AFTER", 1000)
    return lambda: monkeypatch.setattr(rated_seeks, "ANYBODY_AFTER", 0)


def set_apart(club, strong, weak, game="tictactoe"):
    for n in range(5):
        club.run(a_win(f"{strong.name}{n}", strong.id, weak.id, game))


def test_the_gap_widens_with_the_longer_wait():
    old, far = RatedSeek(1500, 0, {"a": "a"}), RatedSeek(1900, 9, {"b": "b"})
    assert [far.suits(old, now) for now in (9, 10)] == [False, True]
    assert RatedSeek(9000, 20, {"c": "c"}).suits(old, 20)
    assert not old.suits(old, 99)


def test_only_the_later_match_moves_and_only_to_one_that_still_reports():
    waiting = {"x": RatedSeek(1, 5, {"a": "a"}, reported=9), "y": RatedSeek(1, 0, {"b": "b"})}
    assert not rated_seeks.should_move(waiting, "x", 9)
    waiting["y"].reported = 8
    assert [rated_seeks.should_move(waiting, it, 9) for it in "xy"] == [True, False]


def test_the_closest_rating_is_chosen_and_unrated_players_are_kept_apart(club, widen):
    node = club.start("a")
    ana, bob, cy, dee = (member(node, name) for name in ("ana", "bob", "cy", "dee"))
    set_apart(club, ana, bob)
    club.run(a_win("m", dee.id, cy.id))
    strong, weak = ana.ok("QUE", RATED).match, bob.ok("QUE", RATED).match
    assert len({strong, weak, cy.ok("QUE").match}) == 3
    assert (cy.ok("QUE", RATED).match, dee.ok("QUE", RATED).match) == (weak, strong)


def test_two_who_wait_are_paired_with_no_further_command(club, widen):
    a, b = club.start("a"), club.start("b")
    ana, bob = member(a, "ana"), member(b, "bob")
    set_apart(club, ana, bob)
    first, second = ana.ok("QUE", RATED).match, bob.ok("QUE", RATED).match
    assert first != second
    widen()

    assert ana.update("stateChanged", status="playing", players="ana,bob").match == first
    assert bob.update("matchFinished", **{"match.ending": "requeued"}).match == second
    assert bob.update("requeued", to=first).match == second
    ana.ok("PLA", first, 1)
    bob.update("stateChanged", turn="bob")
    bob.ok("PLA", ".", "resign")
    assert bob.update("ratingChanged", games="6").match == first


def test_a_matchmaker_that_has_forgotten_them_learns_of_those_who_wait(club, widen):
    node = club.start("a")
    ana, bob = member(node, "ana"), member(node, "bob")
    set_apart(club, ana, bob)
    waiting = {it.ok("QUE", RATED).match for it in (ana, bob)}
    names = (f"n{number}" for number in range(99))
    parts = node.node.parts

    def takes_over(name):
        known = type(parts.catalogue)()
        known.by_node = dict.fromkeys(("a", name), parts.catalogue.by_node["a"])
        return quick_match.matchmaker_node(known, (), "tictactoe") == name

    club.start(next(filter(takes_over, names)))
    widen()
    # The new matchmaker tells their ages only to within the time that a report takes.
    [match] = {it.update("stateChanged", status="playing").match for it in (ana, bob)}
    assert match in waiting


def test_two_half_full_tables_become_one(club, widen):
    node = club.start("a", Pairs())
    players = [member(node, name) for name in ("ana", "bob", "cy", "dee")]
    set_apart(club, *players[:2], "pairs")
    set_apart(club, *players[2:], "pairs")
    matches = [it.ok("QUE", "pairs", RATED).match for it in players]
    assert matches[:2] == matches[2:] != matches[1::-1]
    widen()
    assert {it.update("stateChanged", status="playing").match for it in players} == {matches[0]}


def test_a_player_who_can_not_be_moved_is_told(club, widen, monkeypatch):
    node = club.start("a")
    ana, bob = member(node, "ana"), member(node, "bob")
    set_apart(club, ana, bob)
    _, second = ana.ok("QUE", RATED), bob.ok("QUE", RATED).match
    monkeypatch.setattr(quick_match, "MAX_WAITING", 0)
    widen()
    assert bob.update("requeued", to="-").match == second


def test_a_slow_match_takes_any_rating_at_once(club, widen):
    node = club.start("a")
    ana, bob = member(node, "ana"), member(node, "bob")
    set_apart(club, ana, bob)
    assert len({it.ok("QUE", RATED, "clock.bank=86400").match for it in (ana, bob)}) == 1


def test_nobody_meets_a_player_whom_they_have_blocked(club, widen):
    node = club.start("a")
    ana, bob, cy = (member(node, name) for name in ("ana", "Bob", "cy"))
    club.run(AddTheBlock(ana.id, "bob"))
    widen()
    matches = [it.ok("QUE", RATED).match for it in (ana, bob, ana, cy)]
    assert len(set(matches)) == 3
    assert matches[3] == matches[0]


def test_with_the_records_away_players_are_queued_anyway(club):
    _, b = club.start("a"), club.start("b")
    ana, bob = member(b, "ana"), member(b, "bob")
    set_apart(club, ana, bob)
    club.stop("a")
    match = ana.ok("QUE", RATED).match
    assert bob.ok("QUE", RATED).match == match
    assert ana.ask("PRF").code == "unavailable"
    bob.ok("PLA", match, "resign")

    club.start("a")
    assert ana.update("ratingChanged", games="6").match == match
    assert eventually(lambda: bob.ask("PRF").fields.get("results")) == "tictactoe:0/0/6"
