"""A match rebuilt from its log."""

import itertools
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.matches.games import Nim, Tally
from tests.support.stores import FickleStore
from tests.support.transcripts import at_tictactoe
from tictac import Chance, Refusal, Setup
from tictac.engine import referee, replay
from tictac.engine.events import (
    Begun,
    Closed,
    Joined,
    Left,
    Played,
    Snapshot,
    TimedOut,
    decode_events,
    encode_events,
)
from tictac.engine.state import Player
from tictac.store.memory import MemoryStore

GAME = Nim()
FIRST = referee.create(GAME, "m", Player("0", "p0"), Setup({"stones": "30"}, Chance(b"seed")))


def some_change(draw, match):
    number = draw(st.integers(1, 9))
    leaving = [Left(seat, "resign", "k") for seat in match.taken()[-1:]]
    changes = [Joined(str(number), f"p{number}")] * 4 + [Begun()] * 2 + leaving
    if match.turn:
        moves = [Played(match.turn[0], move, f"k{number}") for move in "123"]
        changes = moves * 4 + leaving + [TimedOut()]
    return draw(st.sampled_from(changes))


@settings(max_examples=40)
@given(st.data())
def test_a_log_replays_to_the_same_state_from_any_snapshot(data):
    states, log = [FIRST], []
    while states[-1].phase != "finished" and len(log) < 20:
        change = some_change(data.draw, states[-1])
        if not isinstance(after := referee.apply(GAME, states[-1], change), Refusal):
            states.append(after)
            log.append(change)
    assert [match.seq for match in states] == list(range(len(states)))
    for start, match in enumerate(states):
        stored = encode_events([replay.snapshot(GAME, match, 0), *log[start:], Closed()])
        assert replay.rebuild(GAME, decode_events(stored)) == states[-1]


@pytest.mark.parametrize(
    ("events", "cause"),
    [
        ([Begun()], "snapshot"),
        ([Snapshot(0, "nim", 7, b"", b"")], "version 7"),
        ([replay.snapshot(GAME, FIRST, 0), Played(0, "secret")], r"change 1 \(not_started\)$"),
    ],
)
def test_a_log_that_does_not_fit_says_why(events, cause):
    with pytest.raises(replay.ReplayError, match=cause):
        replay.rebuild(GAME, events)


def test_a_long_match_comes_back_from_its_last_chapter(embed, monkeypatch):
    monkeypatch.setattr(replay, "CHAPTER_SECONDS", math.inf)
    store, moves = FickleStore(), 2 * replay.CHAPTER_EVENTS + 10
    node = embed(Tally(), store=store)
    ana, bob = node.player("ana"), node.player("bob")
    made = ana.ok("NEW", "tally", "private=yes")
    bob.ok("ACC", made.match, f"code={made['code']}")
    bob.ok("PLA", ".", "add key=early")
    ana.send("\n".join(["PLA 1 . add"] * moves))
    *_, last = [ana.reply() for _ in range(moves)]
    chapters = [node.run(store.read(made.match, number)).events for number in range(3)]
    node.close()

    for chapter, following in itertools.pairwise(chapters):
        assert replay.rebuild(Tally(), chapter) == replay.rebuild(Tally(), following[:1])
    assert len(chapters[-1]) < 20
    bob = embed(Tally(), store=store).player("bob", bob.token)
    again = bob.update("stateChanged").fields
    assert again == {**last.fields, "event": "stateChanged", "code": made["code"]}
    assert bob.ok("PLA", made.match, "add key=early")["seq"] == last["seq"]
    assert bob.ok("PLA", made.match, "add")["count"] == str(moves + 2)


def test_memory_keeps_the_latest_10000_finished_matches(embed):
    store = MemoryStore()
    node = embed(store=store)
    talk = at_tictactoe(node)
    ana = talk["ana"]
    oldest, second = [ana.ok("NEW").match for _ in range(2)]
    for match in (oldest, second):
        ana.ok("PLA", match, "resign")
        ana.ok("PNG")
    assert ana.ok("OBS", oldest)["status"] == "finished"
    log = node.run(store.read(second)).events
    assert log[-1] == Closed()

    node.run(store.commit([(f"m{number}", event) for number in range(9_999) for event in log]))
    assert ana.ask("OBS", oldest).code == "no_such_match"
    assert ana.ok("OBS", second)["status"] == "finished"
    assert ana.ok("PLA", talk.words["m"], 5)["seq"] == "2"
