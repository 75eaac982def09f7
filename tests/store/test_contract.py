"""What base.py promises, checked on every back end."""

import asyncio
import random
import time

import pytest

from sim.database import Database
from sim.store import SimulatedStore, StorePath
from tests.store.logs import GAMES, logs, move, of, opening, sleeper
from tictac.engine.events import Begun, Closed, Joined, Left, Played, TimedOut
from tictac.store import memory, parts
from tictac.store.base import Chapter, SleepSchedule, Uptime
from tictac.store.factory import make_store
from tictac.store.postgres import reader
from tictac.store.sqlite import database, uptimes

SIMULATED = ("simulated-disk", "simulated-database")


@pytest.fixture(params=["memory", "sqlite", "sqlite folding often", "postgres", *SIMULATED])
def spec(request, monkeypatch):
    if request.param == "sqlite folding often":
        monkeypatch.setattr(database, "FOLD_EVENTS", 3)
    if request.param == "postgres":
        return request.getfixturevalue("database")
    return request.param.split()[0]


@pytest.fixture
def start(spec, opened, tmp_path):
    """Starts the node's store, or stops it and starts it again."""
    simulated = Database(spec == "simulated-database", time.monotonic)

    async def start(previous=None):
        if previous is not None:
            await previous.release()
            await previous.close()
            if spec == "memory":
                return await opened(previous)
        if spec in SIMULATED:
            path = StorePath(simulated, asyncio.get_running_loop(), random.Random(0))
            return await opened(SimulatedStore(path, "ann", time.monotonic))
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
    monkeypatch.setattr(memory, "KEPT_EVENTS", 4)
    monkeypatch.setattr(parts, "KEPT_CHAPTERS", 3)
    monkeypatch.setattr(database, "FOLD_EVENTS", 1)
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


async def test_a_failure_comes_back_with_its_match_until_it_is_erased(start):
    store = await start()
    await store.commit(of("a", opening()) + of("b", opening()))
    await store.note_failure("a", "it hung")
    assert (await store.read("a")).failure == "it hung"

    store = await start(store)
    assert {it.match: it.failure for it in await store.claim(GAMES, 1)} == {"a": "it hung", "b": ""}
    await store.note_failure("a", "")
    assert await (await start(store)).read("a") == Chapter("a", [opening()])


async def test_uptimes_are_only_lengthened_and_survive_a_restart(start):
    now = 1_800_000_000_000
    store = await start()
    for run, began, until in [("a", 0, 5), ("a", 0, 9), ("a", 0, 7), ("a", 20, 30), ("b", 0, 8)]:
        await store.note_uptime(Uptime(run, now + began, now + until))
    store = await start(store)
    assert set(await store.read_uptimes(now + 9)) == {
        Uptime("a", now, now + 9),
        Uptime("a", now + 20, now + 30),
    }
    assert len(await store.read_uptimes(0)) == 3


async def test_only_the_latest_uptimes_are_kept(start, monkeypatch):
    for module in (memory, uptimes, reader):
        monkeypatch.setattr(module, "KEPT_UPTIMES", 3)
    store = await start()
    for began in range(1, 9):
        await store.note_uptime(Uptime("steady", 0, began * 10))
        await store.note_uptime(Uptime("shaky", began * 10, began * 10 + 1))
    kept = {uptime.began for uptime in await store.read_uptimes(0)}
    assert {0, 70, 80} <= kept <= {0, 60, 70, 80}


async def test_a_sleeper_is_not_claimed_and_wakes_once_with_its_log(start):
    store = await start()
    await store.commit([*of("a", opening(), move(1)), *of("b", opening())])
    await store.sleep([sleeper("a", 1_800_000_000_000, "ann")])
    assert await store.read("a") == Chapter("a", [opening(), move(1)], asleep=True)

    store = await start(store)
    assert await store.claim(GAMES, 1) == [Chapter("b", [opening()])]
    assert await store.wake(["b", "a", "unknown"], GAMES) == [
        Chapter("a", [opening(), move(1)], slept_as=sleeper("a", 1_800_000_000_000, "ann"))
    ]
    assert await store.wake(["a"], GAMES) == []
    assert await store.claim(GAMES, 1) == []
    await store.commit(of("a", move(2)))

    store = await start(store)
    claimed = sorted(await store.claim(GAMES, 1), key=lambda chapter: chapter.match)
    assert claimed == [Chapter("a", [opening(), move(1), move(2)]), Chapter("b", [opening()])]
    assert await store.read_schedule(GAMES, 5) == SleepSchedule(0, [])


async def test_sleepers_are_listed_by_deadline_and_found_by_name(start):
    a, b = sleeper("a", 30, "ann", "zoë"), sleeper("b", None, "ann")
    c, d = sleeper("c", 10, "bob", invited=("ann", "cy")), sleeper("d", 20)
    store = await start()
    await store.commit([(match, opening()) for match in "abcd"])
    await store.sleep([a, b, c, d])
    store = await start(store)

    async def found(*names, invited=False):
        return sorted(await store.find_sleepers(names, invited), key=lambda it: it.match)

    assert await store.read_schedule(GAMES, 2) == SleepSchedule(4, [("c", 10), ("d", 20)])
    assert await found("ann") == await found("ann", "zoë", "cy") == [a, b]
    assert await found("ann", "zoë", invited=True) == [c]
    assert await found("an", "'; --") == []
    assert sorted(await store.list_sleepers(9), key=lambda it: it.match) == [a, b, c, d]
    assert [len(await store.list_sleepers(most)) for most in (0, 3)] == [0, 3]

    await store.wake(["a", "c"], GAMES)
    await store.sleep([later := sleeper("a", 5, "zoë")])
    assert await store.read_schedule(GAMES, 9) == SleepSchedule(3, [("a", 5), ("d", 20)])
    assert await found("ann") == [b]
    assert await found("zoë") == [later]
    assert await found("ann", invited=True) == []


async def test_a_woken_match_comes_with_its_recorded_failure(start):
    store = await start()
    await store.commit(of("a", opening()))
    await store.sleep([sleeper("a", 1)])
    await store.note_failure("a", "it hung")
    assert [chapter.failure for chapter in await store.wake(["a"], GAMES)] == ["it hung"]
