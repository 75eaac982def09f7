import json

import pytest

from chaos.checker import check
from chaos.record import MatchLog, SeenState, SentMove, Step


def facts(board, reason=None):
    return json.dumps({"board": board, "reason": reason})


def valid_log():
    """ana and bob move once each, and bob wins."""
    states = [facts(""), facts("X"), facts("XO", "win")]
    return MatchLog(
        told=[SeenState(name, seq, it) for seq, it in enumerate(states) for name in ("ana", "bob")],
        moves=[SentMove("ana", "1", 1), SentMove("bob", "2", 2)],
        history=[
            Step(0, states[0]),
            Step(1, states[1], "ana", "1"),
            Step(2, states[2], "bob", "2"),
        ],
    )


def kinds(log):
    return {violation.kind for violation in check({"m": log})}


def test_a_valid_log_passes():
    assert kinds(valid_log()) == set()


@pytest.mark.parametrize(
    ("part", "entry", "kind"),
    [
        ("told", SeenState("cy", 3, facts("XOX")), "lost"),
        ("told", SeenState("ana", 1, facts("X")), "lost"),
        ("told", SeenState("cy", 1, facts("O")), "forked"),
        ("moves", SentMove("ana", "3", 2), "lost"),
        ("history", Step(3, facts("XOO", "win"), "bob", "2"), "repeated"),
        ("history", Step(3, facts("XO", "timeout")), "unfinished"),
        ("history", Step(3, facts("XO", "abandoned")), "unfinished"),
        ("history", Step(3, facts("XO")), "unfinished"),
    ],
)
def test_one_wrong_entry_is_found(part, entry, kind):
    log = valid_log()
    getattr(log, part).append(entry)
    assert kinds(log) == {kind}


def test_another_move_in_the_place_of_an_acknowledged_one_is_a_loss():
    log = valid_log()
    log.moves[0] = SentMove("ana", "9", 1)
    assert kinds(log) == {"lost"}


def test_a_move_that_was_never_answered_may_count_or_not():
    log = valid_log()
    log.moves[1:] = [SentMove("bob", "2", None), SentMove("ana", "3", None)]
    assert kinds(log) == set()


def test_a_match_with_no_history_is_lost():
    assert kinds(MatchLog(told=valid_log().told)) == {"lost", "unfinished"}


def test_only_a_stray_may_end_abandoned():
    assert (
        kinds(MatchLog(history=[Step(0, facts("", "abandoned"))], may_end_by=("abandoned",)))
        == set()
    )
