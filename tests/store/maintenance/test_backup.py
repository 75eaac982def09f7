"""Backing up a data folder while its nodes run, and restoring it."""

import itertools
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.club import PASSWORD, EmbeddedClub, member, start_match, win_at_tictactoe
from tests.support.players import eventually
from tictac.store.base import StoreError
from tictac.store.maintenance import backup as backups
from tictac.store.maintenance.backup import back_up, remove_older
from tictac.store.maintenance.folder import DataFolder
from tictac.store.maintenance.restore import restore
from tictac.store.sqlite import failures


def contents(folder):
    files = (it for it in folder.rglob("*") if it.is_file())
    return {it: it.read_bytes() for it in files if not it.name.endswith(("-lock", "-shm", "-wal"))}


@pytest.fixture(scope="module")
def stopped(tmp_path_factory):
    with closing(EmbeddedClub(tmp_path_factory.mktemp("club"))) as club:
        a, b = club.start("a"), club.start("b.records")
        start_match(member(a, "ana"), b.player("bob"))
    failures.note(club.folder / "a.sqlite", "hung", "its rules hang")
    return club.folder


@pytest.fixture
def data(stopped, tmp_path):
    """The folder of two stopped nodes. One has a name that makes its store look like records."""
    return DataFolder(shutil.copytree(stopped, tmp_path / "data"))


def test_the_commands_bring_a_running_club_back_to_its_backup(cluster, club, tmp_path):
    data = club.folder = tmp_path / "nodes"
    a, b = club.start("a"), club.start("b")
    ana, bob = member(b, "ana"), a.player("bob")
    ana.ok("PLA", match := start_match(ana, bob), 5)
    made = cluster.run("backup", tmp_path / "backups", "--data", data, "--keep", 1)
    assert (made.returncode, made.stderr) == (0, "")
    backup = Path(made.stdout.strip())
    names = ["SHA256SUMS", "a.keeper", "a.records.sqlite", "a.sqlite", "b.keeper", "b.sqlite"]
    modes = {it.name: it.stat().st_mode & 0o777 for it in [backup, *backup.iterdir()]}
    assert modes == {backup.name: 0o700, **dict.fromkeys(names, 0o600)}
    bob.ok("PLA", match, 1)
    member(a, "late")

    club.stop("a")
    with pytest.raises(StoreError, match=r"A node is using .*b\.sqlite; stop every node"):
        restore(DataFolder(backup), DataFolder(data))
    club.stop("b")
    restored = cluster.run("restore", backup, "--data", data)
    [before] = data.glob("before_*")
    assert f"Restored nodes a, b in {data}" in restored.stdout and str(before) in restored.stdout
    a, b = club.start("a"), club.start("b")
    assert b.player("ana", ana.token).update("stateChanged")["board"] == ".../.X./..."
    assert a.connect().ask("CON", "late", f"password={PASSWORD}").code == "bad_login"

    club.stop("a")
    club.stop("b")
    restore(DataFolder(before), DataFolder(data))
    assert club.start("a").connect().ask("CON", "late", f"password={PASSWORD}").code == "OK"


@pytest.mark.parametrize("files_before", [0, 1, 2])
def test_a_match_that_ends_during_a_backup_is_rated_once(club, tmp_path, monkeypatch, files_before):
    def games():
        (reader := a.connect()).ok("MOD", "json")
        profile = reader.log_in(f"reader{next(readers)}").ok("PRF", "ana")
        return profile["ratings"].get("tictactoe", {}).get("games", 0)

    def finish():
        win_at_tictactoe(ana, bob, match)
        for player in ana, bob:
            player.update("matchFinished")
            player.say("BYE")
        eventually(lambda: match not in a.node.parts.matches.index.running)

    def hold_still(*arguments):
        if len(held) == files_before:
            finish()
        held.append(real(*arguments))
        if len(held) == files_before == 2:
            finish()
        return held[-1]

    a, held, real, readers = club.start("a"), [], backups._hold_still, itertools.count()
    ana, bob = member(a, "ana"), member(a, "bob")
    match = start_match(ana, bob, "match.rated=yes")
    monkeypatch.setattr(backups, "_hold_still", hold_still)
    backup = back_up(DataFolder(club.folder), tmp_path / "backups")
    club.stop("a")
    restore(DataFolder(backup), DataFolder(club.folder))

    a = club.start("a")
    ana, bob = a.player("ana", ana.token), a.player("bob", bob.token)
    assert games() == (files_before < 2)
    if files_before:
        finish()
    assert games() == 1


