"""From a match's ending to results and new ratings, with no node."""

import random
from statistics import correlation

import pytest
from msgspec.structs import replace

from tests.ratings.support import Pairs, Party
from tictac import Setup
from tictac.engine import effects, referee, replay
from tictac.engine.events import Begun, Joined, Left, OfferMade, Played, TimedOut
from tictac.engine.state import Player
from tictac.games.tictactoe import TicTacToe
from tictac.protocol.terms import Terms
from tictac.ratings import outcomes
from tictac.ratings.model import Skill, rate
from tictac.ratings.requests import Finisher, RatedSide


def joins(players):
    return [Joined(f"p{n}", f"p{n}", account=True) for n in range(1, players)]


def played(game, *changes, rated=True):
    """The match after the changes. On the way, its log must say the same as its rules."""
    creator = Player("p0", "p0", account=True)
    match = referee.create(game, "m", creator, Setup(), terms=Terms(rated=rated))
    log = [replay.snapshot(game, match, 0)]
    for change in changes:
        match = referee.apply(game, match, change)
        log.append(effects.with_effect(change, match, game.encode(match.state), b""))
    assert effects.agree(list(effects.steps(log))[-1].match, match)
    assert replay.without_state(replay.snapshot(game, match, 1)) == replace(match, state=None)
    return match


def ending(game, *changes, rated=True):
    match = played(game, *changes, rated=rated)
    return outcomes.ending_of(game.name, match, outcomes.ask_rules(game, match))


def changes_of(end, **skills):
    """Each player's result and change of rating, in the order of their seats."""
    before = {it.player: Skill() for it in end.finishers} | skills
    after = before | rate(before, end.sides, end.finishers)
    finishers = sorted(end.finishers, key=lambda it: int(it.player[1:]))
    return [(it.result, round(after[it.player].mu - before[it.player].mu)) for it in finishers]


@pytest.mark.parametrize("change", [Left(0, "resign"), Left(0, "abandoned"), TimedOut()])
def test_an_even_first_match_moves_both_alike(change):
    assert changes_of(ending(TicTacToe(), *joins(2), change)) == [("losses", -79), ("wins", 79)]


def test_a_draw_brings_ratings_together():
    end = ending(TicTacToe(), *joins(2), OfferMade(0, "draw"), OfferMade(1, "draw"))
    assert changes_of(end) == [("draws", 0), ("draws", 0)]
    (_, stronger), (_, weaker) = changes_of(end, p0=Skill(1900))
    assert -stronger == weaker > 20


def test_those_who_did_not_win_are_placed_by_score():
    found = changes_of(ending(Party(), *joins(4), Begun(), Played(0, "5,9,1,7")))
    assert found == [("losses", -26), ("wins", 79), ("losses", -79), ("losses", 26)]


def test_sharing_a_win_with_far_weaker_players_costs_nothing():
    end = ending(Party(), *joins(4), Begun(), Played(0, "1,1,1,0"))
    assert changes_of(end, p0=Skill(2600))[0] == ("wins", 0)


def test_everybody_who_leaves_loses_in_full_however_many_do():
    leaving = [Left(seat, "resign") for seat in range(2, 25)]
    found = changes_of(ending(Party(), *joins(25), Begun(), *leaving, Played(0, "0,0")))
    assert [result for result, _ in found] == ["draws"] * 2 + ["losses"] * 23
    assert all(change > 0 for _, change in found[:2])
    assert all(change <= -79 for _, change in found[2:])


def test_the_last_to_leave_loses_too():
    found = changes_of(ending(Party(), *joins(2), Begun(), Left(0, "resign"), TimedOut()))
    assert found == [("losses", -79)] * 2


def test_leaving_before_the_start_is_no_loss():
    end = ending(Party(), *joins(3), Left(2, "resign"), Begun(), Played(0, "1,0"))
    assert [it.player for it in end.finishers] == ["p0", "p1"]


def test_somebody_who_leaves_and_joins_again_has_their_last_result():
    end = ending(Party(), *joins(2), Left(1, "resign"), *joins(2), Played(0, "0,0"), rated=False)
    assert ([it.result for it in end.finishers], end.sides) == (["draws", "draws"], [])


def test_a_team_wins_and_loses_together_but_for_a_leaver():
    whole = changes_of(ending(Pairs(), *joins(4), Played(0, "1,0,1,0")))
    assert whole == [("wins", 51), ("losses", -51)] * 2
    found = changes_of(ending(Pairs(), *joins(4), Left(2, "resign"), Played(0, "1,0,1,0")))
    assert [(result, change > 0) for result, change in found] == [
        ("wins", True),
        *[("losses", False)] * 3,
    ]
    found = changes_of(ending(Pairs(), *joins(4), Left(3, "resign"), Played(0, "1,0,1,0")))
    assert found[1][1] <= whole[1][1]


def test_a_larger_team_is_no_favourite():
    sides = [RatedSide(["a"], 2), RatedSide(["b", "c", "d"], 1)]
    finishers = [Finisher("a", "losses"), *(Finisher(it, "wins") for it in "bcd")]
    after = rate(dict.fromkeys("abcd", Skill()), sides, finishers)
    assert after["b"].mu - 1500 == pytest.approx((1500 - after["a"].mu) / 3)
    assert after["b"].mu > 1520


def test_a_leaver_keeps_their_achievements_as_plain_text():
    end = ending(Party(), *joins(3), Begun(), Left(2, "resign"), Played(0, "1,0"))
    earned = {it.player: it.achievements for it in end.finishers if it.achievements}
    assert earned == {"p2": {"Gone\\u0000": "Leave."}}


def test_an_aborted_match_does_not_count():
    game = TicTacToe()
    assert not outcomes.counts(referee.abort(game, played(game, *joins(2))))
    assert not outcomes.counts(played(game, Left(0, "resign")))
    assert outcomes.counts(played(game, *joins(2), Left(0, "abandoned")))


def test_ratings_find_true_strengths_on_the_scale_of_elo():
    dice, strengths = random.Random(1), {str(it): it for it in range(1100, 2000, 100)}
    skills = dict.fromkeys(strengths, Skill())
    for _ in range(900):
        a, b = dice.sample(list(strengths), 2)
        if dice.random() > 1 / (1 + 10 ** ((strengths[b] - strengths[a]) / 400)):
            a, b = b, a
        finishers = [Finisher(a, "wins"), Finisher(b, "losses")]
        skills |= rate(
            {a: skills[a], b: skills[b]}, [RatedSide([a], 1), RatedSide([b], 2)], finishers
        )
    assert correlation(list(strengths.values()), [it.mu for it in skills.values()]) > 0.95
    assert all(abs(skills[it].mu - strengths[it]) < 150 for it in strengths)
