"""The records in a SQLite file beside a node's store, or in its memory."""

import asyncio
import os
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import msgspec

from tictac.store.base import StoreError
from tictac.store.records.base import KeeperNote, RecordsJob, RecordsStore
from tictac.store.records.thread import LONGEST_JOB, RecordsThread
from tictac.store.sqlite import file

if TYPE_CHECKING:
    from tictac.store.records.sqlite_database import RecordsDatabase

T = TypeVar("T")


def _wrap(connection: sqlite3.Connection) -> "RecordsDatabase":
    from tictac.store.records.sqlite_database import RecordsDatabase  # It imports SQLAlchemy.

    return RecordsDatabase(connection)


class MemoryRecords(RecordsStore):
    """Records that end with their node."""

    durable = False

    def __init__(self) -> None:
        self._thread = RecordsThread()
        self._database: RecordsDatabase | None = None

    def __str__(self) -> str:
        return "memory"

    async def find(self) -> str:
        return "" if self._database is None else await self._call(lambda: self._open().read_id())

    async def create(self, club: str) -> None:
        await self._call(lambda: self._open().create(club))

    async def run(self, job: RecordsJob) -> bytes:
        return await self._call(lambda: self._open().run(job))

    async def close(self) -> None:
        async def close() -> None:
            database, self._database = self._database, None
            if database is not None:
                database.close()

        await self._thread.stop(close)

    def _open(self) -> "RecordsDatabase":
        if self._database is None:
            self._database = _wrap(sqlite3.connect(":memory:", isolation_level=None))
        return self._database

    async def _call(self, work: Callable[[], T]) -> T:
        async def in_thread() -> T:
            try:
                return work()
            except (sqlite3.Error, OSError) as error:
                raise file.explain(Path(str(self)), error) from None

        return await self._thread.run(in_thread)


class SqliteRecords(MemoryRecords):
    """The records in `NODE.records.sqlite`, and the note of their keeper in `NODE.keeper`."""

    durable = True

    def __init__(self, store: Path) -> None:
        """`store` is the node's own file, whose lock covers these too."""
        super().__init__()
        self.path = store.with_suffix(".records.sqlite").resolve()
        self._note = store.with_suffix(".keeper")
        self._inode = 0

    def __str__(self) -> str:
        return str(self.path)

    async def find(self) -> str:
        if self._database is None and not self.path.exists():
            return ""
        return await self._call(lambda: self._open().read_id())

    async def create(self, club: str) -> None:
        await self._call(lambda: self._create(club))

    async def read_note(self) -> KeeperNote | None:
        return read_note(self._note)

    async def write_note(self, note: KeeperNote | None) -> None:
        try:
            async with asyncio.timeout(LONGEST_JOB):
                await asyncio.to_thread(self._write_note, note)
        except TimeoutError:
            raise StoreError(f"The disk that holds {self._note} does not answer.") from None
        except OSError as error:
            raise file.explain(self._note, error) from None

    def _write_note(self, note: KeeperNote | None) -> None:
        draft = Path(f"{self._note}-new")
        with draft.open("wb") as out:
            out.write(msgspec.json.encode(note) + b"\n")
            out.flush()
            os.fsync(out.fileno())
        file.move_into_place(draft, self._note)

    def _create(self, club: str) -> None:
        if (draft := file.begin_draft(self.path)) is not None:
            with closing(_wrap(sqlite3.connect(draft, isolation_level=None))) as database:
                database.create(club)
            file.move_into_place(draft, self.path)

    def _open(self) -> "RecordsDatabase":
        if self._database is None:
            check_records(self.path)
            connection = file.open_file(self.path, "rw")
            try:
                database = _wrap(connection)
                if not database.read_id():
                    raise file.damaged(self.path, "it has no club's id")
                connection.executescript(file.SETTINGS + "PRAGMA secure_delete = ON;")
            except BaseException:
                connection.close()
                raise
            self._database, self._inode = database, self.path.stat().st_ino
        file.check_in_place(self.path, self._inode)
        return self._database


def check_records(path: Path) -> None:
    """Raise StoreError if a file that nobody is writing to can't be trusted as the records."""
    if file.application_id(path) != file.RECORDS_ID:
        raise StoreError(f"{path} is not a club's records, or is damaged; it was left as it is.")
    file.check_log(path)


def read_note(path: Path) -> KeeperNote | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=KeeperNote | None)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise file.explain(path, error) from None
    except msgspec.DecodeError:
        raise StoreError(f"{path} is damaged; copy another node's over it.") from None
