import pytest

from tests.matches.games import Nim, Tally
from tests.testing.faulty import Race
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
