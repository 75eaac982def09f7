import pytest

from tictac.openspiel.moves import LegalActions

TEXTS = {
    0: "[P0]Bid: 1",
    1: "882 - Bar/20*  8/2",
    2: "Bxc4+",
    3: "bxc4",
    4: "0",
    5: "twin",
    6: "twin",
    7: "Resign",
    8: "[a]",
    9: "",
}


def test_an_action_without_a_text_of_its_own_is_offered_by_number():
    moves = ["Bid: 1", "Bar/20* 8/2", "Bxc4+", "bxc4", "0", "#5", "#6", "#7", "#8", "#9"]
    legal = LegalActions(TEXTS)
    assert list(legal.moves().values()) == moves
    assert list(map(legal.find, moves)) == list(TEXTS)


@pytest.mark.parametrize(
    ("typed", "action"),
    [
        ("bid:1", 0),
        ("882 - Bar/20* 8/2", 1),
        ("Bxc4", 2),
        ("bxc4#", 3),
        ("BXC4", None),
        ("0", 4),
        ("#0", 0),
        ("6", 6),
        ("twin", None),
        ("10", None),
        ("#", None),
        ("²", None),
    ],
)
def test_what_is_typed(typed, action):
    assert LegalActions(TEXTS).find(typed) == action
