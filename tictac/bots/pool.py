"""The child processes that search for strong bots' moves, so that the node's loop never does."""

import asyncio
import logging

import msgspec

from tictac.bots.requests import MoveRequest, WorkerConfig
from tictac.system.process import ChildProcess
from tictac.system.tasks import TaskSet

log = logging.getLogger(__name__)

MAX_PROCESSES = 4
QUEUE_SECONDS = 10.0
"""How long a request may wait for a free worker."""
THINK_SECONDS = 10.0
"""How long a worker may take for one request, including its own start."""
IDLE_SECONDS = 120.0
"""How long an idle worker is kept."""


class BotPool:
    """Starts workers on demand and ends them when idle. A worker that takes too long is killed."""

    def __init__(self, config: WorkerConfig) -> None:
        self._config = config
        self._free = asyncio.Semaphore(MAX_PROCESSES)
        self._idle: dict[ChildProcess, asyncio.TimerHandle] = {}
        self._tasks = TaskSet()

    async def find_move(self, request: MoveRequest) -> str | None:
        """A move, or None if none was found in time."""
        try:
            async with asyncio.timeout(QUEUE_SECONDS):
                await self._free.acquire()
        except TimeoutError:
            return None
        # The shield keeps the worker alive for the next request if this match stops waiting.
        return await asyncio.shield(self._tasks.start(self._ask_worker(request)))

    async def close(self) -> None:
        await self._tasks.close()
        while worker := await self._take_idle():
            await worker.stop()

    async def _ask_worker(self, request: MoveRequest) -> str | None:
        worker = None
        try:
            async with asyncio.timeout(THINK_SECONDS):
                if (worker := await self._take_idle()) is None:
                    worker = await ChildProcess.start("-P", "-m", "tictac.bots.worker")
                    worker.send(msgspec.msgpack.encode(self._config))
                worker.send(msgspec.msgpack.encode(request))
                move: str | None = msgspec.json.decode(await worker.receive())
            loop = asyncio.get_running_loop()
            self._idle[worker] = loop.call_later(IDLE_SECONDS, self._end_idle, worker)
            worker = None
            return move
        except (OSError, EOFError, RuntimeError, TypeError, ValueError, msgspec.DecodeError):
            log.warning("A bot for %s found no move in time, and plays at random.", request.game)
            return None
        finally:
            self._free.release()
            if worker is not None:
                await worker.stop()

    async def _take_idle(self) -> ChildProcess | None:
        while self._idle:
            worker, timer = self._idle.popitem()
            timer.cancel()
            if worker.running:
                return worker
            await worker.stop()
        return None

    def _end_idle(self, worker: ChildProcess) -> None:
        del self._idle[worker]
        worker.stdin.close()
