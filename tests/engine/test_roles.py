"""Choosing roles, and the results of teams."""

import pytest

from tests.support.examples import LANTERNS
from tictac import Setup
from tictac.engine import referee, roles
from tictac.engine.events import Begun, Joined, Left
from tictac.engine.state import Player
from tictac.games.tictactoe import TicTacToe


def joining(name, role=""):
    return Joined(name, name, {"match.role": role} if role else {})


def after(*changes, role="any"):
    match = referee.create(LANTERNS, "m", Player("ana", "ana"), Setup({"match.role": role}))
    for change in changes:
        match = referee.apply(LANTERNS, match, change)
    return match


def test_players_get_the_roles_that_they_chose_and_the_others_what_is_left():
    match = after(
        joining("bob"), joining("cy", "amber-keeper"), joining("dee"), Begun(), role="Teal seeker"
    )
    assert match.state.roles == {
        0: "Teal seeker",
        1: "Teal keeper",
        2: "Amber keeper",
        3: "Amber seeker",
    }
    assert match.turn == (2,)


def test_a_waiting_player_can_change_their_role_and_so_free_it():
    match = after(joining("ana", "any"), joining("bob", "Teal keeper"), role="Teal keeper")
    assert [it.role for it in match.seats if it] == ["", "Teal keeper"]


@pytest.mark.parametrize(
    ("role", "code", "said"),
    [
        ("Teal keeper", "full", "Teal keeper is taken."),
        ("cook", "bad_argument", "match.role is one of Amber keeper, Teal keeper"),
    ],
)
def test_a_role_that_cannot_be_had_is_refused(role, code, said):
    refusal = after(joining("bob", role), role="Teal keeper")
    assert refusal.code == code
    assert refusal.reason.startswith(said)


def test_a_match_does_not_begin_with_a_role_that_nobody_has():
    seekers = [joining(name, "Amber seeker") for name in ("bob", "cy", "dee")]
    refusal = after(*seekers, Begun(), role="Amber keeper")
    assert refusal.reason == "Somebody must choose Teal keeper and Teal seeker first."


def test_a_game_without_roles_says_so():
    refusal = referee.create(TicTacToe(), "m", Player("a", "a"), Setup({"match.role": "x"}))
    assert refusal.reason == "match.role is not for this game: it has no roles."


def test_a_resigners_teammate_does_not_win():
    match = after(*map(joining, ("bob", "cy", "dee")), Begun(), Left(0, "resign"))
    assert match.state.roles[0] == "Amber keeper"
    assert {match.state.roles[seat] for seat in match.winners} == {"Teal keeper", "Teal seeker"}
    assert match.scores[:4] == (0, 1, 0, 1)


def test_a_role_that_an_edit_has_removed_counts_as_no_choice():
    ana, today = Player("ana", "ana", role="red"), {"green": 1, "blue": 1}
    assert roles.chosen(today, "blue", [ana], seats=2) == "blue"
    assert roles.assign(today, [ana, Player("bob", "bob", role="blue")]) == ["green", "blue"]
