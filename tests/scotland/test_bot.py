"""Seeded matches, so each count is the same on every run."""

import pytest

from tests.scotland.games import YARD, Match
from tictac import Chance

MATCHES = 100


def strong(match, seat, chance):
    return YARD.suggest(match.view(seat), seat, match.legal(seat), chance)


def random(match, seat, chance):
    return chance.choice(match.legal(seat))


def captures(fugitive, detective, detectives, matches=MATCHES):
    """How many matches the detectives win, and how many rounds all the matches take."""
    chance, won, rounds = Chance(b"yard"), 0, 0
    for _ in range(matches):
        match = Match(detectives)
        while match.current.turn:
            seat, chance = match.current.turn[0], chance.next()
            action = (detective if seat else fugitive)(match, seat, chance)
            assert match.move(seat, action.move) is None
        won += 0 not in match.current.winners
        rounds += match.status["round"]
    return won, rounds


def test_strong_detectives_need_fewer_rounds_for_a_capture_than_random_ones():
    won, rounds = captures(random, strong, 3)
    luck, lucks_rounds = captures(random, random, 3)
    assert won > luck
    assert rounds / won < 0.8 * lucks_rounds / luck


@pytest.mark.parametrize("detective", [random, strong])
def test_a_strong_fugitive_nearly_always_gets_away_from_three(detective):
    assert captures(strong, detective, 3, matches=20)[0] <= 1


def test_a_detective_goes_where_a_fugitive_who_was_just_seen_can_go():
    match = Match().play((43, 1), (44, 1), (45, 1))
    within_reach = {action.move for action in match.legal(0)}
    assert {strong(match, 1, Chance(bytes([n]))).move for n in range(30)} <= within_reach


def test_detectives_on_one_square_spread_out():
    match = Match(5)
    assert len({strong(match, seat, Chance()).move for seat in range(1, 6)}) == 5


def test_a_fugitive_is_not_predictable():
    assert len({strong(Match(), 0, Chance(bytes([n]))).move for n in range(30)}) > 1


def test_strong_bots_catch_a_fugitive_who_never_moves(cluster):
    (node,) = cluster.start("a")
    ana = node.player("ana")
    state = ana.ok("NEW", "scotland")
    for _ in range(5):
        state = ana.ok("BOT", ".", "level=strong")
    while state["status"] == "playing":
        closed = str(int(state["round"]) + 1)
        if (state := ana.ok("PLA", ".", 42))["round"] != closed:
            state = ana.update("stateChanged", round=closed)
    assert "42" in state["detectives"].split(",")
    assert len(state["winner"].split(",")) == 5
