"""The records' file, and what can go wrong with it."""

import shutil
import sqlite3
import stat
from contextlib import closing
from pathlib import Path

import pytest

from tests.store.records.probes import HOOKS, AddProbe, ListProbes, ask
from tictac.store.base import StoreError
from tictac.store.records.base import KeeperNote


@pytest.fixture
async def path(connect):
    """A closed file with one write in it."""
    records = await connect("sqlite", club="club")
    await ask(records, AddProbe("kept"), "key")
    await records.close()
    return records.path


def change(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute(statement)


async def test_the_file_is_private_and_outlives_its_node_with_the_keys(connect, path):
    records = await connect("sqlite")
    assert await ask(records, AddProbe("again"), "key") == 1
    assert await ask(records, ListProbes()) == ["kept"]
    assert {stat.S_IMODE(it.stat().st_mode) for it in path.parent.iterdir()} == {0o600}


@pytest.mark.parametrize(
    ("spoil", "sentence"),
    [
        (lambda it: change(it, "UPDATE tictac_records_format SET version_num = '99'"), "format 99"),
        (lambda it: change(it, "PRAGMA application_id = 7"), "is not a club's records"),
        (lambda it: it.write_bytes(b""), "is not a club's records"),
        (lambda it: it.write_bytes(b"a letter\n" * 99), "is not a club's records"),
        (lambda it: it.write_bytes(it.read_bytes()[:5000]), "is damaged"),
        (lambda it: change(it, "DELETE FROM tictac_club"), "is damaged"),
    ],
    ids=["newer", "foreign", "empty", "text", "cut short", "no id"],
)
async def test_a_file_that_cant_be_trusted_is_refused_and_left(connect, path, spoil, sentence):
    spoil(path)
    before, records = path.read_bytes(), await connect("sqlite")
    await records.create("another")
    for attempt in records.find(), ask(records, AddProbe()):
        with pytest.raises(StoreError, match=sentence):
            await attempt
    await records.close()
    assert path.read_bytes() == before


async def test_a_damaged_log_does_not_silently_lose_writes(connect, path):
    records = await connect("sqlite")
    for _ in range(3):
        await ask(records, AddProbe())
    copy = shutil.copy(path, path.with_name("b.records.sqlite"))
    log = bytearray(Path(f"{path}-wal").read_bytes())
    log[100] ^= 1
    Path(f"{copy}-wal").write_bytes(log)
    with pytest.raises(StoreError, match="write-ahead log fails a checksum"):
        await (await connect("sqlite", "b")).find()


async def test_a_file_that_is_removed_takes_no_more_writes(connect, path):
    records = await connect("sqlite")
    await records.find()
    path.unlink()
    for attempt in records.find(), ask(records, AddProbe()):
        with pytest.raises(StoreError, match="removed or replaced"):
            await attempt


async def test_a_full_disk_refuses_writes_until_there_is_room(connect, path, monkeypatch):
    async def allow(pages):
        pragma = f"PRAGMA max_page_count = {pages}"
        monkeypatch.setitem(HOOKS, "limit", lambda tx: tx.db.exec_driver_sql(pragma).all())
        return await ask(records, ListProbes("limit"))

    records, big = await connect("sqlite"), AddProbe("x" * 100_000)
    await allow(1)
    with pytest.raises(StoreError, match="is full"):
        await ask(records, big, "big")
    assert await allow(10_000) == ["kept"]
    assert await ask(records, big, "big") == 2


async def test_the_keepers_note_is_kept_and_a_damaged_one_is_reported(connect, tmp_path):
    records = await connect("sqlite")
    assert await records.read_note() is None
    await records.write_note(note := KeeperNote("b", "club", 5))
    assert await (await connect("sqlite")).read_note() == note
    (tmp_path / "a.keeper").write_text("{")
    with pytest.raises(StoreError, match=r"a\.keeper is damaged"):
        await records.read_note()
