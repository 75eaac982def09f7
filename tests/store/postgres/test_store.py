import asyncio
import socket
import time
from contextlib import suppress

import pytest

from tests.store.logs import GAMES, logs, move, of, opening, until
from tests.support.postgres import PASSWORD
from tictac.engine.events import Closed
from tictac.store.base import Chapter, FencedError, StoreError
from tictac.store.postgres import reader
from tictac.store.postgres import store as module

SHORT = 0.6
# As if this lease had run out, and all others had been held without a break for ages.
EXPIRE = """
UPDATE tictac_leases SET steady = '2000-01-01',
    expires = CASE WHEN node = $1 THEN '2000-01-01' ELSE expires END
"""


def many(count, game="tictactoe"):
    return [(f"{game}{number}", opening(game=game)) for number in range(count)]


async def test_a_silent_node_loses_its_matches_but_not_while_it_is_valid(start):
    ann, bob = await start("ann", lease=SHORT), await start("bob", lease=SHORT)
    await ann.commit(of("a", opening(), move(1)) + of("done", opening(), Closed()))
    taken = await until(lambda: bob.claim(GAMES, 1))
    assert time.monotonic() > ann.valid_until
    assert taken == [Chapter("a", [opening(), move(1)])]

    for attempt in (ann.commit(of("a", move(66))), ann.commit([]), ann.claim(GAMES, 2)):
        with pytest.raises(FencedError):
            await attempt
    await bob.commit(of("a", move(2)))
    await ann.open()
    assert await ann.claim(GAMES, 2) == []
    assert await ann.read("a") == Chapter("a", [opening(), move(1), move(2)])


async def test_validity_counts_from_before_a_slow_renewal(start, admin):
    ann = await start("ann", lease=5)
    async with admin.transaction():
        await admin.execute("SELECT FROM tictac_leases FOR UPDATE")
        renewal = asyncio.create_task(ann.commit([]))
        await until(lambda: admin.fetch("SELECT FROM pg_locks WHERE NOT granted"))
        blocked = time.monotonic()
    await renewal
    assert blocked < ann.valid_until < blocked + 5 * module.TRUSTED


async def test_an_expired_lease_that_nobody_fenced_goes_on(start, admin):
    ann = await start("ann")
    await ann.commit(of("a", opening()))
    await admin.execute(EXPIRE, "ann")
    assert await ann.claim(GAMES, 1) == []
    await ann.commit(of("a", move(1)))


async def test_a_namesake_never_takes_from_a_live_node(start, admin):
    first = await start("ann")
    await first.commit(of("a", opening()))
    second = await start("ann", lease=0.1)
    assert await second.claim(GAMES, 1) == []
    await first.commit(of("a", move(1)))


async def test_survivors_share_released_matches_at_once(start):
    ann, *others = [await start(name) for name in ("ann", "bob", "cat", "dan")]
    await ann.commit(many(599))
    await ann.release()
    assert ann.valid_until < time.monotonic()
    shares = [logs(await store.claim(GAMES, 3)) for store in (others[0], *others)]
    assert [len(share) for share in shares] == [200, 0, 200, 199]
    assert len({match for share in shares for match in share}) == 599


async def test_shares_that_nobody_takes_go_to_whoever_has_the_game(start):
    ann, bob = await start("ann"), await start("bob", lease=SHORT)
    await ann.commit(many(6) + many(3, "chess"))
    await ann.release()
    taken = []

    async def all_taken():
        taken.extend(await bob.claim(GAMES, 3))
        return len(taken) >= 6

    await until(all_taken)
    assert logs(taken).keys() == dict(many(6)).keys()
    assert await bob.read("chess0") == Chapter("chess0", [opening(game="chess")], closed=False)
    assert len(await bob.claim(["chess"], 1)) == 3


async def test_takeover_races_lose_nothing_and_leave_one_owner(start, admin):
    # Ann's lease lapses the moment that she renews it, so every commit races with the fence.
    ann, rivals = await start("ann", lease=0), [await start("bob"), await start("cat")]

    async def write(match, told):
        with suppress(FencedError):
            for number in range(1, 10_000):
                await ann.commit(of(match, move(number)))
                told.append(move(number))

    async def seize():
        await admin.execute(EXPIRE, "ann")
        first, second = await asyncio.gather(*(rival.claim(GAMES, 1) for rival in rivals))
        return first + second

    for race in range(15):
        match, told = f"race{race}", [opening()]
        await ann.commit(of(match, opening()))
        _, taken = await asyncio.gather(write(match, told), until(seize))
        assert taken == [Chapter(match, told)]
        assert await ann.read(match) == Chapter(match, told)
        await ann.open()


