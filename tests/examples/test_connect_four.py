import pytest

from tests.support.examples import CONNECT_FOUR
from tictac.testing import FakeTable, check


def after(columns):
    table = FakeTable(CONNECT_FOUR)
    for column in columns:
        table.play(table.turn[0], column)
    return table


def test_it_passes_the_check():
    check(CONNECT_FOUR, matches=8, slow=10)


@pytest.mark.parametrize(
    ("columns", "winners"),
    [
        ("1212121", ["ana"]),
        ("14152627", ["bob"]),
        ("12233434464", ["ana"]),
        ("76655454424", ["ana"]),
        ("121212" "212121" "343434" "434343" "565656" "656565" "777777", []),
    ],
)  # fmt: skip
def test_endings(columns, winners):
    table = after(columns)
    assert (table.finished, table.winners) == (True, winners)


def test_a_full_column_is_refused():
    assert after("444444").attempt("ana", "4").reason == "You can play: 1, 2, 3, 5, 6, 7."
