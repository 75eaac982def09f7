from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tictac.cluster.messages import NodeReport
from tictac.cluster.placement import Placement

GAMES = {"a": {"nim"}, "b": {"nim"}, "c": {"nim", "go"}}


def reports(loads=(0, 0, 0), matches=(0, 0, 0), draining=""):
    return [
        NodeReport(name, "draining" if name in draining else "up", load, count, address=f"{name}:1")
        for name, load, count in zip("abc", loads, matches, strict=True)
    ]


def on_a(fresh):
    placement = Placement("a")
    placement.update(fresh, GAMES)
    return placement


def news(placement, count, game="nim"):
    return Counter(placement.for_new(game) for _ in range(count))


@pytest.mark.parametrize(
    ("loads", "plain", "for_a_match_on_c"),
    [
        ((0, 0, 0), "a", "c"),
        ((30, 10, 30), "a", "c"),
        ((31, 10, 30), "b", "c"),
        ((30, 10, 31), "a", "a"),
        ((31, 10, 31), "b", "b"),
        ((90, 20, 10), "c", "c"),
    ],
)
def test_loads_within_twenty_points_tie_and_a_tie_saves_a_hop(loads, plain, for_a_match_on_c):
    placement = on_a(reports(loads))
    assert placement.default == placement.for_match(None) == plain
    assert placement.for_match("c") == for_a_match_on_c


def test_news_fill_the_emptiest_nodes_first_with_no_stampede():
    placement = on_a(reports(matches=(10, 4, 0)))
    assert news(placement, 4) == {"c": 4}
    assert news(placement, 12) == {"b": 6, "c": 6}
    assert placement.for_new("nim") == "a"


def test_placed_matches_count_until_their_own_node_reports_again():
    a, b, c = reports(matches=(9, 0, 9))
    placement = on_a([a, b, c])
    assert news(placement, 9) == {"b": 9}
    placement.update([NodeReport("a", "up", matches=8), b, c], GAMES)
    assert placement.for_new("nim") == "a"
    placement.update([a, NodeReport("b", "up", matches=0), c], GAMES)
    assert news(placement, 9) == {"b": 9}


def test_a_game_goes_only_where_it_is_installed_however_busy():
    placement = on_a(reports((0, 0, 100)))
    assert news(placement, 3, "go") == {"c": 3}
    assert placement.for_new("chess") is None


def test_a_draining_node_is_passed_over():
    placement = on_a(reports((0, 90, 0), draining="ac"))
    assert placement.default == placement.for_match("c") == placement.for_new("nim") == "b"
    assert placement.for_new("go") is None
    assert placement.addresses() == ("b:1",)


def test_with_no_reports_commands_stay_put():
    placement = on_a([])
    assert (placement.default, placement.for_match("b")) == ("a", "a")


@given(st.tuples(*[st.integers(0, 100)] * 3), st.tuples(*[st.integers(0, 5)] * 3))
def test_nothing_goes_to_a_node_over_twenty_points_above_the_least_loaded(loads, matches):
    placement = on_a(reports(loads, matches))
    chosen = {placement.default, *map(placement.for_match, "abc"), *news(placement, 20)}
    assert chosen == {n for n, load in zip("abc", loads, strict=True) if load <= min(loads) + 20}
