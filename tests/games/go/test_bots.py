import subprocess
import sys
from random import Random

import pytest
from msgspec.structs import replace

from tests.games.go.positions import (
    GNUGO_GAMES,
    GO,
    WALLS,
    after,
    diagram,
    legal,
    names,
    opening,
    play,
    points,
)
from tictac import Chance, Outcome
from tictac.games.go import rules
from tictac.games.go.bot import gnugo, levels, search
from tictac.games.go.bot.agreement import counting_move, without_walls
from tictac.games.go.bot.gtp import converse
from tictac.games.go.bot.ownership import guess_ownership
from tictac.games.go.counting import count
from tictac.games.go.game import Go
from tictac.games.go.handicap import handicap_stones, most_stones

NO_HURRY = 100
"""Seconds. The search then stops by its count of playouts, and so the same on any machine."""
COUNTING = f"{WALLS} pass B2 pass pass"
SETTLED = """
    . X . X O . O . O
    X X X X O O O O O
    . . . X O . . . .
    . . . X O . . . .
    X X X X O O O O O
    . . . X O . . . .
    . O . X O . . . .
    . . . X O . . . .
    . . . X O . . . .
"""


@pytest.fixture(autouse=True)
def few_playouts(monkeypatch):
    monkeypatch.setattr(search, "PLAYOUTS", 12)
    monkeypatch.setattr(levels, "COUNTING_PLAYOUTS", 40)
    monkeypatch.setattr(levels, "_verdicts", {})


def using(program):
    game = Go()
    game.configure("gnugo", program)
    return game


def move_of(game, state, seat=0, level="strong", seed=0):
    return game.search_at_level(state, seat, level, NO_HURRY, Chance(b"%d" % seed))


def agreeable(state):
    return "pass" if state.stage == "play" else "accept"


def finish(state, choosers):
    """Play until the match ends, asking only the seats that it waits for."""
    for _ in range(400):
        if GO.outcome(state) is not None:
            return state
        seat = GO.on_the_clock(state)[-1]
        move = choosers[seat](state)
        assert move in legal(state, seat)
        state = play(state, move, seat=seat)
    raise AssertionError("the match did not end")


@pytest.mark.parametrize("level", [*GO.bot_levels, "strong"])
@pytest.mark.parametrize("seat", [0, 1], ids=["captures", "saves"])
def test_our_search_captures_and_saves_stones(level, seat):
    state = diagram("""
        . . . . . . . . .
        . . . . . . O . .
        . . X X X . . . .
        . X O O O . O . .
        . . X X X . . . .
        . . . . . . O . .
    """)
    state = play(state, "C2") if seat else state
    assert move_of(using("off"), state, seat, level) == "F6"


def test_our_search_does_not_run_from_a_ladder():
    state = diagram("""
        . . . . . . . . .
        . . O . . . . . .
        . O X . . . . . .
        . . O O . . . . .
    """)
    assert "D7" not in {move_of(using("off"), state, seed=seed) for seed in range(3)}


@pytest.mark.parametrize("level", ["easy", "strong"])
def test_our_search_passes_once_all_is_settled(level):
    assert move_of(using("off"), diagram(SETTLED), level=level) == "pass"


def test_our_search_closes_its_border_before_it_passes():
    state = diagram(SETTLED)
    state = replace(state, stones=(state.stones[0] ^ points("D1"), state.stones[1]))
    game = using("off")
    state = finish(state, [lambda it: move_of(game, it), agreeable])
    black, white = count(state).points
    assert black + white == 81 + 7.5
    assert black >= 35


def test_our_search_beats_random_moves():
    game, chance = using("off"), Random(1)

    def at_random(state):
        return chance.choice(legal(state)) if state.stage == "play" else "accept"

    state = finish(opening(), [at_random, lambda it: move_of(game, it, 1, "easy", it.move_count)])
    assert GO.outcome(state) == Outcome((1,))


def test_our_search_mostly_finds_gnu_gos_dead_stones():
    right = 0
    for game in (GNUGO_GAMES[seed] for seed in range(1, 13)):
        state = after(game["moves"], **game["options"])
        guess = guess_ownership(state, Random(0), 60, float("inf"))
        right += names(guess.dead(state, levels.CERTAINTY)) == set(game["dead"].split())
    assert right >= 11


def test_a_stone_that_closes_off_territory_is_not_given_up():
    game = GNUGO_GAMES[14]
    dead = points(game["dead"])
    assert names(dead ^ without_walls(after(game["moves"], **game["options"]), dead)) == {"D1"}


