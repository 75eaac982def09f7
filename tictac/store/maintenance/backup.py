"""Copies a data folder while its nodes run. Every call blocks.

The stores are copied as of a moment *before* that of the records. A match closes only once the
records have its ending, so every match that is closed in the backup is in its records too. One that
is not closed is published again after a restore, and the records ignore what they have already.
"""

import hashlib
import re
import shutil
import sqlite3
import tempfile
from collections.abc import Iterable
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from tictac.store.base import StoreError
from tictac.store.maintenance.folder import DataFolder, explaining, timed_name
from tictac.store.sqlite import file

CHECKSUMS = "SHA256SUMS"
"""Lists a backup's files, in the form that `sha256sum --check` reads."""
UNFINISHED = ".unfinished-"


def back_up(data: DataFolder, folder: Path) -> Path:
    """Make a backup in a new folder within `folder`. That gets its name once it is complete."""
    with explaining(folder):
        stores = data.require_stores()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = Path(tempfile.mkdtemp(prefix=UNFINISHED, dir=folder))
        try:
            _copy(data, stores, draft)
            if (keeper := DataFolder(draft).absent_keeper()) in (it.stem for it in stores):
                raise StoreError(f"Node {keeper} has lost the club's records; no backup was made.")
            names = sorted(it.relative_to(draft) for it in draft.rglob("*") if it.is_file())
            lines = (f"{checksum(draft / it)}  {it.as_posix()}\n" for it in names)
            write_private(draft / CHECKSUMS, "".join(lines).encode())
            sync_all(draft)
            file.move_into_place(draft, backup := timed_name(folder, "tictac"))
        except BaseException:
            shutil.rmtree(draft, ignore_errors=True)
            raise
    return backup


def remove_older(latest: Path, keep: int) -> None:
    """Remove all but `keep` of the backups in the folder of `latest`, which is one that stays."""
    with explaining(latest.parent):
        found = (it.parent for it in latest.parent.glob(f"tictac_*/{CHECKSUMS}"))
        others = [it for it in found if re.fullmatch(r"tictac_\d{8}_\d{6}", it.name)]
        others.remove(latest)
        for old in sorted(others, reverse=True)[keep - 1 :]:
            shutil.rmtree(old.rename(old.with_name(UNFINISHED + old.name)))


def checksum(path: Path) -> str:
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def write_private(path: Path, content: bytes = b"") -> Path:
    path.parent.mkdir(mode=0o700, exist_ok=True)
    path.touch(mode=0o600, exist_ok=False)
    path.write_bytes(content)
    return path


def copy_small(paths: Iterable[Path], source: Path, target: Path) -> None:
    for path in paths:
        with suppress(FileNotFoundError):  # A node has just erased it.
            write_private(target / path.relative_to(source), path.read_bytes())


def sync_all(folder: Path) -> None:
    for path in [*folder.rglob("*"), folder]:
        file.sync(path)


def _copy(data: DataFolder, stores: list[Path], draft: Path) -> None:
    # The moments are all fixed before any copying, so that they are only milliseconds apart.
    with ExitStack() as held:
        sources = {it: _hold_still(it, file.APPLICATION_ID, held) for it in stores}
        # A note names a club only once its records exist, so the notes go first too.
        copy_small(data.notes(), data.path, draft)
        for path in sorted(set(data.path.glob("*.records.sqlite")).difference(stores)):
            sources[path] = _hold_still(path, file.RECORDS_ID, held)
        copy_small(data.failures(), data.path, draft)
        for path, source in sources.items():
            _copy_database(path, source, write_private(draft / path.name))
            source.close()


def _hold_still(path: Path, application: bytes, held: ExitStack) -> sqlite3.Connection:
    """A connection that goes on seeing the file as it is now. The node does not wait for it."""
    with explaining(path):
        if file.application_id(path) != application:
            raise StoreError(f"{path} is not tictac's, or is damaged, so no backup was made.")
        db = held.enter_context(closing(file.open_file(path, "ro")))
        db.execute("BEGIN")
        db.execute("SELECT count(*) FROM sqlite_master").fetchall()
    return db


def _copy_database(path: Path, source: sqlite3.Connection, target: Path) -> None:
    with explaining(target), closing(file.open_file(target, "rw")) as copy:
        source.backup(copy)
        with explaining(path):
            copy.execute("PRAGMA journal_mode = DELETE")  # The copy is then a single file.
            if copy.execute("PRAGMA quick_check(1)").fetchall() != [("ok",)]:
                raise file.damaged(path, "it fails SQLite's check")
