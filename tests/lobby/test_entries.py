import pytest

from tictac.cluster.messages import Listing
from tictac.lobby.entries import clock_label, match_row, match_table
from tictac.protocol.terms import Terms


def listing(terms):
    return Listing("bcdfghjk2", "tictactoe", "waiting", True, 2, ["ana"], terms)


@pytest.mark.parametrize(
    ("terms", "label"),
    [
        (Terms(), "none"),
        (Terms(move=3 * 86400, slow=True), "3d/move"),
        (Terms(move=2_591_999), "2591999s/move"),
        (Terms(bank=300, increment=3), "5m+3s"),
        (Terms(bank=3600, periods=5, period=30), "1h+5x30s"),
        (Terms(move=0.5, bank=90), "90s, 0.5s/move"),
    ],
)
def test_clock_labels(terms, label):
    assert clock_label(terms) == label
    assert f"  {label}  " in match_table([listing(terms)])


def test_terms_always_have_a_move_clock_and_are_left_out_if_unknown():
    assert match_row(listing(Terms(bank=60)))["terms"] == {"bank": 60, "move": 0}
    assert "terms" not in match_row(listing(None))
    assert match_table([listing(None)]).split()[-2:] == ["-", "ana"]