@pytest.mark.parametrize("event", [move(1), opening(), opening(1)])
async def test_nobody_writes_to_anothers_match(start, event):
    ann, bob = await start("ann"), await start("bob")
    await ann.commit(of("a", opening()))
    with pytest.raises(FencedError):
        await bob.commit(of("b", opening()) + of("a", event))
    assert await ann.read("a") == Chapter("a", [opening()])
    assert await ann.read("b") is None


async def test_a_commit_whose_answer_was_lost_is_stored_once(relayed, start):
    (relay, bob), ann = relayed, await start("ann")
    await bob.commit(of("a", opening()))
    valid_until, relay.deaf = bob.valid_until, True
    batch = of("a", move(1), Closed()) + of("b", opening())
    with pytest.raises(StoreError):
        await bob.commit(batch)
    assert bob.valid_until == valid_until
    assert await ann.read("b") is not None
    relay.deaf = False
    await bob.commit(batch)
    await bob.commit(of("b", move(1)))
    assert (await ann.read("a")).events == [opening(), move(1), Closed()]
    assert (await ann.read("b")).events == [opening(), move(1)]


async def test_a_claim_whose_answer_was_lost_costs_neither_matches_nor_moves(relayed, start, admin):
    (relay, bob), ann = relayed, await start("ann")
    await bob.claim(GAMES, 1)
    await ann.commit(of("a", opening()))
    await ann.release()
    relay.deaf = True
    with pytest.raises(StoreError):
        await bob.claim(GAMES, 1)
    owner = "SELECT node FROM tictac_matches JOIN tictac_leases AS l ON l.id = owner"
    assert await admin.fetchval(owner) == "bob"
    relay.deaf = False
    await bob.commit(of("b", opening()))
    assert await bob.read("b") == Chapter("b", [opening()])
    assert await bob.claim(GAMES, 1) == [Chapter("a", [opening()])]
    assert await bob.claim(GAMES, 1) == []


@pytest.mark.parametrize("outage", ["crash", "freeze"])
async def test_after_an_outage_everybody_gets_a_whole_lease_to_return(
    postgres, start, admin, outage
):
    ann, bob = await start("ann", lease=SHORT), await start("bob", lease=SHORT)
    await bob.claim(GAMES, 1)
    await ann.commit(of("a", opening()))
    await admin.execute("UPDATE tictac_leases SET steady = '2000-01-01'")
    if outage == "crash":
        postgres.stop(crash=True)
        with pytest.raises(StoreError):
            await bob.claim(GAMES, 1)
        await asyncio.sleep(SHORT)  # The outage must outlast the lease.
        back = time.monotonic()
        postgres.start()
        first = asyncio.create_task(bob.claim(GAMES, 1))
    else:
        with postgres.frozen():
            first = asyncio.create_task(bob.claim(GAMES, 1))
            await asyncio.sleep(SHORT)
            back = time.monotonic()
    assert await first == []
    await until(lambda: bob.claim(GAMES, 1))
    assert time.monotonic() >= back + SHORT


async def test_play_goes_on_after_the_database_restarts(postgres, start):
    ann = await start("ann")
    await ann.commit(of("a", opening()))
    assert await ann.read("a")
    postgres.stop(crash=True)
    for attempt in (ann.commit(of("a", move(1))), ann.commit(of("a", move(1))), ann.read("a")):
        with pytest.raises(StoreError) as failure:
            await attempt
        assert type(failure.value) is StoreError
    postgres.start()
    await ann.commit(of("a", move(1)))
    assert await ann.read("a") == Chapter("a", [opening(), move(1)])


async def test_a_frozen_database_fails_the_call_and_the_retry_is_stored_once(postgres, start):
    ann = await start("ann", timeout=1)
    await ann.commit(of("a", opening()))
    with postgres.frozen(), pytest.raises(StoreError, match="no answer within 1 s"):
        await ann.commit(of("a", move(1)))
    await ann.commit(of("a", move(1)))
    assert await ann.read("a") == Chapter("a", [opening(), move(1)])


