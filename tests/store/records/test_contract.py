"""What every back end of the records promises: memory, SQLite, PostgreSQL, and behind PgBouncer."""

import asyncio
import logging
import threading
import traceback

import pytest
from sqlalchemy import insert

from tests.store.records.probes import BAD_STATEMENTS, HOOKS, SECRET, AddProbe, ListProbes, ask
from tictac.accounts.tables import former_ids
from tictac.store.records import transaction
from tictac.store.records.request import RefusalError
from tictac.store.records.transaction import QueryError


async def test_records_are_made_once_and_a_repeated_key_runs_once(connect, spec, monkeypatch):
    records = await connect(spec)
    assert await records.find() == ""
    await records.create("first")
    assert await ask(records, AddProbe(), "key") == 1
    await records.create("second")
    assert await records.find() == "first"
    assert await asyncio.gather(*(ask(records, AddProbe(), "key") for _ in range(3))) == [1] * 3
    assert await ask(records, ListProbes()) == ["0"]

    monkeypatch.setattr(transaction, "KEPT_RESULTS", 2)
    numbers = await asyncio.gather(*(ask(records, AddProbe()) for _ in range(9)))
    assert numbers == sorted(set(numbers))
    kept = []
    monkeypatch.setitem(
        HOOKS, "look", lambda tx: kept.extend(tx.rows(transaction.results.select()))
    )
    assert await ask(records, ListProbes("look")) == list("0123456789")
    assert len(kept) == 2


async def test_a_refusal_or_a_bug_changes_nothing_and_shows_no_value(
    connect, spec, caplog, monkeypatch
):
    caplog.set_level(logging.DEBUG)
    records = await connect(spec, club="club")
    failures = {"refuse": RefusalError, "crash": KeyError}
    for name, kind in (failures | dict.fromkeys(BAD_STATEMENTS, QueryError)).items():
        with pytest.raises(kind) as raised:
            await ask(records, AddProbe(SECRET + "2", name), "key")
        assert SECRET not in "".join(traceback.format_exception(raised.value)), name

    monkeypatch.setitem(HOOKS, "write", lambda tx: tx.run(insert(former_ids).values(id="x")))
    with pytest.raises(QueryError):
        await ask(records, ListProbes("write"))
    assert await ask(records, AddProbe(SECRET), "key") == 1
    assert await ask(records, ListProbes()) == [SECRET]
    assert SECRET not in caplog.text


async def test_a_caller_who_gives_up_stops_only_a_job_that_has_not_begun(
    connect, spec, monkeypatch
):
    records = await connect(spec, club="club")
    begun, go_on = threading.Event(), threading.Event()
    monkeypatch.setitem(HOOKS, "wait", lambda tx: (begun.set(), go_on.wait(20)))
    first = asyncio.create_task(ask(records, AddProbe("begun", "wait")))
    await asyncio.to_thread(begun.wait, 20)
    second = asyncio.create_task(ask(records, AddProbe("waiting")))
    await asyncio.sleep(0)
    for task in first, second:
        task.cancel()
    await asyncio.wait([first, second])
    go_on.set()
    assert await ask(records, ListProbes()) == ["begun"]
