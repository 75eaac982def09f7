import asyncio

import pytest

from tests.client.support import unpaired, until
from tests.support.club import PASSWORD, QuickHashing
from tictac.client import MatchLost, SeatMoved, Terms, play_out, requeueing
from tictac.client.tracker import MatchTracker

RATED = Terms(rated=True)


async def test_play_out_follows_a_player_whom_the_server_moves(embed, connect):
    node = embed(hashing=QuickHashing())
    ana, bob = await connect("ana", node), await connect("bob", node)
    for client in (ana, bob):
        await client.account.register(PASSWORD)
    with unpaired():
        first, second = await ana.queue("tictactoe", RATED), await bob.queue("tictactoe", RATED)
    assert first.match != second.match
    ends = await asyncio.gather(
        play_out(ana, first.match, lambda state: state.actions[0]),
        play_out(bob, second.match, lambda state: state.actions[0]),
    )
    assert [(it.match, it.winners) for it in ends] == [(first.match, [ana.id])] * 2
    assert bob.moved_to(second.match) == first.match
    assert not bob.states


def state_of(match, **more):
    fields = {"instanceID": match, "gameID": "g", "seq": 0, "phase": "waiting", "seat": 0}
    return {**fields, "currentBoard": {}, "terms": {"rated": True}, **more}


@pytest.mark.parametrize(
    ("way", "asked", "last"),
    [
        ("named", 0, SeatMoved("old", "new")),
        ("no seat", 1, SeatMoved("old", "again")),
        ("silence", 1, SeatMoved("old", "again")),
        ("outage", 0, SeatMoved("old", "new")),
        ("another device's", 0, MatchLost("old", "requeued")),
    ],
)
async def test_a_move_ends_in_one_event_and_no_result(monkeypatch, way, asked, last):
    heard, asks = [], []
    tracker = MatchTracker(heard.append)
    follower = requeueing.RequeueFollower(tracker)

    async def ask():
        asks.append("QUE")
        return tracker.replied("QUE", "again", state_of("again")).state

    tracker.replied("QUE", "old", state_of("old"))
    if way != "another device's":
        follower.remember("old", ask)
    over = state_of("old", seq=1, phase="finished", ending="requeued")
    if way == "outage":
        tracker.replied("OBS", "old", over)
    else:
        tracker.updated("old", {"event": "stateChanged", **over})
        tracker.updated("old", {"event": "matchFinished", "gameBoard": over})
    if way == "silence":
        monkeypatch.setattr(requeueing, "MOVE_SECONDS", 0)
    elif way != "outage":
        tracker.updated("old", {"event": "requeued", "to": "new" if way == "named" else None})
    if way in ("named", "outage"):
        tracker.updated("new", {"event": "stateChanged", **state_of("new")})
    await until(lambda: "old" not in tracker.states)
    assert ([it for it in heard if it.match == "old"][1:], len(asks)) == ([last], asked)
