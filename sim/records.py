"""The records of a simulated machine: the real queries on SQLite in memory, by a faulty way."""

import asyncio
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any, TypeVar

from sim.store import StorePath
from tictac.accounts.hashing import PasswordHashing, hash_secret
from tictac.store.base import StoreError
from tictac.store.records.base import KeeperNote, RecordsJob, RecordsStore
from tictac.store.records.request import RecordsRequest, RefusalError
from tictac.store.records.sqlite_database import RecordsDatabase

T = TypeVar("T")

TIMEOUT = 2.5
HASHING = (0.02, 0.3)


@dataclass
class RecordsDisk:
    """What outlives a process: of one machine, or of the shared database."""

    on_answered: Callable[[RecordsRequest[Any]], None] = lambda _: None
    database: RecordsDatabase | None = None
    note: KeeperNote | None = None

    def create(self, club: str) -> None:
        if self.database is None:
            self.database = RecordsDatabase(sqlite3.connect(":memory:", isolation_level=None))
            self.database.create(club)

    def find(self) -> str:
        return self.database.read_id() if self.database else ""

    def run(self, job: RecordsJob) -> bytes | Exception:
        if self.database is None:
            raise StoreError("There are no records.")
        try:
            result = self.database.run(job)
        except RefusalError as refusal:
            return refusal
        self.on_answered(job.request)
        return result


class SimulatedRecords(RecordsStore):
    def __init__(self, path: StorePath, disk: RecordsDisk) -> None:
        self.shared, self._path, self._disk = path.database.shared, path, disk

    def __str__(self) -> str:
        return "simulated"

    async def find(self) -> str:
        return await self._call(self._disk.find)

    async def create(self, club: str) -> None:
        await self._call(lambda: self._disk.create(club), writes=True)

    async def run(self, job: RecordsJob) -> bytes:
        result = await self._call(lambda: self._disk.run(job), job.request.writes)
        if isinstance(result, Exception):
            raise result
        return result

    async def read_note(self) -> KeeperNote | None:
        return self._disk.note

    async def write_note(self, note: KeeperNote | None) -> None:
        await self._call(lambda: setattr(self._disk, "note", note), writes=True)

    async def close(self) -> None:
        pass

    async def _call(self, work: Callable[[], T], writes: bool = False) -> T:
        return await self._path.call(work, writes, TIMEOUT)


class SimulatedHashing(PasswordHashing):
    """Takes virtual time, and no thread."""

    def __init__(self, chance: Random) -> None:
        super().__init__()
        self._chance = chance

    async def hash(self, password: str) -> str:
        await asyncio.sleep(self._chance.uniform(*HASHING))
        return hash_secret(password)

    async def verify(self, stored: str, password: str) -> bool:
        return stored == await self.hash(password)