def test_a_bot_marks_the_dead_stones_of_both_sides_and_accepts():
    state, dead = after(f"{WALLS} H8 B2 pass pass"), points("B2 H8")
    for expected in ("dead H8", "dead B2", "accept"):
        assert counting_move(state, 0, dead) == expected
        state = play(state, expected, seat=0)


def test_a_bot_unmarks_its_living_group_twice_and_then_resumes():
    state = play(after(COUNTING), "dead B2", "accept", seat=0)
    for expected in ("dead E1", "dead E1", "resume"):
        state = play(state, "dead E5", "accept", seat=1)
        assert counting_move(state, 0, points("B2")) == expected
        state = play(state, expected, seat=0)


def test_a_bot_takes_what_the_other_side_gives_up():
    state = play(after(COUNTING), "dead B2", "dead F5", seat=1)
    assert counting_move(state, 0, points("B2")) == "accept"


@pytest.mark.parametrize("counting", ["area", "territory"])
@pytest.mark.parametrize("uses_engine", [False, True], ids=["ours", "gnugo"])
def test_a_bot_wins_against_a_player_who_never_admits_a_dead_stone(counting, uses_engine, request):
    game = using(request.getfixturevalue("engine") if uses_engine else "off")

    def stubborn(state):
        return "pass" if state.stage == "play" else "dead B3" if state.dead else "accept"

    # The engine learns a position from its moves.
    black, white = (sorted(names(it)) for it in diagram(SETTLED).stones)
    black += ["pass"] * (len(white) - len(black))
    moves = " ".join(f"{one} {other}" for one, other in zip(black, white, strict=True))
    state = after(moves, rules=counting, komi="-20")
    state = finish(state, [lambda it: move_of(game, it, level="medium"), stubborn])
    assert "B3" not in names(state.stones[1])
    assert len(state.resumptions) == (1 if counting == "area" else rules.MOST_RESUMPTIONS)
    assert GO.outcome(state) == Outcome((0,))


def test_two_bots_that_disagree_still_finish():
    def bot(seat, dead):
        return lambda it: "pass" if it.stage == "play" else counting_move(it, seat, dead)

    state = finish(after(COUNTING), [bot(0, points("B2")), bot(1, 0)])
    assert len(state.resumptions) == rules.MOST_RESUMPTIONS


def test_gnu_go_answers_about_a_handicap_game(engine):
    game = GNUGO_GAMES[3]
    assert game["options"]["handicap"]
    state = after(" ".join(game["moves"].split()[:10]), **game["options"])
    assert gnugo.gnugo_move(engine, state, (1, 2), False, 1, NO_HURRY) is not None
    state = after(game["moves"], **game["options"])
    assert gnugo.gnugo_dead_stones(engine, state, NO_HURRY) == points(game["dead"])


def test_handicap_stones_stand_where_gnu_go_puts_them(engine):
    cases = [(size, it) for size in range(9, 20) for it in range(2, most_stones(size) + 1)]
    lines = [it for size, n in cases for it in (f"boardsize {size}", f"fixed_handicap {n}")]
    answers = converse([engine, "--mode", "gtp"], lines, NO_HURRY)[1::2]
    assert [points(it) for it in answers] == [handicap_stones(*case) for case in cases]


def test_a_program_that_is_no_engine_leaves_the_move_to_our_search():
    state = after("E5 E4")
    assert move_of(using(sys.executable), state) == move_of(using("off"), state)


def test_an_engine_that_hangs_is_ended():
    assert converse([sys.executable, "-ISc", "import time; time.sleep(999)"], ["one"], 0.05) == []


def test_the_whole_answers_of_an_engine_that_was_late_are_kept(monkeypatch):
    def late(program, timeout, **_):
        raise subprocess.TimeoutExpired(program, timeout, b"= D4\r\n\r\n= Q1")

    monkeypatch.setattr(subprocess, "run", late)
    assert converse(["engine"], ["one", "two"], 1) == ["D4"]


def test_answers_end_at_the_first_failure():
    script = "print('= D4\\n\\n? illegal move\\n\\n= Q16\\n')"
    assert converse([sys.executable, "-ISc", script], ["a", "b", "c"], NO_HURRY) == ["D4"]


@pytest.mark.parametrize(("key", "value"), [("gnugo", "/no/such/program"), ("level", "3")])
def test_a_bad_setting_names_the_good_one(key, value):
    with pytest.raises(ValueError, match="gnugo"):
        Go().configure(key, value)
