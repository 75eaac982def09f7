import random

import pytest
from sgfmill.boards import Board

from tests.games.go.positions import (
    GO,
    WALLS,
    after,
    attempt,
    diagram,
    legal,
    opening,
    play,
)
from tictac import Outcome, Refusal
from tictac.engine import deltas
from tictac.games.go import rules
from tictac.games.go.points import NAMES, STRIDE, each, point_at
from tictac.testing import FakeTable, check

KO = "D5 E5 C4 F4 D3 E3 A9 D4 E4"
"""Black has just taken a ko at E4."""
COUNTING = f"{WALLS} pass B2 pass B3 pass pass"


@pytest.mark.parametrize("text", ["D4", "d4", "d 4", " D  4 ", "d-4", "D04", "\uff24\uff14"])
def test_every_spelling_of_a_point_is_stored_alike(text):
    assert GO.respell(opening(), 0, text) == "D4"


@pytest.mark.parametrize(
    ("text", "stored"), [("PASS", "pass"), ("Dead d 4", "dead D4"), ("Accept", "accept")]
)
def test_words_may_be_in_any_case(text, stored):
    assert GO.respell(opening(), 0, text) == stored


@pytest.mark.parametrize(
    ("moves", "move", "sentence"),
    [
        ("", "I5", "no column I"),
        ("", "K5", "K5 is off the board, which goes from A1 to J9"),
        ("", "A10", "off the board"),
        ("", "Z99", "off the board"),
        ("", "A0", "off the board"),
        ("", "4 4", "such as D4"),
        ("", "accept", "when both players have passed"),
        ("D4", "dead D4", "when both players have passed"),
        ("D4", "D4", "a stone on D4 already"),
        ("A2 J9 B1", "A1", "suicide"),
        ("A3 A1 B2 J9 B1", "A2", "suicide"),
        (KO, "D4", "takes the ko straight back"),
        (COUNTING, "C3", "Both players have passed"),
        (COUNTING, "pass", "Both players have passed"),
        (COUNTING, "dead C3", "no stone on C3"),
        (COUNTING, "dead", "such as: dead D4"),
    ],
)
def test_a_refusal_says_why(moves, move, sentence):
    state = after(moves)
    assert sentence in attempt(state, move).reason
    assert move not in legal(state)


def test_a_ko_can_be_retaken_after_a_threat_but_not_after_passes():
    assert after(f"{KO} J1 J2 D4").prisoners == (1, 1)
    assert "superko" in attempt(after(f"{KO} pass pass resume"), "D4").reason


def test_sending_two_and_returning_one_is_superko():
    state = diagram("""
        . X . X
        O O X X
    """)
    state = play(state, "J1", "J2", "A9", "C9")
    assert state.prisoners == (0, 2)
    assert "repeats the position after move 2" in attempt(state, "B9").reason
    assert "B9" not in legal(state)


@pytest.mark.parametrize("seed", range(3))
def test_random_play_agrees_with_sgfmill_and_a_plain_list_of_positions(seed):
    chance, state, board = random.Random(seed), opening(), Board(9)
    seen = {frozenset()}
    for number in range(250):
        color, allowed = "bw"[state.mover], {}
        for point in each(state.board ^ state.occupied) if number > 60 else ():
            trial = board.copy()
            trial.play(*divmod(point, STRIDE), color)
            position = frozenset(trial.list_occupied_points())
            allowed[NAMES[point]] = bool(trial.get(*divmod(point, STRIDE))) and position not in seen
        moves = legal(state)[:-1]
        for name, is_allowed in allowed.items():
            assert (name in moves) == is_allowed == (not isinstance(attempt(state, name), Refusal))
        if not moves:
            break
        state = play(state, chance.choice(moves))
        board.play(*divmod(state.last_move.point, STRIDE), color)
        seen.add(frozenset(stones := board.list_occupied_points()))
        for side, ours in zip("bw", state.stones, strict=True):
            assert {point_at(x, y) for it, (y, x) in stones if it == side} == set(each(ours))
    assert min(state.prisoners) > 0


def test_a_match_through_the_count():
    table = FakeTable(GO, options={"size": 9})
    for move in COUNTING.split():
        table.play(table.turn[0], move)
    table.expect("""
        ana< … turn=ana,bob stage=counting score=black:9,white:45.5 dead=- accepted=- …
        bob> accept
        ana< … accepted=white …
        ana> dead b3
        bob< … score=black:45,white:43.5 dead=B2,B3 accepted=- …
        bob> dead B2
        bob< … score=black:9,white:45.5 dead=- …
        bob> dead B2
        ana> accept
        ana> accept
        ana< … status=playing …
        bob> accept
        ana< … status=finished … score=black:45,white:43.5 … winner=ana reason=win
    """)


def test_whoever_has_accepted_is_off_the_clock_until_the_count_changes():
    state = after(COUNTING)
    assert GO.on_the_clock(state) == [0, 1]
    state = play(state, "accept", seat=0)
    assert GO.on_the_clock(state) == [1]
    assert "accept" not in legal(state, 0)
    assert GO.on_the_clock(play(state, "dead B2", seat=1)) == [0, 1]


@pytest.mark.parametrize("resumer", [0, 1])
@pytest.mark.parametrize(("moves", "mover"), [("D4 E5 pass pass", 0), ("D4 pass pass", 1)])
def test_whoever_passed_first_moves_after_a_resumption(moves, mover, resumer):
    state = play(after(moves), "dead D4", "accept", "resume", seat=resumer)
    assert (GO.turn(state), state.dead, state.accepted) == ((mover,), 0, ())
    assert play(state, "pass").stage == "play"
    assert play(state, "pass", "pass").stage == "counting"


def test_toggles_run_out_for_one_player_at_a_time():
    state = play(after(COUNTING), *["dead B2"] * rules.MOST_TOGGLES, seat=1)
    assert legal(state, 1) == ["accept", "resume"]
    assert "50 times" in attempt(state, "dead B2", seat=1).reason
    assert "dead B2" in legal(state, 0)


@pytest.mark.parametrize("counting", ["area", "territory"])
def test_a_player_who_is_refused_a_fair_count_gets_it_by_capturing(counting):
    state = after(COUNTING, rules=counting)
    fair = GO.view(play(state, "dead B2"), None).status["score"]
    state = play(state, *["resume", "pass", "pass"] * (rules.MOST_RESUMPTIONS - 1), "resume")
    assert "Capture the dead stones" in GO.view(state, None).caption
    for point in ("A2", "A3", "B1", "B4", "C2", "C3"):
        state = play(state, point, "pass")
    state = play(state, "pass")
    assert GO.outcome(state) == Outcome((0,))
    assert GO.view(state, None).status["score"] == fair


def test_a_match_has_only_so_many_moves(monkeypatch):
    monkeypatch.setattr(rules, "MOST_MOVES", 2)
    state = after("D4 E5")
    assert legal(state) == ["pass"]
    assert "only pass" in attempt(state, "F6").reason


def test_a_move_adds_little_to_the_store():
    chance, state = random.Random(1), opening(size=19)
    for _ in range(400):
        before, state = state, play(state, chance.choice(legal(state)[:-1]))
        assert len(deltas.shorten(GO.encode(before), GO.encode(state)).middle) in range(10, 180)
    assert GO.decode(GO.encode(state)) == state


def test_a_random_match_passes_the_check():
    check(GO, matches=1, options={"size": "9"}, slow=float("inf"))
