"""What base.py promises, checked on every back end."""

import asyncio
import random
import time

import pytest

from tests.store.logs import GAMES, logs, move, of, opening
from tictac.store import memory, parts
from tictac.store.base import Chapter
from tictac.store.choose import make_store
from tictac.store.events import Begun, Closed, Joined, Left, Played, TimedOut
from tictac.store.sqlite import ledger


@pytest.fixture(params=["memory", "sqlite", "sqlite folding often", "postgres"])
def spec(request, monkeypatch):
    if request.param == "sqlite folding often":
        monkeypatch.setattr(ledger, "FOLD_EVENTS", 3)
    if request.param == "postgres":
        return request.getfixturevalue("database")
    return request.param.split()[0]


@pytest.fixture
def start(spec, opened, tmp_path):
    """Starts the node's store, or stops it and starts it again."""

    async def start(previous=None):
        if previous is not None:
            await previous.release()
            await previous.close()
            if spec == "memory":
                return await opened(previous)
        return await opened(make_store(spec, node="ann", data=tmp_path, keep=3600))

    return start


async def test_a_new_store_is_empty_and_valid(start):
    store = await start()
    await store.commit([])
    assert store.valid_until > time.monotonic()
    assert await store.claim(GAMES, 1) == []
    for match in ["a", "", "'; --", "\0", "\ud800", "é" * 5000]:
        assert await store.read(match) is None


async def test_every_kind_of_event_comes_back_once_after_a_restart(start):
    events = [
        opening(state=bytes(range(256)) * 1000),
        Joined("id", "Zoë", {"side": "x"}, "hard"),
        Begun(),
        Played(0, "\0 ' \" 🎲", "k"),
        TimedOut(),
        Left(1, "resigned", "k2"),
    ]
    store = await start()
    for event in events:
        await store.commit(of("a", event))
    await store.commit(of("done", opening(), move(1), Closed()))

    store = await start(store)
    assert await store.claim(GAMES, 1) == [Chapter("a", events)]
    assert await store.claim(GAMES, 1) == []
    assert await store.read("done") == Chapter("done", [opening(), move(1), Closed()], closed=True)


async def test_chapters_are_read_one_at_a_time(start):
    store = await start()
    await store.commit(of("a", opening(0), move(1)))
    await store.commit(of("a", move(2), opening(1), move(3), opening(2)))
    assert await store.read("a", 0) == Chapter("a", [opening(0), move(1), move(2)])
    assert await store.read("a") == Chapter("a", [opening(2)])
    assert await store.read("a", 3) is None
    assert await store.read("a", 10**30) is None
    await store.commit(of("a", Closed()))
    assert await store.read("a", 1) == Chapter("a", [opening(1), move(3)], closed=True)


async def test_an_endless_match_drops_its_earliest_chapters(start, monkeypatch):
    monkeypatch.setattr(memory, "KEPT_CHAPTERS", 3)
    monkeypatch.setattr(parts, "KEPT_CHAPTERS", 3)
    monkeypatch.setattr(ledger, "FOLD_EVENTS", 1)
    store = await start()
    for chapter in range(8):
        await store.commit(of("a", opening(chapter), move(chapter)))
    await store.commit(of("b", opening()))
    assert await store.read("a", 0) == Chapter("a", [opening(5), move(5)])


async def test_reads_during_commits_see_whole_batches(start):
    store = await start()
    await store.commit(of("a", opening()))
    for n in range(0, 20, 2):
        _, *seen = await asyncio.gather(
            store.commit(of("a", move(n), move(n + 1))), store.read("a"), store.read("a")
        )
        for chapter in seen:
            assert chapter.events[1:] in ([*map(move, range(n))], [*map(move, range(n + 2))])


async def test_random_logs_survive_restarts(start):
    chance = random.Random(4)
    running, closed = {}, {}
    store = await start()
    for step in range(120):
        batch = []
        for n in range(chance.randrange(30)):
            match = chance.choice([f"m{step}-{n}", *list(running)[:12]])
            if match not in running:
                event, running[match] = opening(), []
            elif (luck := chance.random()) < 0.1:
                event, running[match] = opening(running[match][0].chapter + 1), []
            else:
                event = Closed() if luck < 0.2 else move(step * 100 + n)
            running[match].append(event)
            batch.append((match, event))
            if event == Closed():
                closed[match] = running.pop(match)
        await store.commit(batch)
        if step % 30 == 29:
            store = await start(store)
            assert logs(await store.claim(GAMES, 1)) == running
    assert closed
    for match, events in closed.items():
        assert await store.read(match) == Chapter(match, events, closed=True)
