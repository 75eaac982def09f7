import json

import pytest

from chaos.checker import check
from chaos.record import Move, Step, Story, Told


def facts(board, reason=None):
    return json.dumps({"board": board, "reason": reason})


def sound():
    """ana and bob move once each, and bob wins."""
    states = [facts(""), facts("X"), facts("XO", "win")]
    return Story(
        told=[Told(name, seq, it) for seq, it in enumerate(states) for name in ("ana", "bob")],
        moves=[Move("ana", "1", 1), Move("bob", "2", 2)],
        history=[
            Step(0, states[0]),
            Step(1, states[1], "ana", "1"),
            Step(2, states[2], "bob", "2"),
        ],
    )


def kinds(story):
    return {violation.kind for violation in check({"m": story})}


def test_a_sound_story_passes():
    assert kinds(sound()) == set()


@pytest.mark.parametrize(
    ("part", "entry", "kind"),
    [
        ("told", Told("cy", 3, facts("XOX")), "lost"),
        ("told", Told("ana", 1, facts("X")), "lost"),
        ("told", Told("cy", 1, facts("O")), "forked"),
        ("moves", Move("ana", "3", 2), "lost"),
        ("history", Step(3, facts("XOO", "win"), "bob", "2"), "repeated"),
        ("history", Step(3, facts("XO", "timeout")), "unfinished"),
        ("history", Step(3, facts("XO", "abandoned")), "unfinished"),
        ("history", Step(3, facts("XO")), "unfinished"),
    ],
)
def test_one_wrong_entry_is_found(part, entry, kind):
    story = sound()
    getattr(story, part).append(entry)
    assert kinds(story) == {kind}


def test_another_move_in_the_place_of_an_acknowledged_one_is_a_loss():
    story = sound()
    story.moves[0] = Move("ana", "9", 1)
    assert kinds(story) == {"lost"}


def test_a_move_that_was_never_answered_may_count_or_not():
    story = sound()
    story.moves[1:] = [Move("bob", "2", None), Move("ana", "3", None)]
    assert kinds(story) == set()


def test_a_match_with_no_history_is_lost():
    assert kinds(Story(told=sound().told)) == {"lost", "unfinished"}


def test_only_a_stray_may_end_abandoned():
    assert kinds(Story(history=[Step(0, facts("", "abandoned"))], stray=True)) == set()
