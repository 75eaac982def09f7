"""Copying a club from SQLite to PostgreSQL."""

import asyncio
import math
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from tests.store.logs import GAMES, logs, move, of, opening, sleeper
from tests.store.test_formats import FIXTURES, check
from tests.support import postgres as server
from tests.support.club import PASSWORD, another_device, member, start_match, win_at_tictactoe
from tests.support.nodes import new_match_on
from tests.support.players import eventually
from tests.support.sleepers import DAYS, quick_to_sleep
from tictac.engine.events import Closed
from tictac.store.base import HELD, StoreError, Uptime
from tictac.store.factory import make_records, make_store
from tictac.store.maintenance import transfer as transfers
from tictac.store.maintenance.folder import DataFolder
from tictac.store.maintenance.node_file import NodeFile
from tictac.store.maintenance.source import open_club
from tictac.store.postgres.address import DatabaseAddress
from tictac.system.environment import Environment, TimeSource

HOUR = 3_600_000


async def transfer(url, *folders, progress=lambda *_: None):
    with open_club([DataFolder(it) for it in folders]) as files:
        return await transfers.transfer(files, DatabaseAddress(url), progress)


def contents(folder):
    files = (it for it in folder.rglob("*") if it.is_file() and not it.name.endswith("-shm"))
    return {it: content for it in files if (content := it.read_bytes())}


