"""Several nodes on one database's records, directly and behind PgBouncer."""

import asyncio
import threading
import traceback

import asyncpg
import pytest
from sqlalchemy import text
from sqlalchemy.util import await_

from tests.store.logs import until
from tests.store.records.probes import HOOKS, SECRET, AddProbe, ListProbes, ask
from tests.support.postgres import PASSWORD, standby_missing
from tictac.store.base import StoreError
from tictac.store.records.postgres import PostgresRecords
from tictac.store.records.transaction import QueryError


@pytest.fixture
async def admin(database):
    connection = await asyncpg.connect(database)
    yield connection
    connection.terminate()


async def test_nodes_create_at_once_and_then_write_one_at_a_time(connect, url, admin):
    nodes = [await connect(url, name) for name in "abc"]
    await asyncio.gather(*(node.create(f"club{n}") for n, node in enumerate(nodes)))
    assert len({await node.find() for node in nodes}) == 1
    # Each write stores how many rows it saw, so two that overlapped would collide.
    writes = [ask(node, AddProbe(), f"key{n}") for n in range(4) for node in nodes]
    writes += [ask(node, AddProbe()) for node in nodes * 2]
    assert len(set(await asyncio.gather(*writes))) == 10
    assert await ask(nodes[0], ListProbes()) == list("0123456789")
    assert await admin.fetch("SELECT FROM pg_locks WHERE locktype = 'advisory'") == []


async def test_a_read_sees_one_moment(connect, url, postgres, database, monkeypatch):
    records = await connect(url, club="club")
    meanwhile = "INSERT INTO tictac_former_ids (id) VALUES ('late')"
    monkeypatch.setitem(HOOKS, "meanwhile", lambda tx: postgres.sql(meanwhile, database))
    assert await ask(records, ListProbes("meanwhile")) == []
    assert await ask(records, ListProbes()) == ["late"]


async def test_a_newer_format_is_refused_and_left(connect, postgres, database):
    records = await connect(database, club="club")
    postgres.sql("UPDATE tictac_records_format SET version_num = '99'", database)
    before = postgres.dump(database)
    for attempt in records.find(), records.create("another"):
        with pytest.raises(StoreError, match="format 99, from a newer tictac"):
            await attempt
    assert postgres.dump(database) == before


async def test_a_value_that_the_server_refuses_is_a_bug_and_is_not_shown(
    connect, database, monkeypatch
):
    records = await connect(database, club="club")
    cast = text("SELECT CAST(CAST(:it AS text) AS integer)").bindparams(it=SECRET)
    monkeypatch.setitem(HOOKS, "cast", lambda tx: tx.value(cast))
    for request in AddProbe(f"{SECRET}\0"), AddProbe(then="cast"):
        with pytest.raises(QueryError) as raised:
            await ask(records, request)
        assert SECRET not in "".join(traceback.format_exception(raised.value))


async def test_the_records_are_back_after_a_restart(connect, postgres, database):
    records = await connect(database, club="club")
    await ask(records, AddProbe(), "first")
    postgres.stop(crash=True)
    for _ in range(2):
        with pytest.raises(StoreError) as raised:
            await ask(records, AddProbe(SECRET))
        assert SECRET not in str(raised.value) and PASSWORD not in str(raised.value)
    postgres.start()
    assert await ask(records, AddProbe(), "first") == 1
    assert await ask(records, ListProbes()) == ["0"]


async def test_a_frozen_server_is_given_up(connect, postgres, database):
    await connect(database, club="club")
    records = PostgresRecords(database, "b", timeout=0.5)
    try:
        await ask(records, ListProbes())
        with postgres.frozen(), pytest.raises(StoreError, match="no answer"):
            await ask(records, AddProbe(), "key")
        await ask(records, AddProbe(), "key")
        assert await ask(records, ListProbes()) == ["0"]
    finally:
        await records.close()


async def test_a_read_only_server_is_a_fault_and_no_bug(connect, pooled, admin):
    records = await connect(pooled, club="club")
    name = await admin.fetchval("SELECT current_database()")
    await admin.execute(f"ALTER DATABASE {name} SET default_transaction_read_only = on")
    others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    await admin.execute(f"SELECT pg_terminate_backend(pid) {others}")
    await until(lambda: admin.fetchval(f"SELECT count(*) = 0 {others}"))
    with pytest.raises(StoreError, match="read-only"):
        await ask(records, ListProbes())


@pytest.mark.parametrize(
    ("url", "in_a_statement"), [("database", False), ("pooled", True)], indirect=["url"]
)
async def test_a_node_that_is_paused_in_a_write_does_not_hold_up_the_others(
    connect, url, in_a_statement, monkeypatch
):
    paused, other = await connect(url, club="club"), await connect(url, "b")
    stopped, go_on = threading.Event(), threading.Event()

    def pause(tx):
        if in_a_statement:
            await_(tx.db.connection.driver_connection.prepare("SELECT 1", name=""))
        stopped.set()
        go_on.wait(60)

    monkeypatch.setitem(HOOKS, "pause", pause)
    write = asyncio.create_task(ask(paused, AddProbe("paused", "pause"), "key"))
    await asyncio.to_thread(stopped.wait, 20)
    try:
        assert await ask(other, ListProbes()) == []
        assert await ask(other, AddProbe("other")) == 1
    finally:
        go_on.set()
    with pytest.raises(StoreError):
        await write
    await ask(paused, AddProbe("again"), "key")
    assert await ask(other, ListProbes()) == ["again", "other"]


async def test_what_is_not_replicated_is_never_confirmed(connect, url, admin):
    cancel = "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'"
    name = await admin.fetchval("SELECT current_database()")
    await admin.execute(f"ALTER DATABASE {name} SET synchronous_commit = off")
    await admin.execute(f"ALTER DATABASE {name} SET client_min_messages = error")
    records = await connect(url, club="club")
    async with standby_missing(admin):
        for _ in range(2):  # The repeat finds the first attempt's result, and must wait as well.
            waiting = asyncio.create_task(ask(records, AddProbe(), "key"))
            await until(lambda: admin.fetch(cancel))
            with pytest.raises(StoreError, match="synchronous replication"):
                await waiting
    assert await ask(records, AddProbe(), "key") == 1
    assert await ask(records, ListProbes()) == ["0"]
