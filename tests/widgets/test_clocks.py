import pytest
from msgspec.structs import replace

from tests.widgets.support import BASE
from tictac import Board, Piece, Pos
from tictac.client import Bank, Terms
from tictac.drawing.durations import time_control
from tictac.widgets.changes import changed_cells
from tictac.widgets.clocks import LOW, bank_text, time_left

OVERTIME = replace(BASE, terms=Terms(bank=600, periods=3, period=30))


@pytest.mark.parametrize(
    ("bank", "elapsed", "shown", "low"),
    [
        (Bank(5, True, 3), 1, "0:04 +3\u00d730", False),
        (Bank(5, False, 3), 99, "0:05 +3\u00d730", False),
        (Bank(5, True, 3), 6, "0:29 (3)", False),
        (Bank(5, True, 3), 60, "0:05 (2)", True),
        (Bank(5, True, 3, True), 6, "0:29 (2)", False),
        (Bank(5, True, 1, True), 6, "0:00", True),
        (Bank(70, True), 11, "0:59", True),
        (Bank(200_000, True), 0, "2d 7h", False),
    ],
)
def test_a_bank_runs_down_into_its_periods(bank, elapsed, shown, low):
    text = bank_text(replace(OVERTIME, banks={"a": bank}), "a", elapsed)
    assert (text.plain.strip(), text.spans[0].style == LOW) == (shown, low)


def test_the_time_left_counts_the_periods():
    assert time_left(replace(OVERTIME, banks={"a": Bank(5, True, 2, True)}), 1) == 34


@pytest.mark.parametrize(
    ("terms", "words"),
    [
        (Terms(bank=300, increment=3), "5+3"),
        (Terms(bank=20, increment=1), "20 s + 1 s"),
        (Terms(bank=1200, periods=5, period=30), "20 min + 5\u00d730 s"),
        (Terms(move=86400), "1 day a move"),
        (Terms(move=90, bank=600), "10+0, 90 s a move"),
        (Terms(), ""),
    ],
)
def test_time_controls(terms, words):
    assert time_control(terms) == words


def test_without_marks_the_last_move_is_what_changed():
    stays = Piece("s", Pos(2, 2), "S")
    before, after = (
        replace(BASE, board=Board(3, 3), pieces={"m": Piece("m", Pos(x, 0), "M"), "s": stays})
        for x in (0, 1)
    )
    assert changed_cells(before, after) == {(0, 0), (1, 0)}
    assert not changed_cells(replace(before, phase="waiting"), after)
