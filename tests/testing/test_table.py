import pytest

from tests.matches.games import Nim, Tally
from tests.support.examples import LANTERNS, THORNS
from tests.testing.blanks import Sevens
from tests.testing.faulty import Race
from tests.testing.support import variant
from tictac.games.tictactoe import TicTacToe
from tictac.testing import FakeTable


def test_a_match_by_script():
    table = FakeTable(TicTacToe()).expect("""
        bob> 5
        bob< ERROR not_your_turn It is ana's turn.
        ana> 5
        bob< … turn=$next board=.../.X./...
        cy< … turn=$next …
        bob> resign
    """)
    assert (table.finished, table.winners) == (True, ["ana"])


def test_a_match_by_calls():
    table = FakeTable(Nim(), ["x", "y", "z", "w"], options={"stones": "3"})
    assert (table.turn, table.legal("x"), table.legal("y")) == (["x"], ["1", "2"], [])
    assert table.attempt("x", "7").reason == "Take 1 or 2."
    assert table.attempt("nobody", "1").code == "not_a_player"
    table.time_out()
    table.play("y", "2")
    assert table.view("z").status == {"stones": 1, "mine": 2}
    assert table.view().status == {"stones": 1}


def test_joining_late():
    table = FakeTable(Tally())
    table.join("bob")
    assert table.expect("cy> (joins)").turn == ["ana", "bob", "cy"]
    with pytest.raises(AssertionError, match="Every seat is taken"):
        table.join("dee")


@pytest.mark.parametrize(
    ("script", "complaint"),
    [
        ("ana> 3", "You can play: 1, 2."),
        ("ana> 3\nana< …", "You can play"),
        ("ana> 1\nana< ERROR …", "ana got: +game=race"),
        ("ana> 1\nbob< … total=2", "total=1"),
    ],
)
def test_a_script_that_is_untrue_fails(script, complaint):
    with pytest.raises(AssertionError, match=complaint):
        FakeTable(Race()).expect(script)


def test_a_line_of_no_known_form_and_a_wrong_option_are_explained():
    with pytest.raises(ValueError, match="name> sent"):
        FakeTable(Race()).expect("ana plays 1")
    with pytest.raises(ValueError, match="no option called size"):
        FakeTable(Race(), options={"size": "3"})


def test_blanks_are_typed_filled_by_name_or_left_to_the_seed():
    table = FakeTable(Sevens()).expect("""
        ana> add 22
        ana< ERROR illegal_move For n, give a number from 1 to 21. The form is: add N
        ana> ADD 07
        bob< … total=7
    """)
    (action,) = table.actions("bob")
    assert table.attempt("bob", action.fill(n=8)).reason == "Add a multiple of 7."
    table.play("bob", action)
    table.play("ana", table.legal("ana")[0])
    assert table.view().status["total"] in range(21, 50, 7)


def test_the_seed_decides_the_deal_and_the_fillings():
    def passed(seed):
        table = FakeTable(THORNS, seed=seed).expect("ana> pass {cards}")
        return table.state.passed[0]

    assert passed(1) == passed(1) != passed(2)


def test_typed_options_and_roles():
    roles = {"ana": "Teal seeker", "dee": "Amber keeper"}
    table = FakeTable(LANTERNS, options={"extra": False}, roles=roles)
    assert (table.turn, table.state.roles[0]) == (["dee"], "Teal seeker")
    assert table.state.extra_guess is False
    with pytest.raises(ValueError, match="roles names zed, but the players are ana, bob"):
        FakeTable(LANTERNS, roles={"zed": "Teal seeker"})
    with pytest.raises(ValueError, match="deals is a number from 1 to 12"):
        FakeTable(THORNS, options={"deals": 13})


def test_a_latecomer_chooses_a_role():
    seen = []
    game = variant(
        Tally(),
        roles={"cat": 2, "dog": 1},
        join=lambda after, state, seat, joiner: seen.append(joiner.role) or after,
    )
    FakeTable(game).expect("bob> (joins as cat)")
    assert seen[-1] == "cat"


def test_one_of_several_runs_out_of_time():
    table = FakeTable(THORNS).expect("bob> (runs out of time alone)")
    table.time_out("dee")
    assert table.turn == ["ana", "cy"]
    table.expect("bob> (runs out of time alone)\nbob< ERROR not_your_turn …")
