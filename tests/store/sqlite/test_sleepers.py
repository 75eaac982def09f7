"""Sleepers in a SQLite file: retries, pruning and damage."""

import sqlite3
from contextlib import closing

import pytest

from tests.store.logs import logs, move, of, opening, sleeper
from tictac.store.base import SleepSchedule
from tictac.store.sqlite.database import SqliteDatabase


@pytest.fixture
def db(tmp_path):
    """Keeps no closed match. Match a sleeps in it."""
    with closing(SqliteDatabase(tmp_path / "ann.sqlite", 0)) as db:
        db.append(1, of("a", opening(), move(1)))
        db.sleep(2, [sleeper("a", 7, "ann", invited=("bob",))])
        yield db


def sql(folder, statement):
    with closing(sqlite3.connect(folder / "ann.sqlite", isolation_level=None)) as db:
        return db.execute(statement).fetchall()


def test_a_retry_takes_effect_once_and_nothing_is_left_behind(db, tmp_path):
    db.sleep(2, [sleeper("a", 7, "ann", invited=("bob",))])
    assert db.read_schedule(5) == SleepSchedule(1, [("a", 7)])
    assert logs(db.wake(3, ["a"])) == logs(db.wake(3, ["a"])) == {"a": [opening(), move(1)]}
    assert db.wake(4, ["a"]) == []
    assert logs(db.running()).keys() == {"a"}
    assert sql(tmp_path, "SELECT id FROM sleepers UNION SELECT id FROM sleeper_names") == []


def test_a_sleeper_is_never_pruned(db):
    db.fold_and_prune()
    assert logs(db.wake(3, ["a"])) == {"a": [opening(), move(1)]}


def test_a_sleeper_with_a_damaged_record_still_wakes_whole(db, tmp_path):
    sql(tmp_path, "UPDATE sleepers SET record = x'00'")
    assert db.find_sleepers(["ann"], invited=False) == []
    [chapter] = db.wake(3, ["a"])
    assert (chapter.events, chapter.slept_as) == ([opening(), move(1)], None)
    db.sleep(4, [sleeper("a", 7, "ann")])


@pytest.mark.parametrize("table", ["parts", "matches"])
def test_a_sleeper_whose_log_is_gone_wakes_once_as_damaged(db, tmp_path, table):
    sql(tmp_path, f"DELETE FROM {table}")
    [chapter] = db.wake(3, ["a"])
    assert chapter.damage
    assert db.read_schedule(5) == SleepSchedule(0, [])
    assert all(it.damage for it in db.running())