async def test_a_frozen_first_host_is_passed_over(database, start):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = database.replace("@", f"@127.0.0.1:{silent.getsockname()[1]},")
        ann = await start("ann", url, timeout=1)
        await ann.commit(of("a", opening()))


async def test_a_read_only_server_is_refused(database, start, admin):
    name = database.rpartition("/")[2]
    await admin.execute(f"ALTER DATABASE {name} SET default_transaction_read_only = on")
    with pytest.raises(StoreError, match="read-only"):
        await start("ann")


async def test_errors_say_what_is_wrong_but_never_the_password(database, start):
    with pytest.raises(StoreError, match="password authentication failed") as failure:
        await start("ann", database.replace(PASSWORD, "hunter2"))
    assert "hunter2" not in str(failure.value)
    with pytest.raises(StoreError, match="does not exist") as failure:
        await start("ann", f"{database}x")
    assert PASSWORD not in str(failure.value)


async def test_nodes_that_start_at_once_make_the_tables_once(start, admin):
    await asyncio.gather(*(start(f"node{number}") for number in range(8)))
    assert await admin.fetchval("SELECT array_agg(version) FROM tictac_format") == [1]
    assert await admin.fetchval("SELECT count(*) FROM tictac_leases") == 8


async def test_a_newer_format_is_refused_untouched(postgres, database, start, admin):
    await (await start("ann")).close()
    await admin.execute("UPDATE tictac_format SET version = 2")
    before = postgres.dump(database)
    with pytest.raises(StoreError, match="format 2, from a newer tictac"):
        await start("bob")
    assert postgres.dump(database) == before


async def test_one_damaged_chapter_spares_the_others(start, admin):
    ann, bob = await start("ann"), await start("bob")
    await ann.commit(of("a", opening()) + of("b", opening()))
    await ann.release()
    await admin.execute("UPDATE tictac_parts SET events = set_byte(events, 12, 0) WHERE id = 'a'")
    damage = {chapter.match: chapter.damage for chapter in await bob.claim(GAMES, 1)}
    assert damage == {"a": "its stored log fails its checksum", "b": ""}


async def test_closed_matches_and_old_leases_are_pruned(start, admin, monkeypatch):
    monkeypatch.setattr(reader, "PRUNE_ROWS", 2)
    ann = await start("ann")
    await ann.commit(of("long", *map(opening, range(5)), Closed()) + of("running", opening()))
    await ann.commit(of("short", opening(), Closed()))
    await ann.release()
    bob = await start("bob", keep=0)
    assert await bob.read("short") is None
    await until(lambda: admin.fetchval("SELECT count(*) = 1 FROM tictac_matches"))
    assert await admin.fetchval("SELECT array_agg(id) FROM tictac_parts") == ["running"]

    await admin.execute(EXPIRE, "ann")
    await admin.execute("UPDATE tictac_leases SET fenced = '2000-01-01' WHERE node = 'ann'")
    assert await bob.claim([], 1) == []
    assert len(await bob.claim(GAMES, 1)) == 1
    assert await admin.fetchval("SELECT array_agg(node) FROM tictac_leases") == ["bob"]


@pytest.mark.parametrize("first_release", [False, True])
async def test_after_an_outage_a_node_with_a_longer_lease_gets_all_of_it_to_come_back(
    start, admin, first_release
):
    slow, quick = await start("slow", lease=5), await start("quick", lease=2)
    await slow.commit(of("a", opening()))
    if first_release:
        await admin.execute("DELETE FROM tictac_terms WHERE term = '5 s'")
    back_since = """
    UPDATE tictac_leases SET steady = clock_timestamp() - $1::text::interval,
        expires = CASE WHEN node = 'slow' THEN '2000-01-01' ELSE clock_timestamp() + '1 h' END
    """
    await admin.execute(back_since, "2.1 s")
    assert await quick.claim(GAMES, 1) == []
    await admin.execute(back_since, "5.1 s")
    assert await quick.claim(GAMES, 1) == [Chapter("a", [opening()])]


async def test_long_logs_are_claimed_a_few_at_a_time(start, monkeypatch):
    monkeypatch.setattr(module, "PARTS_A_LOAD", 6)
    ann, bob = await start("ann"), await start("bob")
    await ann.commit(many(5))
    for number in range(2):
        await ann.commit([(match, move(number)) for match, _ in many(5)])
    await ann.release()
    assert [len(await bob.claim(GAMES, 1)) for _ in range(4)] == [2, 2, 1, 0]
