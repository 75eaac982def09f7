import os
import resource
import shutil
import sqlite3
import threading
from contextlib import closing, contextmanager

import pytest

from tests.store.logs import GAMES, logs, move, of, opening, until
from tictac.engine.events import Closed
from tictac.store.base import Chapter, StoreError
from tictac.store.sqlite import database
from tictac.store.sqlite import store as module
from tictac.store.sqlite.database import SqliteDatabase
from tictac.store.sqlite.store import SqliteStore


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a folder?#" / "ann.sqlite"


@pytest.fixture
def start(path, opened):
    return lambda keep=3600: opened(SqliteStore(path, keep=keep))


@pytest.fixture
def filled(path):
    """Matches a and b, each folded as three parts, and match c in two batches of the tail."""
    with closing(SqliteDatabase(path, 3600)) as db:
        for batch_id, event in enumerate([opening(), move(1), move(2)]):
            db.append(batch_id, [("a", event), ("b", event)])
            db.fold_and_prune()
        db.append(3, of("c", opening()))
        db.append(4, of("c", move(1)))


def sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(statement).fetchall()


async def refused_untouched(path, reason):
    files = [file for file in path.parent.iterdir() if not file.name.endswith(("-lock", "-shm"))]
    before = [file.read_bytes() for file in files]
    store = SqliteStore(path, keep=0)
    with pytest.raises(StoreError, match=reason):
        await store.open()
        await store.claim(GAMES, 1)
    await store.close()
    assert [file.read_bytes() for file in files] == before


def test_a_tail_that_touches_many_matches_is_folded_while_it_is_short(path):
    with closing(SqliteDatabase(path, 3600)) as db:
        for number in range(600):
            db.append(number, of(f"m{number}", opening()))
        assert len(db.running()) == 600
    assert sql(path, "SELECT count(*) FROM tail") == [(600 - 2 * 256,)]


async def test_the_file_is_private_and_synced_at_every_commit(start, path):
    store = await start()
    assert path.stat().st_mode & 0o077 == 0
    assert sql(path, "PRAGMA journal_mode") == [("wal",)]
    assert await store._run(lambda db: db._db.execute("PRAGMA synchronous").fetchone()) == (2,)


async def test_two_nodes_cannot_open_one_file(start, path, opened):
    first = await start()
    alias = path.with_name("alias.sqlite")
    alias.symlink_to(path)
    for name in (path, alias):
        with pytest.raises(StoreError, match="Another node is using"):
            await opened(SqliteStore(name, keep=1))
    await first.commit(of("a", opening()))
    await first.close()
    assert logs(await (await start()).claim(GAMES, 1)) == {"a": [opening()]}


async def test_a_backup_of_a_running_node_can_be_restored(start, path, tmp_path, opened):
    store = await start()
    await store.commit(of("a", opening(), move(1)))
    sql(path, f"VACUUM INTO '{tmp_path}/backup.sqlite'")
    await store.commit(of("a", move(2)))
    restored = await opened(SqliteStore(tmp_path / "backup.sqlite", keep=1))
    assert logs(await restored.claim(GAMES, 1)) == {"a": [opening(), move(1)]}


@pytest.mark.parametrize("content", [b"", b"Dear diary\n" * 1000])
async def test_a_file_that_is_no_database_is_refused(path, content):
    path.parent.mkdir()
    path.write_bytes(content)
    await refused_untouched(path, "not a tictac store")


async def test_another_programs_database_is_refused(path):
    path.parent.mkdir()
    sql(path, "CREATE TABLE recipes (name)")
    await refused_untouched(path, "not a tictac store")


async def test_a_newer_file_is_refused(filled, path):
    sql(path, "PRAGMA user_version = 2")
    await refused_untouched(path, "format 2, from a newer tictac")


async def test_a_newer_release_that_crashed_is_noticed_too(filled, path, tmp_path):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute("PRAGMA user_version = 2")
        crashed = shutil.copytree(path.parent, tmp_path / "crashed") / path.name
    await refused_untouched(crashed, "format 2, from a newer tictac")
    crashed.unlink()
    await refused_untouched(crashed, "is missing")


async def test_a_folder_that_cannot_be_made_is_named(path):
    path.parent.write_text("in the way")
    with pytest.raises(StoreError, match=r"Can't use .*a folder"):
        await SqliteStore(path, keep=1).open()


