"""Blanks, options, roles and the time budget in a check's random matches."""

import itertools

import pytest

from tests.support.examples import LANTERNS
from tests.testing.blanks import Sevens
from tests.testing.faulty import NeverEnds, Race
from tests.testing.support import report, reproduce, variant
from tictac import Number, Option, Refusal, Text
from tictac.testing import Fault, check, checking


def test_other_fillings_are_tried_when_one_is_refused():
    found = report(variant(Sevens(), blank=Number(1, 200)))
    assert (found.findings, found.warnings) == ([], {})
    assert found.moves >= 4


def test_a_move_that_is_refused_however_it_is_filled_is_a_fault():
    (finding,) = report(variant(Sevens(), blank=Number(1, 6))).findings
    assert "no random filling of 'add {n}' was accepted" in str(finding)
    assert "The last got: Add a multiple of 7." in str(finding)


def test_a_text_that_nobody_could_guess_asks_for_examples():
    found = report(variant(Sevens(), blank=Text()), matches=1)
    assert found.findings == []
    assert "Give its Text examples" in found.warnings["fillings"]
    assert report(variant(Sevens(), blank=Text(examples=["7"]))).warnings == {}


@pytest.mark.parametrize(
    ("blank", "crash"),
    [
        (Number(1, 300), lambda word: 1 // (300 - int(word))),
        (Text(examples=["7"]), lambda word: int(word)),
    ],
    ids=["the end of a number", "a strange text"],
)
def test_fillings_that_an_author_forgets_are_tried(blank, crash):
    def play(after, state, seat, move):
        crash(move.split()[1])
        return after

    game = variant(Sevens(), blank=blank, play=play)
    finding = report(game).findings[0]
    with pytest.raises(Fault, match="play raised"):
        reproduce(game, finding)


OPTIONS = {
    "size": Option("Size", 3, 0, 9),
    "fog": Option("Fog", False),
    "pace": Option("Pace", "slow", choices=["slow", "fast"]),
}


@pytest.mark.parametrize(
    ("name", "value"), [("size", 0), ("size", 9), ("fog", True), ("pace", "fast")]
)
def test_each_typed_option_is_tried_at_its_ends_unless_it_is_given(name, value):
    def setup(state, setup):
        assert setup.options[name] != value
        return state

    game = variant(Race(), options=OPTIONS, setup=setup)
    (finding,) = report(game, matches=8).findings
    assert f"options={{'{name}': " in str(finding)
    with pytest.raises(Fault, match="setup raised"):
        reproduce(game, finding)
    assert report(game, matches=8, options={name: OPTIONS[name].default}).findings == []


def test_a_game_may_refuse_an_end_or_take_long_at_a_high_one():
    def setup(state, setup):
        return Refusal("Too small.") if setup.options["size"] == 0 else state

    assert report(variant(Race(), options=OPTIONS, setup=setup)).findings == []
    long = variant(NeverEnds(), options=OPTIONS)
    assert report(long, matches=1, seed=3, max_moves=20).findings == []
    assert report(long, matches=1, seed=1, max_moves=20).findings[0].fault.kind == "endless"


def test_players_choose_roles_in_any_order():
    def join(after, state, seat, joiner):
        assert seat != 0 or joiner.role.endswith("keeper")
        return after

    game = variant(LANTERNS, join=join)
    (finding,) = report(game, matches=3).findings
    assert "roles={" in str(finding)
    with pytest.raises(Fault, match="join raised"):
        reproduce(game, finding)


def test_the_time_budget_stops_a_match_and_says_so(monkeypatch, capsys):
    monkeypatch.setattr(checking, "monotonic", itertools.count().__next__)
    check(variant(NeverEnds()), seconds=10, slow=10)
    assert capsys.readouterr().out.startswith(
        "Warning: no match was played to its end in 10 s. The last was stopped after 10 moves."
    )
