"""What a statement relies on holds in its own transaction, with or without PgBouncer."""

import asyncio

import asyncpg
import pytest

from tests.store.logs import GAMES, move, of, opening, until
from tests.store.postgres.relay import Relay
from tests.support.postgres import standby_missing
from tictac.engine.events import Closed
from tictac.store.base import Chapter, StoreError
from tictac.store.postgres import connection

# Runs a statement at the commit of every transaction that has changed one of the store's tables.
AT_COMMIT = """
CREATE TABLE seen (name text, setting text);
CREATE FUNCTION at_commit() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN {}; RETURN NULL; END $$;
DO $$ DECLARE name text; BEGIN
    FOR name IN SELECT tablename FROM pg_tables WHERE starts_with(tablename, 'tictac_') LOOP
        EXECUTE format('CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT OR UPDATE OR DELETE ON %I
            INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION at_commit()', name);
    END LOOP;
END $$
"""


@pytest.fixture(params=["database", "pooled"])
def url(request):
    return request.getfixturevalue(request.param)


async def set_defaults(admin, **settings):
    name = await admin.fetchval("SELECT current_database()")
    for setting, value in settings.items():
        await admin.execute(f"ALTER DATABASE {name} SET {setting} = '{value}'")


async def test_nodes_that_start_at_once_share_a_pool_and_leave_no_lock(start, admin, pooled):
    stores = await asyncio.gather(*(start(f"node{number}", pooled) for number in range(6)))
    assert await admin.fetch("SELECT FROM pg_locks WHERE locktype = 'advisory'") == []
    events = [opening(), *map(move, range(10))]

    async def play(match, store):
        for event in events:
            await store.commit(of(match, event))
        assert await stores[0].read(match) == Chapter(match, events)

    await asyncio.gather(*map(play, "abcdef", stores))


@pytest.mark.parametrize(("default", "used"), [("off", "on"), ("remote_apply", "remote_apply")])
async def test_every_write_is_durable(start, admin, url, default, used):
    await set_defaults(admin, synchronous_commit=default)
    ann = await start("ann", url)
    note = "INSERT INTO seen VALUES (TG_TABLE_NAME, current_setting('synchronous_commit'))"
    await admin.execute(AT_COMMIT.format(note))
    await ann.commit(of("a", opening()) + of("b", opening(), Closed()))
    await ann.read("a")
    await ann.note_failure("a", "its rules hang")
    await ann.note_failure("a", "")
    await ann.release()
    bob = await start("bob", url, keep=0)
    assert len(await bob.claim(GAMES, 1)) == 1
    await until(lambda: admin.fetchval("SELECT count(*) = 1 FROM tictac_matches"))
    seen = await admin.fetchrow(
        "SELECT count(DISTINCT name), array_agg(DISTINCT setting) FROM seen"
    )
    assert tuple(seen) == (6, [used])


async def test_the_pools_other_clients_inherit_no_setting(start, admin, pooled):
    await set_defaults(admin, synchronous_commit="off")
    await (await start("ann", pooled)).commit(of("a", opening()))
    other = await asyncpg.connect(pooled, statement_cache_size=0)
    settings = "SELECT current_setting('synchronous_commit'), current_setting('statement_timeout')"
    found = {tuple(await other.fetchrow(settings)) for _ in range(6)}
    other.terminate()
    assert found == {("off", "0")}


async def test_a_commit_is_one_round_trip(start, url):
    port = int(url.rpartition(":")[2].partition("/")[0])
    async with Relay(port) as relay:
        ann = await start("ann", url.replace(f":{port}/", f":{relay.port}/"))
        await ann.commit(of("a", opening()))
        await ann.close()  # The pruner would use the relay too.
        await ann.commit([])
        relay.deaf = True
        with pytest.raises(StoreError):
            await ann.commit(of("a", move(1)))
    # The node heard nothing, so the server had all that it needed from what was sent first.
    bob = await start("bob")

    async def stored():
        return await bob.read("a") == Chapter("a", [opening(), move(1)])

    await until(stored)


async def test_a_pooler_that_moves_to_a_read_only_server_is_not_believed(start, admin, pooled):
    ann = await start("ann", pooled)
    assert await ann.read("a") is None
    await set_defaults(admin, default_transaction_read_only="on")
    others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    await admin.execute(f"SELECT pg_terminate_backend(pid) {others}")
    await until(lambda: admin.fetchval(f"SELECT count(*) = 0 {others}"))
    for attempt in (ann.read("a"), ann.commit([]), start("bob", pooled)):
        with pytest.raises(StoreError, match="read-only"):
            await attempt


async def test_a_stricter_isolation_is_overridden_or_refused(start, admin, pooled):
    await set_defaults(admin, default_transaction_isolation="serializable")
    await asyncio.gather(*(start(f"node{number}") for number in range(4)))
    with pytest.raises(StoreError, match="SET default_transaction_isolation"):
        await start("ann", pooled)


async def test_what_is_not_replicated_is_never_confirmed(start, admin, url):
    cancel = "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'"
    await set_defaults(admin, synchronous_commit="off", client_min_messages="error")
    ann, bob = await start("ann", url), await start("bob", url)
    batch = of("a", opening(), Closed())
    async with standby_missing(admin):
        for attempt in (ann.commit(batch), ann.commit(batch), bob.read("a")):
            waiting = asyncio.create_task(attempt)
            await until(lambda: admin.fetch(cancel))
            with pytest.raises(StoreError, match="synchronous replication"):
                await waiting
            assert await admin.fetchval("SELECT count(*) FROM tictac_parts") == 1
    await ann.commit(batch)
    assert await bob.read("a") == Chapter("a", [opening(), Closed()], closed=True)


async def test_any_other_warning_is_logged_once_and_stops_nothing(start, admin, caplog):
    await start("ann")
    await admin.execute(AT_COMMIT.format("RAISE WARNING 'database must be vacuumed'"))
    bob = await start("bob")
    await bob.commit(of("a", opening()))
    await bob.commit(of("a", move(1)))
    assert caplog.messages == ["The database warns: database must be vacuumed."]
    assert await bob.read("a") == Chapter("a", [opening(), move(1)])


async def test_a_server_that_is_too_old_is_refused_untouched(start, admin, monkeypatch):
    version = admin.get_server_version().major
    monkeypatch.setattr(connection, "LEAST_VERSION", version + 1)
    with pytest.raises(
        StoreError, match=f"PostgreSQL {version}, and tictac needs {version + 1} or"
    ):
        await start("ann")
    assert await admin.fetchval("SELECT to_regclass('tictac_format')") is None
