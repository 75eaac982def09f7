"""The SQLite store's asynchronous interface, which hands every call to one thread as a job."""

import asyncio
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import pykka
from msgspec.structs import replace

from tictac.store.base import Batch, Chapter, Sleeper, SleepSchedule, Store, StoreError, Uptime
from tictac.store.parts import LAST_CHAPTER
from tictac.store.pruning import Pruner
from tictac.store.sqlite import failures
from tictac.store.sqlite.database import SqliteDatabase
from tictac.store.sqlite.file import explain
from tictac.store.turns import Turns

T = TypeVar("T")
A = TypeVar("A")

DISK_TIMEOUT = 30.0
"""Seconds after which a disk that has not answered counts as failing."""

MAX_JOBS = 1024


class _Job(NamedTuple):
    """A call for the thread to make. The thread then has the loop run `done(future, result)`."""

    work: Callable[[SqliteDatabase], Any]
    future: asyncio.Future[Any]
    done: Callable[[asyncio.Future[Any], Any], None]


class _SqliteThread(pykka.ThreadingActor):
    """The thread that owns the SqliteDatabase, and opens it for the first job.

    A job's exception is handed back as a StoreError, so no job can stop the thread.
    """

    use_daemon_thread = True  # A hung disk must not keep the process from ending.

    def __init__(self, path: Path, keep: float) -> None:
        super().__init__()
        self._path = path
        self._keep = keep
        self._database: SqliteDatabase | None = None

    def on_receive(self, message: _Job) -> None:
        try:
            if self._database is None:
                self._database = SqliteDatabase(self._path.resolve(), self._keep)
            result = message.work(self._database)
        except Exception as error:
            result = explain(self._path, error)
        with suppress(RuntimeError):  # The loop has closed, so nobody is waiting.
            message.future.get_loop().call_soon_threadsafe(message.done, message.future, result)

    def on_stop(self) -> None:
        if self._database is not None:
            self._database.close()


class SqliteStore(Store):
    """Keeps one node's matches in one file, and closed ones for `keep` seconds."""

    spacing = 0.004

    def __init__(self, path: Path, *, keep: float) -> None:
        self._path = path
        self._keep = keep
        self._thread: pykka.ActorRef[_SqliteThread] | None = None
        self._pruner = Pruner(lambda: self._run(SqliteDatabase.fold_and_prune), keep)
        self._jobs = 0
        self._read_turns = Turns(f"The disk that holds {path} is not keeping up.")
        """Reads go to the thread one at a time, so that a commit waits for one at most."""
        self._batch_id = 0
        self._claimed = False
        self._failures: dict[str, str] = {}

    def __str__(self) -> str:
        return f"sqlite ({self._path})"

    async def open(self) -> None:
        if self._thread is None:
            self._thread = _SqliteThread.start(self._path, self._keep)
        try:
            self._failures = await self._run(lambda _: failures.load(self._path))
        except StoreError:
            await self.close()
            raise
        self._batch_id += 1
        self._claimed = False
        self._pruner.start()

    async def claim(self, games: Collection[str], nodes: int) -> list[Chapter]:
        if self._claimed:
            return []
        chapters = await self._run(SqliteDatabase.running)
        self._claimed = True
        return [self._with_failure(chapter) for chapter in chapters]

    async def commit(self, batch: Batch) -> None:
        if batch:
            await self._write(SqliteDatabase.append, list(batch))

    async def sleep(self, sleepers: Sequence[Sleeper]) -> None:
        await self._write(SqliteDatabase.sleep, list(sleepers))

    async def wake(self, matches: Sequence[str], games: Collection[str]) -> list[Chapter]:
        chapters = await self._write(SqliteDatabase.wake, list(matches))
        return [self._with_failure(chapter) for chapter in chapters]

    async def read_schedule(self, games: Collection[str], most: int) -> SleepSchedule:
        return await self._run_in_turn(lambda database: database.read_schedule(most))

    async def find_sleepers(self, names: Collection[str], invited: bool = False) -> list[Sleeper]:
        return await self._run_in_turn(lambda database: database.find_sleepers(names, invited))

    async def list_sleepers(self, most: int) -> list[Sleeper]:
        return await self._run_in_turn(lambda database: database.list_sleepers(most))

    async def read(self, match: str, chapter: int | None = None) -> Chapter | None:
        if not match.isprintable() or (chapter or 0) > LAST_CHAPTER:
            return None
        found = await self._run_in_turn(lambda database: database.read(match, chapter))
        return found and self._with_failure(found)

    async def note_failure(self, match: str, cause: str) -> None:
        try:
            async with asyncio.timeout(DISK_TIMEOUT):
                await asyncio.to_thread(failures.note, self._path, match, cause)
        except OSError as error:
            raise explain(self._path, error) from None
        self._failures[match] = cause

    async def read_failures(self, prefix: str) -> dict[str, str]:
        return {key: it for key, it in self._failures.items() if it and key.startswith(prefix)}

    async def note_uptime(self, uptime: Uptime) -> None:
        await self._run(lambda database: database.note_uptime(uptime), MAX_JOBS // 2)

    async def read_uptimes(self, since: int) -> list[Uptime]:
        return await self._run_in_turn(lambda database: database.read_uptimes(since))

    async def close(self) -> None:
        await self._pruner.stop()
        thread, self._thread = self._thread, None
        if thread is not None:
            with suppress(pykka.Timeout):
                await asyncio.to_thread(thread.stop(block=False).get, timeout=DISK_TIMEOUT)

    def _with_failure(self, chapter: Chapter) -> Chapter:
        cause = self._failures.get(chapter.match)
        return replace(chapter, failure=cause) if cause else chapter

    async def _write(self, write: Callable[[SqliteDatabase, int, A], T], argument: A) -> T:
        # A retry has the same id, so that it is skipped if the attempt that timed out was stored
        # after all.
        batch_id = self._batch_id
        result = await self._run(lambda database: write(database, batch_id, argument))
        self._batch_id += 1
        return result

    async def _run_in_turn(self, work: Callable[[SqliteDatabase], T]) -> T:
        async with self._read_turns.take():
            # Reads may fill only half of the job queue, so that a commit always finds room.
            return await self._run(work, MAX_JOBS // 2)

    async def _run(self, work: Callable[[SqliteDatabase], T], max_jobs: int = MAX_JOBS) -> T:
        if self._thread is None:
            raise StoreError(f"{self._path} is not open.")
        if self._jobs >= max_jobs:
            raise StoreError(f"The disk that holds {self._path} is not keeping up.")
        loop = asyncio.get_running_loop()
        future: asyncio.Future[T | StoreError] = loop.create_future()
        self._jobs += 1
        self._thread.tell(_Job(work, future, self._finish))
        deadline = loop.call_later(DISK_TIMEOUT, self._time_out, future)
        try:
            result = await future
        finally:
            deadline.cancel()
        if isinstance(result, StoreError):
            raise result
        return result

    def _finish(self, future: asyncio.Future[Any], result: object) -> None:
        self._jobs -= 1
        if not future.done():
            future.set_result(result)

    def _time_out(self, future: asyncio.Future[Any]) -> None:
        if not future.done():
            future.set_result(StoreError(f"The disk that holds {self._path} does not answer."))
