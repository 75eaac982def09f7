import io
from contextlib import closing

import pytest

from tests.store.logs import move, of, opening
from tictac.store.base import StoreError
from tictac.store.sqlite.database import SqliteDatabase
from tictac.store.sqlite.wal import hides_commits

FRAME = 24 + 4096


@pytest.fixture
def crash(tmp_path):
    """A file, its log as a crash would leave it, and where the log's last commit starts."""
    path, wal = tmp_path / "live", tmp_path / "live-wal"
    with closing(SqliteDatabase(path, 60)) as db:
        db.append(0, of("a", opening(state=bytes(9000))))
        db.append(1, of("a", move(1)))
        last = wal.stat().st_size
        db.append(2, of("b", opening(state=bytes(9000))))
        return path.read_bytes(), wal.read_bytes(), last


def flipped(data, place):
    return data[:place] + bytes([data[place] ^ 0x10]) + data[place + 1 :]


def test_damage_before_the_last_commit_is_noticed(crash):
    _, wal, last = crash
    for place in [*range(32 + 24), *range(100, last, FRAME // 2)]:
        assert hides_commits(io.BytesIO(flipped(wal, place))), place


def test_a_log_that_was_cut_short_or_torn_in_its_last_commit_is_sound(crash):
    _, wal, last = crash
    for size in [0, 10, 32, *range(33, len(wal), 1500), len(wal)]:
        assert not hides_commits(io.BytesIO(wal[:size])), size
    for place in range(last, len(wal), 512):
        torn = wal[:place] + bytes(512) + wal[place + 512 :]
        assert not hides_commits(io.BytesIO(torn)), place


def test_frames_left_from_before_a_checkpoint_are_not_damage(tmp_path):
    with closing(SqliteDatabase(tmp_path / "live", 60)) as db:
        for batch_id in range(12):
            db.append(batch_id, of(f"m{batch_id}", opening()))
            if batch_id == 8:
                db._db.execute("PRAGMA wal_checkpoint(RESTART)")
        with (tmp_path / "live-wal").open("rb") as wal:
            assert not hides_commits(wal)


def test_a_node_refuses_a_damaged_log_and_leaves_it_alone(crash, tmp_path):
    main, wal, _ = crash
    files = {tmp_path / "crashed": main, tmp_path / "crashed-wal": flipped(wal, 1000)}
    for path, content in files.items():
        path.write_bytes(content)
    with pytest.raises(StoreError, match=r"is damaged \(its write-ahead log"):
        SqliteDatabase(tmp_path / "crashed", 60)
    assert {path: path.read_bytes() for path in files} == files
