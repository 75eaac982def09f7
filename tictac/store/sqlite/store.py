"""The SQLite store, as the event loop sees it: every call is a job for one thread."""

import asyncio
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import pykka

from tictac.store.base import Batch, Chapter, Store, StoreError
from tictac.store.parts import LAST_CHAPTER
from tictac.store.pruning import Pruner
from tictac.store.sqlite.file import explain
from tictac.store.sqlite.ledger import Ledger

T = TypeVar("T")

PATIENCE = 30.0
"""Seconds after which a disk that has not answered counts as failing."""

MAX_JOBS = 1024


class _Job(NamedTuple):
    work: Callable[[Ledger], Any]
    answer: asyncio.Future[Any]
    done: Callable[[asyncio.Future[Any], Any], None]


class _Clerk(pykka.ThreadingActor):
    """Owns the ledger, which it opens for its first job. No job can make it fail."""

    use_daemon_thread = True  # A hung disk must not keep the process from ending.

    def __init__(self, path: Path, keep: float) -> None:
        super().__init__()
        self._path = path
        self._keep = keep
        self._ledger: Ledger | None = None

    def on_receive(self, message: _Job) -> None:
        try:
            if self._ledger is None:
                self._ledger = Ledger(self._path.resolve(), self._keep)
            result = message.work(self._ledger)
        except Exception as error:
            result = explain(self._path, error)
        with suppress(RuntimeError):  # The loop has closed, so nobody is waiting.
            message.answer.get_loop().call_soon_threadsafe(message.done, message.answer, result)

    def on_stop(self) -> None:
        if self._ledger is not None:
            self._ledger.close()


class SqliteStore(Store):
    """Keeps one node's matches in one file, and closed ones for `keep` seconds."""

    spacing = 0.004

    def __init__(self, path: Path, *, keep: float) -> None:
        self._path = path
        self._keep = keep
        self._clerk: pykka.ActorRef[_Clerk] | None = None
        self._pruner = Pruner(lambda: self._ask(Ledger.tidy), keep)
        self._jobs = 0
        self._ticket = 0
        self._claimed = False

    def __str__(self) -> str:
        return f"sqlite ({self._path})"

    async def open(self) -> None:
        if self._clerk is None:
            self._clerk = _Clerk.start(self._path, self._keep)
        try:
            await self._ask(lambda ledger: None)
        except StoreError:
            await self.close()
            raise
        self._ticket += 1
        self._claimed = False
        self._pruner.start()

    async def claim(self, games: Collection[str], nodes: int) -> list[Chapter]:
        if self._claimed:
            return []
        chapters = await self._ask(Ledger.running)
        self._claimed = True
        return chapters

    async def commit(self, batch: Batch) -> None:
        if batch:
            # A retry has the same ticket, in case the attempt that we gave up on got through.
            ticket, events = self._ticket, list(batch)
            await self._ask(lambda ledger: ledger.append(ticket, events))
            self._ticket += 1

    async def read(self, match: str, chapter: int | None = None) -> Chapter | None:
        if not match.isprintable() or (chapter or 0) > LAST_CHAPTER:
            return None
        # Readers may fill only half of the mailbox, so that they never keep a commit out.
        return await self._ask(lambda ledger: ledger.read(match, chapter), MAX_JOBS // 2)

    async def close(self) -> None:
        await self._pruner.stop()
        clerk, self._clerk = self._clerk, None
        if clerk is None:
            return
        stopped = clerk.stop(block=False)
        with suppress(pykka.Timeout):
            await asyncio.to_thread(stopped.get, timeout=PATIENCE)

    async def _ask(self, work: Callable[[Ledger], T], most: int = MAX_JOBS) -> T:
        if self._clerk is None:
            raise StoreError(f"{self._path} is not open.")
        if self._jobs >= most:
            raise StoreError(f"The disk that holds {self._path} is not keeping up.")
        loop = asyncio.get_running_loop()
        answer: asyncio.Future[T | StoreError] = loop.create_future()
        self._jobs += 1
        self._clerk.tell(_Job(work, answer, self._finish))
        deadline = loop.call_later(PATIENCE, self._give_up, answer)
        try:
            result = await answer
        finally:
            deadline.cancel()
        if isinstance(result, StoreError):
            raise result
        return result

    def _finish(self, answer: asyncio.Future[Any], result: object) -> None:
        self._jobs -= 1
        if not answer.done():
            answer.set_result(result)

    def _give_up(self, answer: asyncio.Future[Any]) -> None:
        if not answer.done():
            answer.set_result(StoreError(f"The disk that holds {self._path} does not answer."))
