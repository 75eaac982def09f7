"""Making, locking and recognising a node's file. Everything here blocks."""

import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from tictac.store.base import StoreError
from tictac.store.sqlite.wal import hides_commits

VERSION = 1
APPLICATION_ID = b"tict"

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

_SETTINGS = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
PRAGMA fullfsync = ON;
PRAGMA journal_size_limit = 16777216;
PRAGMA cell_size_check = ON;
PRAGMA secure_delete = FAST;
PRAGMA temp_store = MEMORY;
"""


def lock(path: Path) -> sqlite3.Connection:
    """Keep other nodes off the file until the result is closed or this process ends.

    The lock is on an empty database beside the file, which leaves the file itself open to backups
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
        raise StoreError(
            f"Another node is using {path}; give this one another name or data folder."
        ) from None
    return holder


def create_if_missing(path: Path) -> None:
    """Make an empty store, all at once: a file with this name is never half made."""
    if path.exists():
        return
    if Path(f"{path}-wal").exists():
        raise StoreError(f"{path} is missing but {path}-wal is not; put it back, or move both.")
    draft = Path(f"{path}-new")
    draft.unlink(missing_ok=True)
    draft.touch(mode=0o600)  # It will hold hidden state and the codes of private matches.
    with closing(sqlite3.connect(draft, isolation_level=None)) as db:
        db.executescript(_SCHEMA)
    draft.rename(path)
    if os.name == "posix":
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def inspect(path: Path) -> sqlite3.Connection:
    """A connection that can't alter the file, provided that this release can use the file."""
    with path.open("rb") as file:
        header = file.read(100)
    if not header.startswith(b"SQLite format 3\0") or header[68:72] != APPLICATION_ID:
        raise StoreError(f"{path} is not a tictac store, or is damaged; it was left as it is.")
    _check_version(path, int.from_bytes(header[60:64]))
    with suppress(FileNotFoundError), Path(f"{path}-wal").open("rb") as wal:
        if hides_commits(wal):
            raise damaged(path, "its write-ahead log fails a checksum")
    db = _connect(path, "ro")
    try:
        # A newer release may have left its version in the write-ahead log alone.
        _check_version(path, db.execute("PRAGMA user_version").fetchone()[0])
    except BaseException:
        db.close()
        raise
    return db


def connect(path: Path) -> sqlite3.Connection:
    """A connection whose commits are on the disk when they return."""
    db = _connect(path, "rw")
    try:
        db.executescript(_SETTINGS)
    except BaseException:
        db.close()
        raise
    return db


def check_in_place(path: Path, inode: int) -> None:
    """SQLite would go on committing to a file that has no name, and that no restart can find."""
    with suppress(FileNotFoundError):
        if path.stat().st_ino == inode:
            return
    raise StoreError(f"{path} was removed or replaced while this node was using it.")


def damaged(path: Path, detail: str) -> StoreError:
    """The error for a file that can't be trusted."""
    return StoreError(f"{path} is damaged ({detail}); restore it from a backup.")


def explain(path: Path, error: Exception) -> StoreError:
    """Any failure, as a sentence for an operator."""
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


def _connect(path: Path, mode: str) -> sqlite3.Connection:
    uri = f"{path.as_uri()}?mode={mode}"
    return sqlite3.connect(uri, uri=True, timeout=2, isolation_level=None, cached_statements=24)


def _check_version(path: Path, version: int) -> None:
    if version > VERSION:
        raise StoreError(
            f"{path} has format {version}, from a newer tictac than this one, which reads "
            f"format {VERSION}; it was left as it is."
        )
