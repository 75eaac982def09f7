"""Creates, locks, checks and opens a node's SQLite file. Every call blocks."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from tictac.store.base import StoreError
from tictac.store.sqlite.wal import hides_commits

VERSION = 1
APPLICATION_ID = b"tict"
RECORDS_ID = b"ticr"
"""The application id of a file of records."""

_SCHEMA = f"""
PRAGMA journal_mode = OFF;
PRAGMA application_id = {int.from_bytes(APPLICATION_ID)};
PRAGMA user_version = {VERSION};
BEGIN;
CREATE TABLE tail (number INTEGER PRIMARY KEY, batch BLOB NOT NULL);
CREATE TABLE matches (
    id TEXT PRIMARY KEY,
    game TEXT NOT NULL,
    chapter INTEGER NOT NULL,
    parts INTEGER NOT NULL,
    closed REAL
) WITHOUT ROWID;
CREATE INDEX matches_by_closing ON matches (closed);
CREATE TABLE totals (running INTEGER NOT NULL);
INSERT INTO totals VALUES (0);
CREATE TABLE parts (
    id TEXT NOT NULL,
    chapter INTEGER NOT NULL,
    number INTEGER NOT NULL,
    events BLOB NOT NULL,
    PRIMARY KEY (id, chapter, number)
);
COMMIT;
"""

# What format 1 has gained since its release. A node that does not know these tables ignores them,
# so they leave the format's number as it is. Any file that lacks them gets them when it is opened.
_ADDITIONS = """
BEGIN;
CREATE TABLE IF NOT EXISTS uptimes (
    run TEXT NOT NULL,
    began INTEGER NOT NULL,
    until INTEGER NOT NULL,
    PRIMARY KEY (run, began)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS uptimes_by_end ON uptimes (until);
CREATE TABLE IF NOT EXISTS sleepers (
    id TEXT PRIMARY KEY,
    due INTEGER,
    record BLOB NOT NULL
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS sleepers_by_deadline ON sleepers (due) WHERE due IS NOT NULL;
CREATE TABLE IF NOT EXISTS sleeper_names (
    name TEXT NOT NULL,
    invited INTEGER NOT NULL,
    id TEXT NOT NULL,
    PRIMARY KEY (name, invited, id)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS sleeper_total (sleepers INTEGER NOT NULL);
INSERT INTO sleeper_total SELECT 0 WHERE NOT EXISTS (SELECT 1 FROM sleeper_total);
COMMIT;
"""

SETTINGS = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
PRAGMA fullfsync = ON;
PRAGMA journal_size_limit = 16777216;
PRAGMA cell_size_check = ON;
PRAGMA secure_delete = FAST;
PRAGMA temp_store = MEMORY;
"""


class InUseError(StoreError):
    """A node holds the lock of a store."""


def lock(path: Path) -> sqlite3.Connection:
    """Lock the file against other nodes, until the result is closed or this process ends.

    The lock is on an empty database beside the file. That leaves the file itself open to backups,
    and works wherever SQLite does.
    """
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    holder = sqlite3.connect(f"{path}-lock", timeout=0, isolation_level=None)
    try:
        holder.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        holder.close()
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        raise InUseError(
            f"Another node is using {path}; give this one another name or data folder."
        ) from None
    return holder


def create_if_missing(path: Path) -> None:
    """Create an empty store. It is built under another name, so `path` is never half made."""
    if (draft := begin_draft(path)) is not None:
        with closing(sqlite3.connect(draft, isolation_level=None)) as db:
            db.executescript(_SCHEMA + _ADDITIONS)
        move_into_place(draft, path)


def begin_draft(path: Path) -> Path | None:
    """An empty file in which to build a database for `path`, or None if that exists."""
    if path.exists():
        return None
    if Path(f"{path}-wal").exists():
        raise StoreError(f"{path} is missing but {path}-wal is not; put it back, or move both.")
    draft = Path(f"{path}-new")
    draft.unlink(missing_ok=True)
    draft.touch(mode=0o600)  # It will hold secrets, such as the codes of private matches.
    return draft


def move_into_place(draft: Path, path: Path) -> None:
    """Rename a file, so that a power cut leaves it renamed."""
    draft.replace(path)
    sync(path.parent)


def sync(path: Path) -> None:
    """Wait until a file, or the list of a folder's files, is on the disk."""
    if os.name == "posix" or not path.is_dir():
        descriptor = os.open(path, os.O_RDONLY if os.name == "posix" else os.O_RDWR)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def inspect(path: Path) -> Iterator[sqlite3.Connection]:
    """Open the file read-only. Raises StoreError if it is damaged, or in an unknown format."""
    if application_id(path) != APPLICATION_ID:
        raise StoreError(f"{path} is not a tictac store, or is damaged; it was left as it is.")
    _check_version(path, int.from_bytes(_header(path)[60:64]))
    check_log(path)
    with closing(open_file(path, "ro")) as db:
        # Check again: a newer release's version may be only in the write-ahead log, and not yet in
        # the file's header.
        _check_version(path, db.execute("PRAGMA user_version").fetchone()[0])
        yield db


def application_id(path: Path) -> bytes:
    """What a SQLite file says that it holds. Call it before this process opens the file."""
    header = _header(path)
    return header[68:72] if header.startswith(b"SQLite format 3\0") else b""


def check_log(path: Path) -> None:
    """Raise StoreError if SQLite would drop commits from the write-ahead log without a word."""
    with suppress(FileNotFoundError), Path(f"{path}-wal").open("rb") as wal:
        if hides_commits(wal):
            raise damaged(path, "its write-ahead log fails a checksum")


@contextmanager
def connect(path: Path) -> Iterator[sqlite3.Connection]:
    """Open the file for writing. Each commit is on the disk by the time that it returns."""
    with closing(open_file(path, "rw")) as db:
        db.executescript(SETTINGS + _ADDITIONS)
        yield db


def check_in_place(path: Path, inode: int) -> None:
    """Raise StoreError if the open file has been removed or replaced.

    SQLite would go on committing to the unlinked file, which no restart could find.
    """
    with suppress(FileNotFoundError):
        if path.stat().st_ino == inode:
            return
    raise StoreError(f"{path} was removed or replaced while this node was using it.")


def damaged(path: Path, detail: str) -> StoreError:
    """The error for a file that can't be trusted."""
    return StoreError(f"{path} is damaged ({detail}); restore it from a backup.")


def explain(path: Path, error: Exception) -> StoreError:
    """Turn any exception into a StoreError with a sentence for an operator."""
    if isinstance(error, StoreError):
        return error
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code == sqlite3.SQLITE_FULL:
        return StoreError(f"The disk that holds {path} is full.")
    if code == sqlite3.SQLITE_IOERR:
        return StoreError(f"The disk that holds {path} is full or failing ({error}).")
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CONSTRAINT):
        return damaged(path, str(error))
    if isinstance(error, OSError):
        return StoreError(f"Can't use {error.filename or path}: {error.strerror}.")
    return StoreError(f"Can't use {path}: {error}.")


def open_file(path: Path, mode: str) -> sqlite3.Connection:
    uri = f"{path.as_uri()}?mode={mode}"
    return sqlite3.connect(uri, uri=True, timeout=2, isolation_level=None, cached_statements=24)


def _header(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(100)


def _check_version(path: Path, version: int) -> None:
    if version > VERSION:
        raise StoreError(
            f"{path} has format {version}, from a newer tictac than this one, which reads "
            f"format {VERSION}; it was left as it is."
        )
