"""Sleepers in a database that several nodes share."""

import asyncio

import pytest

from tests.store.logs import GAMES, logs, move, of, opening, sleeper
from tictac.store.base import Chapter, FencedError, SleepSchedule, StoreError


async def test_another_node_wakes_a_sleeper_and_its_last_owner_can_no_longer_write(start):
    ann, bob = await start("ann"), await start("bob")
    await ann.commit(of("a", opening(), move(1)))
    assert await bob.wake(["a"], GAMES) == []
    await ann.sleep([sleeper("a", 7)])
    assert logs(await bob.wake(["a"], GAMES)) == {"a": [opening(), move(1)]}
    await bob.commit(of("a", move(2)))
    with pytest.raises(FencedError):
        await ann.commit(of("a", opening(1)))
    assert (await ann.read("a")).events == [opening(), move(1), move(2)]


async def test_a_dead_nodes_sleepers_are_neither_claimed_nor_orphans_nor_pruned(start, admin):
    ann, bob = await start("ann"), await start("bob")
    await ann.commit(of("a", opening()))
    await ann.sleep([sleeper("a", 7)])
    await ann.release()
    assert await bob.orphans() == {}
    assert await bob.claim(GAMES, 1) == []
    await admin.execute(
        "SELECT tictac_prune('0 s', 100); DELETE FROM tictac_leases WHERE node = 'ann'"
    )
    assert logs(await bob.wake(["a"], GAMES)) == {"a": [opening()]}


async def test_of_nodes_that_wake_the_same_sleepers_one_gets_each(start):
    stores = [await start(name) for name in ("ann", "bob", "cat")]
    matches = [f"m{number}" for number in range(20)]
    await stores[0].commit([(match, opening()) for match in matches])
    await stores[0].sleep([sleeper(match, 1, "eve") for match in matches])
    for _ in range(5):
        asked = zip(stores, (matches, matches[::-1], matches[5:]), strict=True)
        shares = await asyncio.gather(*(store.wake(some, GAMES) for store, some in asked))
        assert sorted(it.match for share in shares for it in share) == sorted(matches)
        assert await stores[0].read_schedule(GAMES, 1) == SleepSchedule(0, [])
        for store, share in zip(stores, shares, strict=True):
            await store.sleep([chapter.slept_as for chapter in share])
    assert (await stores[0].read_schedule(GAMES, 1)).count == 20


async def test_a_node_wakes_and_schedules_only_its_own_games(start):
    ann = await start("ann")
    await ann.commit([("a", opening(game="chess")), ("b", opening())])
    await ann.sleep([sleeper("a", 1), sleeper("b", 2)])
    assert await ann.read_schedule(GAMES, 1) == SleepSchedule(2, [("b", 2)])
    assert await ann.read_schedule([*GAMES, "chess"], 1) == SleepSchedule(2, [("a", 1)])
    assert await ann.wake(["a"], GAMES) == []
    assert (await ann.read("a")).asleep


async def test_a_fenced_node_neither_wakes_nor_puts_to_sleep(start, admin):
    ann, bob = await start("ann"), await start("bob")
    await ann.commit([("a", opening()), ("b", opening())])
    with pytest.raises(FencedError):
        await bob.sleep([sleeper("a", 1)])
    await ann.sleep([sleeper("a", 1)])
    await admin.execute("UPDATE tictac_leases SET fenced = now() WHERE node = 'ann'")
    for attempt in (ann.sleep([sleeper("b", 1)]), ann.wake(["a"], GAMES)):
        with pytest.raises(FencedError):
            await attempt
    assert await bob.read_schedule(GAMES, 5) == SleepSchedule(1, [("a", 1)])


async def test_a_sleep_or_a_wake_whose_answer_was_lost_takes_effect_once(relayed, start):
    (relay, bob), ann = relayed, await start("ann")

    async def lose_answer(attempt):
        relay.deaf = True
        with pytest.raises(StoreError):
            await attempt
        relay.deaf = False

    await bob.commit([("a", opening()), ("b", opening())])
    await bob.sleep([sleeper("b", 2)])
    await lose_answer(bob.sleep([sleeper("a", 1)]))
    assert len(await ann.wake(["a"], GAMES)) == 1
    await bob.sleep([sleeper("a", 1)])
    await ann.commit(of("a", move(1)))

    assert await bob.wake(["a"], GAMES) == []
    await lose_answer(bob.wake(["a", "b"], GAMES))
    assert await ann.read_schedule(GAMES, 5) == SleepSchedule(0, [])
    assert await bob.wake(["a", "b"], GAMES) == [Chapter("b", [opening()])]
    assert await bob.claim(GAMES, 1) == []
    await bob.commit(of("b", move(1)))