async def test_a_truncated_file_is_refused(filled, path):
    os.truncate(path, path.stat().st_size // 2)
    await refused_untouched(path, "is damaged")


@pytest.mark.parametrize("harm", ["UPDATE tail SET batch = x'00'", "DELETE FROM tail"])
async def test_a_damaged_tail_is_refused(filled, path, harm):
    sql(path, f"{harm} WHERE number = 1")
    await refused_untouched(path, "batch 1 of its tail")


@pytest.mark.parametrize(
    "harm",
    [
        "UPDATE parts SET events = 'text' WHERE id = 'a' AND number = 1",
        "UPDATE parts SET events = (SELECT events FROM parts LIMIT 1 OFFSET 3) WHERE id = 'a'",
        "DELETE FROM parts WHERE id = 'a' AND number = 1",
        "DELETE FROM parts WHERE id = 'a' AND number = 2",
        "DELETE FROM parts WHERE id = 'a'",
    ],
)
async def test_one_damaged_chapter_spares_the_others(filled, path, start, harm):
    sql(path, harm)
    a, b, c = await (await start()).claim(GAMES, 1)
    assert a.damage
    assert not a.events
    assert b == Chapter("b", [opening(), move(1), move(2)])
    assert c == Chapter("c", [opening(), move(1)])


async def test_a_damaged_head_never_turns_a_match_back(path, start):
    with closing(SqliteDatabase(path, 3600)) as db:
        db.append(0, of("a", opening(0), opening(1)))
        db.fold_and_prune()
    sql(path, "UPDATE matches SET chapter = 0")
    assert (await (await start()).read("a")).damage


async def test_a_running_match_cannot_vanish_unnoticed(filled, path):
    sql(path, "DELETE FROM matches WHERE id = 'a'")
    await refused_untouched(path, "list of running matches")


async def test_a_changed_byte_is_never_taken_for_another_move(filled, path, start):
    path.write_bytes(path.read_bytes().replace(b"move 2", b"move 3"))
    assert "checksum" in (await (await start()).read("a")).damage


@contextmanager
def files_limited_to(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("fold_events", [1, 7, 10_000])
async def test_a_full_disk_fails_the_commit_until_there_is_room(start, monkeypatch, fold_events):
    monkeypatch.setattr(database, "FOLD_EVENTS", fold_events)
    store, event = await start(), opening(state=bytes(5000))
    with files_limited_to(300_000):
        with pytest.raises(StoreError, match="is full"):
            for number in range(1000):
                await store.commit(of(f"m{number}", event))
        with pytest.raises(StoreError, match="is full"):
            await store.commit(of(f"m{number}", event))
        assert await store.read(f"m{number}") is None
        assert await store.read("m0") == Chapter("m0", [event])
    await store.commit(of(f"m{number}", event))
    await store.close()
    found = logs(await (await start()).claim(GAMES, 1))
    assert found == {f"m{each}": [event] for each in range(number + 1)}


async def test_a_commit_that_was_given_up_on_is_stored_once(start, monkeypatch):
    store, disk = await start(), threading.Event()
    await store.commit(of("a", opening()))
    append = SqliteDatabase.append
    with monkeypatch.context() as slow:
        slow.setattr(module, "DISK_TIMEOUT", 0.01)
        slow.setattr(SqliteDatabase, "append", lambda *given: (disk.wait(30), append(*given)))
        with pytest.raises(StoreError, match="does not answer"):
            await store.commit(of("a", move(1)))
        disk.set()
    await store.commit(of("a", move(1)))
    await store.commit(of("a", move(1)))
    assert (await store.read("a")).events == [opening(), move(1), move(1)]


async def test_a_file_that_is_removed_under_a_node_fails_its_commits(start, path):
    store = await start()
    await store.commit(of("a", opening()))
    shutil.rmtree(path.parent)
    with pytest.raises(StoreError, match="removed or replaced"):
        await store.commit(of("a", move(1)))


async def test_an_idle_node_prunes_closed_matches_only(start, path):
    store = await start(keep=0)
    await store.commit(of("done", opening(), Closed()) + of("running", opening()))

    async def pruned():
        return sql(path, "SELECT id FROM parts") == [("running",)]

    await until(pruned)
    assert await store.read("done") is None


def test_the_file_stops_growing(path):
    pages = []
    with closing(SqliteDatabase(path, 0)) as db:
        for batch_id in range(24):
            matches = [f"m{batch_id:02}{n:04}" for n in range(2100)]
            db.append(batch_id, [(m, e) for m in matches for e in (opening(), Closed())])
            pages += sql(path, "PRAGMA page_count")
    assert pages[-1] == pages[8]


def test_pruning_goes_in_bounded_steps(path, monkeypatch):
    monkeypatch.setattr(database, "PRUNE_ROWS", 4)
    with closing(SqliteDatabase(path, 3600)) as db:
        db.append(0, [(m, e) for m in "ab" for e in (*map(opening, range(5)), Closed())])
        assert not db.fold_and_prune()
    with closing(SqliteDatabase(path, 0)) as db:
        steps = [
            (db.fold_and_prune(), *sql(path, "SELECT count(*) FROM parts")[0]) for _ in range(3)
        ]
    assert steps == [(True, 6), (True, 2), (False, 0)]
    assert sql(path, "SELECT * FROM matches") == []
