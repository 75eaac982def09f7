import pytest

from tests.games.go.positions import GO, names
from tictac.games.go.handicap import handicap_stones, most_stones, star_points
from tictac.testing import FakeTable


def table(**options):
    return FakeTable(GO, options=options)


def test_the_defaults():
    assert table().view().fixed == {"size": 19, "komi": 7.5, "handicap": 0, "rules": "area"}


@pytest.mark.parametrize(
    ("options", "name", "value"),
    [
        ({"rules": "territory"}, "komi", 6.5),
        ({"handicap": "1"}, "komi", 0.5),
        ({"handicap": "4", "rules": "territory"}, "komi", 0.5),
        ({"handicap": "4", "komi": "5"}, "komi", 5),
        ({"komi": "6,5"}, "komi", 6.5),
        ({"komi": " +6.50 "}, "komi", 6.5),
        ({"komi": "6½"}, "komi", 6.5),
        ({"komi": ".5"}, "komi", 0.5),
        ({"komi": "0"}, "komi", 0),
        ({"komi": "-3.5"}, "komi", -3.5),
        ({"komi": "\N{MINUS SIGN}3"}, "komi", -3),
        ({"komi": ""}, "komi", 7.5),
        ({"rules": "Japanese"}, "rules", "territory"),
        ({"rules": "chinese"}, "rules", "area"),
        ({"size": "13x13"}, "size", 13),
        ({"size": "9\N{MULTIPLICATION SIGN}9"}, "size", 9),
    ],
)
def test_options_as_people_type_them(options, name, value):
    assert table(**options).view().fixed[name] == value


@pytest.mark.parametrize(
    ("options", "sentence"),
    [
        *[({"komi": it}, "whole or half points") for it in ("6.3", "nan", "inf", "1e2", "x", "-")],
        ({"komi": "82", "size": "9"}, "from -81 to 81"),
        *[({"size": it}, "from 9 to 19") for it in ("8", "20", "9x13")],
        ({"rules": "ing"}, "one of area, territory"),
        ({"handicap": "10"}, "from 0 to 9"),
        ({"handicap": "5", "size": "10"}, "10x10 board .* at most 4 handicap stones"),
    ],
)
def test_a_bad_option_is_refused_with_its_cause(options, sentence):
    with pytest.raises(ValueError, match=sentence):
        table(**options)


@pytest.mark.parametrize("size", range(9, 20))
def test_every_size_takes_its_handicap_and_white_then_starts(size):
    for handicap in range(2, most_stones(size) + 1):
        assert handicap_stones(size, handicap).bit_count() == handicap
    match = table(size=size, handicap=most_stones(size))
    assert match.turn == ["bob"]
    assert len(match.legal("bob")) == size * size - most_stones(size) + 1


def test_a_handicap_of_one_is_the_first_move():
    match = table(handicap=1)
    assert (match.turn, match.view().pieces) == (["ana"], [])


def test_the_usual_places():
    assert names(handicap_stones(19, 3)) == {"D4", "Q16", "D16"}
    assert names(handicap_stones(19, 6)) == {"D4", "Q16", "D16", "Q4", "D10", "Q10"}
    assert names(star_points(9)) == {"C3", "C7", "G3", "G7", "E5"}
    assert star_points(19) == handicap_stones(19, 9)
