from random import Random

import pytest
from msgspec.structs import replace

from tests.games.go.positions import (
    GNUGO_GAMES,
    WALLS,
    after,
    diagram,
    names,
    opening,
    play,
    points,
)
from tictac.games.go.bot import gnugo, ownership
from tictac.games.go.counting import count, enclosed_by
from tictac.games.go.points import beside, parts

SEKI_WITH_EYES = """
    . X . O . O X . .
    X X X O O O X . .
    O O O X X X X . .
    . . O X . . . . .
    . . O X . . . . .
    . . O X . . . . .
    . . O X . . . . .
    . . O X . . . . .
    . . O X . . . . .
"""
SEKI_WITH_LARGE_EYES = """
    . . X . O . . O X
    X X X X O O O O X
    O O O O X X X X X
    . . . O X . . . .
    . . . O X . . . .
    . . . O X . . . .
    . . . O X . . . .
    . . . O X . . . .
    . . . O X . . . .
"""
SEKI_WITHOUT_EYES = """
    . O O O . X O . .
    X X X X X X O . .
    O O O O O O O . .
    . . . . . . . . .
    O O O O O O O O O
    X X X X X X X X X
"""
SEKI_OF_THREE_GROUPS = """
    . X . O O O . X .
    X X X O O O X X X
    O O O X X X O O O
    . . O X . X O . .
    . . O X . X O . .
    . . O X . X O . .
    . . O X . X O . .
    . . O X . X O . .
    . . O X . X O . .
"""
OPEN_NEUTRAL_POINTS = """
    . X . O . O . . .
    X X . O O O . . .
    . X . O . O . . .
    X X . O O O . . .
    X . . . . . . . .
"""
JOINED_ONLY_BY_NEUTRAL_POINTS = """
    . . X . X . O . .
    . . X X X . O . .
    . . . . . . O O O
    X X X X . O . . .
    . . . X . O . . .
    . . . X . O . . .
    . . . X . O . . .
    . . . X . O . . .
    . . . X . O . . .
"""

GNUGO_DIFFERS = {
    # It calls D1 dead, yet counts the territory that D1 alone closes off.
    14: "W+7.5",
    # It leaves points that one side's living stones surround out of the territory.
    124: "B+25.5",
    193: "W+28.5",
}
"""The games that GNU Go counts otherwise, with our result. docs/go.md explains them."""


@pytest.mark.parametrize(
    ("position", "eyes"),
    [
        (SEKI_WITH_EYES, "A9 E9"),
        (SEKI_WITH_LARGE_EYES, "A9 B9 F9 G9"),
        (SEKI_OF_THREE_GROUPS, "A9 J9"),
        (SEKI_WITHOUT_EYES, ""),
        (OPEN_NEUTRAL_POINTS, ""),
        (JOINED_ONLY_BY_NEUTRAL_POINTS, ""),
    ],
)
def test_only_eyes_in_seki_count_by_area_and_not_by_territory(position, eyes):
    area, territory = (count(diagram(position, rules=it)).territory for it in ("area", "territory"))
    assert names(sum(area) ^ sum(territory)) == set(eyes.split())


def test_the_sekis_that_random_play_ends_in_are_those_that_gnu_go_sees(engine):
    empty, chance, with_eyes = opening(rules="territory"), Random(1), 0
    for number in range(800):
        stones = ownership._play_out(empty, number % 2, chance)
        enclosed = sum(enclosed_by(stones, empty.board))
        if sum(stones) + enclosed == empty.board:
            continue
        sides = zip("bw", stones, strict=True)
        setup = [f"play {color} {name}" for color, it in sides for name in sorted(names(it))]
        questions = ["level 1", "final_status_list seki", "final_status_list dead"]
        *_, in_seki, dead = gnugo.ask(engine, empty, setup + questions, 100)
        if in_seki and not dead:
            eyes = sum(region for region in parts(enclosed) if beside(region) & points(in_seki))
            assert sum(count(replace(empty, stones=stones)).territory) == enclosed ^ eyes
            with_eyes += bool(eyes)
    assert with_eyes >= 10


def test_a_dead_stone_is_a_prisoner_and_its_point_is_territory():
    state = after(f"{WALLS} pass B2 pass pass", rules="territory")
    assert count(play(state, "dead B2")).points == (36 + 1, 27 + 6.5)


def test_an_empty_board_is_nobodys():
    assert count(after("pass pass")).points == (0, 7.5)


@pytest.mark.parametrize(
    ("rules", "handicap", "white"),
    [("area", 0, 0), ("area", 1, 0), ("area", 2, 2), ("area", 9, 9), ("territory", 9, 0)],
)
def test_white_is_paid_for_handicap_stones_by_area_only(rules, handicap, white):
    assert count(after("pass pass", rules=rules, handicap=handicap, komi="0")).points[1] == white


def test_the_counts_of_games_that_gnu_go_played():
    differing = {}
    for seed, game in GNUGO_GAMES.items():
        state = after(game["moves"], **game["options"])
        assert state.stage == "counting"
        result = count(replace(state, dead=points(game["dead"]))).result
        if result != game["result"].removesuffix(".0"):
            differing[seed] = result
    assert differing == GNUGO_DIFFERS