def test_a_restore_takes_away_every_nodes_files_and_nothing_else(data, tmp_path):
    backup = back_up(data, tmp_path / "backups")
    for name in "z.records.sqlite", "z.keeper", "z.sqlite", "z.sqlite-wal", "cookie":
        (data.path / name).write_text("later")
    before = restore(DataFolder(backup), data)
    assert len(list(before.glob("z.*"))) == 4
    assert [it.name for it in data.stores()] == ["a.sqlite", "b.records.sqlite"]
    assert [it.name for it in data.records()] == ["a.records.sqlite"]
    assert failures.load(data.path / "a.sqlite") == {"hung": "its rules hang"}
    assert (data.path / "cookie").exists()
    assert restore(DataFolder(backup), DataFolder(tmp_path / "new" / "machine")) is None


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give files away")
def test_what_root_restores_belongs_to_the_folders_owner(data, tmp_path):
    (target := tmp_path / "service").mkdir()
    os.chown(target, 4321, 4321)
    restore(DataFolder(back_up(data, tmp_path / "backups")), DataFolder(target))
    assert {it.stat().st_uid for it in target.rglob("*")} == {4321}


def scribble(path):
    with path.open("r+b") as file:
        file.seek(4096)
        file.write(b"\xff" * 8192)


@pytest.mark.parametrize(
    ("spoil", "sentence"),
    [
        (scribble, r"data/a\.records\.sqlite is damaged"),
        (lambda it: it.write_text("a letter"), "is not tictac's, or is damaged"),
        (Path.unlink, "Node a has lost the club's records"),
    ],
)
def test_a_backup_that_fails_leaves_nothing(data, tmp_path, spoil, sentence):
    spoil(data.path / "a.records.sqlite")
    with pytest.raises(StoreError, match=sentence):
        back_up(data, tmp_path / "backups")
    assert list((tmp_path / "backups").iterdir()) == []


def newer(path):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute("UPDATE tictac_records_format SET version_num = '99'")


@pytest.mark.parametrize(
    ("spoil", "has_checksums", "sentence"),
    [
        (Path.unlink, True, "is missing or has changed"),
        (scribble, True, "is missing or has changed"),
        (scribble, False, "is damaged"),
        (newer, False, "from a newer tictac"),
    ],
)
def test_a_bad_backup_replaces_nothing(data, tmp_path, spoil, has_checksums, sentence):
    backup, before = back_up(data, tmp_path / "backups"), contents(data.path)
    spoil(backup / "a.records.sqlite")
    if not has_checksums:
        (backup / "SHA256SUMS").unlink()
    with pytest.raises(StoreError, match=sentence):
        restore(DataFolder(backup), data)
    assert contents(data.path) == before


def test_a_restore_that_fails_halfway_puts_the_files_back(data, tmp_path, monkeypatch):
    def rename(path, target):
        if path.parent.name.startswith(".unfinished") and path.name == "a.sqlite":
            raise OSError(5, "Input/output error")
        return real(path, target)

    backup, before, real = back_up(data, tmp_path / "backups"), contents(data.path), Path.rename
    monkeypatch.setattr(Path, "rename", rename)
    with pytest.raises(StoreError, match="Input/output error"):
        restore(DataFolder(backup), data)
    assert contents(data.path) == before


def test_only_older_backups_are_removed(data, tmp_path):
    latest = back_up(data, folder := tmp_path / "backups")
    for name in "tictac_20200101_000000", "tictac_20200102_000000", "tictac_for_keeps":
        shutil.copytree(latest, folder / name)
    (folder / "tictac_20190101_000000").mkdir()
    remove_older(latest, keep=2)
    kept = {"tictac_20190101_000000", "tictac_20200102_000000", "tictac_for_keeps", latest.name}
    assert {it.name for it in folder.iterdir()} == kept
