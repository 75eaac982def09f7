"""bench.club at a tiny size."""

import contextlib
import sqlite3

import msgspec

from bench import club
from tictac.archive.lists import lists_of
from tictac.archive.requests import PastMatch


def test_it_measures_every_request_on_records_that_are_as_play_leaves_them(tmp_path, monkeypatch):
    monkeypatch.setattr(club, "WARM_UP", 0)
    result = club.measure(tmp_path, members=100, matches=300, requests=2, logins=3)
    assert [it["matches"] for it in result["nodes"]] == [30, 300]
    assert all(result[f"{name}_p99_ratio"] > 0 for name in club.REQUESTS)
    assert result["bystander_moves"] > 0

    with contextlib.closing(sqlite3.connect(tmp_path / "all.records.sqlite")) as db:
        assert db.execute("PRAGMA foreign_key_check").fetchall() == []
        matches = db.execute("SELECT position, summary FROM tictac_archived").fetchall()
        listed = "SELECT key, position FROM tictac_archive_lists JOIN tictac_archive_entries"
        assert set(db.execute(f"{listed} ON list = id")) == {
            (str(key), position)
            for position, summary in matches
            for key in lists_of(msgspec.msgpack.decode(summary, type=PastMatch))
        }
    assert len(matches) == 300