def change(path, *statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(*statement).fetchall()


@pytest.fixture
async def data(tmp_path):
    """The folder of a stopped node, with records and the first release's store."""
    (folder := tmp_path / "data").mkdir()
    shutil.copy(FIXTURES / "sqlite-v1.sqlite", folder / "ann.sqlite")
    await (records := make_records("sqlite", "ann", folder)).create("club")
    await records.close()
    return folder


def test_a_club_goes_on_after_its_transfer(cluster, database, tmp_path):
    data = tmp_path / "nodes"
    nodes = [quick_to_sleep(cluster.add(name, "--data", data, store="sqlite")) for name in "ab"]
    a, b = cluster.launch(nodes)
    ana, bob, cy, dee = member(a, "ana"), member(b, "bob"), a.player("cy"), b.player("dee")
    win_at_tictactoe(ana, bob, finished := start_match(ana, bob))
    bob.ok("ACC", running := new_match_on(b, ana, "clock.bank=600").match)
    ana.ok("PLA", running, 1)
    dee.ok("ACC", sleeping := cy.ok("NEW", DAYS).match)
    cy.ok("PLA", sleeping, 5)
    cy.close()
    dee.close()
    eventually(lambda: sum(it["asleep"] for it in a.reports().values()) == 1)
    a.stop()
    with pytest.raises(StoreError, match=r"A node is using .*b\.sqlite; stop every node"):
        asyncio.run(transfer(database, data))
    b.kill()  # Its latest commits are then only in the write-ahead log.

    before = contents(data)
    done = cluster.run("transfer", "--data", data, "--store", database)
    assert (done.returncode, done.stderr) == (0, "")
    assert "accounts: 2 of 2 rows" in done.stdout and server.PASSWORD not in done.stdout
    assert asyncio.run(transfer(database, data)) is False
    assert contents(data) == before

    c = cluster.add("c", store=database).start()
    ana, bob = c.player("ana", ana.token), another_device(c, "bob")
    assert c.connect().ask("CON", "ana", f"password={PASSWORD}!").code == "bad_login"
    bob.update("stateChanged", board="X../.../...")
    assert bob.ok("PLA", running, 2)["board"] == "XO./.../..."
    assert c.player("dee", dee.token).ok("PLA", sleeping, 1)["board"] == "O../.X./..."
    assert ana.ok("OBS", finished)["winner"] == "ana"
    member(c, "eve")
    assert "set aside:" not in c.log


async def test_the_first_releases_store_comes_whole_through_a_pooler(data, pooled, opened):
    assert await transfer(pooled, data)
    await check(await opened(make_store(pooled, node="ann", data=None, keep=math.inf)))


async def test_every_kind_of_match_comes_from_every_folder(database, tmp_path, opened, monkeypatch):
    monkeypatch.setattr(transfers, "BATCH_ROWS", 2)
    uptimes = [Uptime("run", 5, 9), Uptime(HELD + "hung", 7, 7)]
    a, b = [await opened(make_store("sqlite", it, tmp_path / it, 3600)) for it in "ab"]
    await a.commit(of("long", opening(), move(0), opening(1)) + of("torn", opening()))
    await a.commit(of("over", opening(), Closed()) + of("asleep", opening(), move(0)))
    await a.sleep([asleep := sleeper("asleep", 77, "ann", invited=("bob",))])
    await a.commit(of("long", move(1)))
    await b.commit(of("hung", opening()))
    await b.note_failure("hung", "its rules hang")
    for store, uptime in zip((a, b), uptimes, strict=True):
        await store.note_uptime(uptime)
        await store.close()
    change(tmp_path / "a/a.sqlite", "UPDATE parts SET events = 'bad' WHERE id = 'torn'")

    shown = []
    await transfer(database, tmp_path / "a", tmp_path / "b", progress=lambda *it: shown.append(it))
    assert [it[1:] for it in shown if it[0] == "tictac_matches"] == [(2, 5), (4, 5), (5, 5)]
    store = await opened(make_store(database, "c", None, 3600))
    claimed = await store.claim(GAMES, 1)
    assert logs(claimed) == {"long": [opening(1), move(1)], "torn": [], "hung": [opening()]}
    assert {it.failure or it.damage for it in claimed} == {
        "",
        "its rules hang",
        "its stored log fails its checksum",
    }
    assert (await store.read("long", 0)).events == [opening(), move(0)]
    assert (await store.read("over")).closed
    assert sorted(await store.read_uptimes(0), key=lambda it: it.began) == uptimes
    assert await store.find_sleepers(["bob"], invited=True) == [asleep]
    assert (await store.read_schedule(GAMES, 5)).first == [("asleep", 77)]
    assert logs(await store.wake(["asleep"], GAMES)) == {"asleep": [opening(), move(0)]}
    assert (await store.read_schedule(GAMES, 5)).count == 0


@pytest.mark.parametrize("hours_until_set_aside", [None, 1])
def test_a_sleeping_clock_pays_only_for_its_own_nodes_uptime(
    club, database, caplog, hours_until_set_aside
):
    """The match slept for two days. Its node was up for two hours, and another node throughout."""
    now = club.start("b").node.parts.uptime.now()
    club.stop("b")
    earlier = TimeSource(wall_ns=lambda: time.time_ns() - 48 * HOUR * 1_000_000)
    a = club.start("a", environment=Environment(earlier))
    ana, bob = a.player("ana"), a.player("bob")
    ana.ok("PLA", match := start_match(ana, bob, "clock.bank=86400"), 5)
    club.stop("a")
    add = "INSERT INTO uptimes VALUES (?, ?, ?)"
    change(club.folder / "a.sqlite", add, ("own", now - 30 * HOUR, now - 28 * HOUR))
    change(club.folder / "b.sqlite", add, ("other", now - 50 * HOUR, now))
    if hours_until_set_aside:
        held = now - (30 - hours_until_set_aside) * HOUR
        change(club.folder / "a.sqlite", add, (HELD + match, held, held))

    asyncio.run(transfer(database, club.folder))
    club.store = database
    bob = club.start("a").player("bob", bob.token)
    left = bob.ok("PLA", match, 1)["clock.left"].rpartition("bob:")[2]
    assert round(float(left) / 3600, 1) == 24 - (hours_until_set_aside or 2)
    assert "were edited" not in caplog.text


async def test_a_transfer_that_fails_keeps_nothing_and_can_be_run_again(
    data, postgres, database, monkeypatch
):
    def cut_off(table, *_):
        if table == "tictac_matches":
            own = "application_name = 'tictac transfer'"
            postgres.sql(f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE {own}")

    with pytest.raises(StoreError, match="failed") as raised:
        await transfer(database, data, progress=cut_off)
    assert server.PASSWORD not in str(raised.value)

    with monkeypatch.context() as patch:
        patch.setattr(NodeFile, "rows", lambda *_: iter(()))
        with pytest.raises(StoreError, match="tictac_matches got 0 rows and not 5"):
            await transfer(database, data)

    records = data / "ann.records.sqlite"
    change(records, "INSERT INTO tictac_former_ids (id) VALUES (?)", ["secret\0"])
    with pytest.raises(StoreError, match="A value in tictac_former_ids does not fit") as raised:
        await transfer(database, data)
    assert "secret" not in str(raised.value)
    change(records, "DELETE FROM tictac_former_ids")

    change(records, "CREATE TABLE unknown (id TEXT)")
    with pytest.raises(StoreError, match=r"The table unknown in .* is not one"):
        await transfer(database, data)
    change(records, "DROP TABLE unknown")

    copy = Path(shutil.copy(data / "ann.sqlite", data / "copy.sqlite"))
    with pytest.raises(StoreError, match="Is one store a copy of another"):
        await transfer(database, data)
    copy.unlink()

    left = "SELECT to_regclass('tictac_club'), count(*) FROM tictac_matches"
    assert postgres.sql(left, database) == "|0"
    assert await transfer(database, data)


async def test_a_database_that_is_in_use_is_refused_and_left(data, postgres, database, opened):
    async def refused(sentence):
        before = postgres.dump(database)
        with pytest.raises(StoreError, match=sentence):
            await transfer(database, data)
        assert postgres.dump(database) == before

    store = await opened(make_store(database, "bob", None, 3600))
    postgres.sql("UPDATE tictac_leases SET expires = 'infinity'", database)
    await refused("Node bob is using")
    await store.commit(of("theirs", opening()))
    await store.release()
    await refused("has other matches")
    postgres.sql("TRUNCATE tictac_matches, tictac_parts", database)

    assert await transfer(database, data)
    change(data / "ann.records.sqlite", "UPDATE tictac_club SET writes = 1")
    await refused("has this club from another time")
    change(data / "ann.records.sqlite", "UPDATE tictac_club SET id = 'another'")
    await refused("has another club")


async def test_folders_that_are_not_one_whole_club_are_refused(data, tmp_path):
    async def refused(sentence, *folders):
        with pytest.raises(StoreError, match=sentence), open_club(list(map(DataFolder, folders))):
            pass

    await refused("There is no node's store", tmp_path)
    await refused("a store of the same node", data, shutil.copytree(data, tmp_path / "copy"))
    shutil.copy(data / "ann.records.sqlite", data / "bob.records.sqlite")
    await refused("both have records", data)
    for name in "ann", "bob":
        (data / f"{name}.records.sqlite").unlink()
    (data / "ann.keeper").write_text('{"node": "cy", "club": "club"}')
    await refused("Node cy keeps them", data)
