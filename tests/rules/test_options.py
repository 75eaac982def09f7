import pytest

from tictac import Option
from tictac.rules.options import read_options

KNOWN = {
    "deals": Option("Deals", 3, low=1, high=12),
    "jokers": Option("Jokers", False),
    "map": Option("Map", "old town", choices=["old town", "Harbour"]),
    "note": "Any text.",
}
DEFAULTS = {"deals": 3, "jokers": False, "map": "old town"}


@pytest.mark.parametrize(
    ("given", "changed"),
    [
        ({}, {}),
        ({"deals": "12", "jokers": "Yes"}, {"deals": 12, "jokers": True}),
        ({"deals": "01", "jokers": "off"}, {"deals": 1}),
        ({"map": "harbour", "note": "7"}, {"map": "Harbour", "note": "7"}),
        ({"map": "Old_Town"}, {}),
    ],
)
def test_the_rules_get_values_of_the_options_types(given, changed):
    assert read_options(KNOWN, given) == DEFAULTS | changed


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"deals": "13"}, "deals is a number from 1 to 12."),
        ({"deals": "0"}, "deals is a number from 1 to 12."),
        ({"deals": "2.5"}, "deals is a number from 1 to 12."),
        ({"jokers": "maybe"}, "jokers is yes or no."),
        ({"map": ""}, "map is one of old town, Harbour."),
    ],
)
def test_another_value_is_refused_with_what_is_allowed(given, said):
    refusal = read_options(KNOWN, given)
    assert (refusal.code, refusal.reason) == ("bad_argument", said)
