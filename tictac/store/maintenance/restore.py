"""Puts a backup in the place of the nodes' files in a data folder. Every call blocks."""

import shutil
import sqlite3
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tictac.store.base import StoreError
from tictac.store.maintenance import backup as backups
from tictac.store.maintenance.folder import (
    DataFolder,
    explaining,
    give_to_owner,
    inspect_records,
    locked,
    timed_name,
)
from tictac.store.sqlite import file

_REPLACED = ("*.sqlite", "*.sqlite-wal", "*.sqlite-shm", "*.sqlite-failed", "*.keeper")
"""All nodes' files go, also those that the backup lacks: newer records must not stay behind."""


def restore(backup: DataFolder, data: DataFolder) -> Path | None:
    """Returns the folder that has the files from before, if there were any.

    Nothing is replaced until the whole backup has been copied and checked.
    """
    with explaining(data.path):
        if backup.path == data.path:
            raise StoreError(f"{data.path} is the data folder itself, and not a backup.")
        _check_complete(backup.path)
        stores = [data.path / it.name for it in backup.require_stores()]
        stores += [it.with_suffix(".sqlite") for it in data.path.glob("*.sqlite-lock")]
        with locked(stores):
            draft = Path(tempfile.mkdtemp(prefix=backups.UNFINISHED, dir=data.path))
            try:
                _copy(backup, draft)
                for path in draft.rglob("*"):
                    give_to_owner(path, data.path)
                backups.sync_all(draft)
                return _swap(draft, data.path)
            finally:
                shutil.rmtree(draft, ignore_errors=True)


def _check_complete(backup: Path) -> None:
    """A folder without checksums may be a backup of containers, or what a restore has replaced."""
    if backup.name.startswith(backups.UNFINISHED):
        raise StoreError(f"{backup} is a backup that was never finished.")
    listing = backup / backups.CHECKSUMS
    for line in listing.read_text("utf-8", "replace").splitlines() if listing.exists() else ():
        expected, _, name = line.partition("  ")
        if not (path := backup / name).is_file() or backups.checksum(path) != expected:
            raise StoreError(f"{path} is missing or has changed, so nothing was restored.")


def _copy(backup: DataFolder, draft: Path) -> None:
    backups.copy_small([*backup.notes(), *backup.failures()], backup.path, draft)
    for path in backup.stores():
        with explaining(path), file.inspect(path) as db:
            _copy_database(path, db, draft)
    for path in backup.records():
        with inspect_records(path) as records:
            _copy_database(path, records.connection, draft)


def _copy_database(path: Path, source: sqlite3.Connection, draft: Path) -> None:
    """The copy has no unused space, so it may be smaller."""
    with explaining(path):
        if source.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]:
            raise StoreError(f"{path} is damaged, so nothing was restored.")
    with explaining(target := draft / path.name):
        source.execute("VACUUM INTO ?", [str(backups.write_private(target))])


def _swap(draft: Path, data: Path) -> Path | None:
    old = sorted(path for pattern in _REPLACED for path in data.glob(pattern))
    before = timed_name(data, "before")
    moves = [(it, before / it.name) for it in old]
    moves += [(it, data / it.name) for it in sorted(draft.iterdir())]
    with ExitStack() as undo:
        if old:
            before.mkdir(mode=0o700)
            undo.callback(before.rmdir)
            give_to_owner(before, data)
        for source, target in moves:
            source.rename(target)
            undo.callback(target.rename, source)
        undo.pop_all()
    for folder in [before, data] if old else [data]:
        file.sync(folder)
    return before if old else None
