import pytest

from tictac.client import Bank, Clock, State, Terms
from tictac.engines.timing import move_time


@pytest.mark.parametrize(
    ("clock", "terms", "bank", "planned", "limit"),
    [
        (None, None, None, 1, 600),
        (Clock(10, 9), None, None, 3, 9),
        (Clock(86_400, 86_400), None, None, 60, 86_400),
        (None, Terms(bank=300, increment=2), Bank(300), 11, 300),
        (None, Terms(bank=60, increment=30), Bank(3), 0.6, 3),
        (Clock(3, 3), Terms(bank=300), Bank(300), 1, 3),
        (None, Terms(bank=60, periods=2, period=30), Bank(30, periods=2), 11, 90),
        (None, Terms(bank=60, periods=2, period=30), Bank(24, True, 2, True), 8, 54),
    ],
)
def test_the_time_for_a_move_is_well_inside_every_clock(clock, terms, bank, planned, limit):
    state = State(
        match="m",
        game="chess",
        seq=1,
        phase="playing",
        seat=1,
        seat_numbers={"other": 0, "own": 1},
        clock=clock,
        terms=terms,
        banks={"other": Bank(1), "own": bank} if bank else {},
    )
    assert move_time(state) == pytest.approx((planned, limit))
