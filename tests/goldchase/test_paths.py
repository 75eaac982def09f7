from goldchase.paths import route
from tests.goldchase.boards import POCKET, YARD


def test_the_way_to_the_nearest_goal():
    assert route(YARD, 10, {13, 43}) == "lll"
    assert route(YARD, 10, {10}) == ""
    assert route(YARD, 10, {POCKET}) is None


def test_a_detour_is_taken_around_what_is_to_be_avoided():
    assert route(YARD, 10, {12}, avoid={11}) == "jllk"


def test_with_no_way_around_the_fewest_are_crossed():
    assert route(YARD, 10, {12}, avoid={11, 19, 20}) == "ll"


def test_preferred_cells_break_ties_and_cause_no_detour():
    assert route(YARD, 10, {20}, prefer={11}) == "lj"
    assert route(YARD, 10, {20}, prefer={19}) == "jl"
    assert route(YARD, 10, {12}, prefer={20}) == "ll"
