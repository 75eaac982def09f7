"""A few processes in which strong bots think, so that the node's loop never does."""

import asyncio
import contextlib
import logging
import sys
from asyncio.subprocess import PIPE, Process

import msgspec

from tictac.bots.puzzle import Briefing, Puzzle

log = logging.getLogger(__name__)

MAX_PROCESSES = 4
QUEUE_SECONDS = 10.0
THINK_SECONDS = 10.0
IDLE_SECONDS = 120.0


class Pool:
    """Processes start on demand and end when idle. One that takes too long is killed."""

    def __init__(self, briefing: Briefing) -> None:
        self._briefing = briefing
        self._free = asyncio.Semaphore(MAX_PROCESSES)
        self._idle: dict[Process, asyncio.TimerHandle] = {}
        self._tasks: set[asyncio.Task[str | None]] = set()

    async def solve(self, puzzle: Puzzle) -> str | None:
        """A move, or None if none was found in time."""
        try:
            async with asyncio.timeout(QUEUE_SECONDS):
                await self._free.acquire()
        except TimeoutError:
            return None
        # The process is worth keeping even if the match no longer wants the answer.
        task = asyncio.create_task(self._think(puzzle))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return await asyncio.shield(task)

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        while self._idle:
            process, timer = self._idle.popitem()
            timer.cancel()
            await _end(process)

    async def _think(self, puzzle: Puzzle) -> str | None:
        process = None
        try:
            async with asyncio.timeout(THINK_SECONDS):
                process = await self._take()
                assert process.stdout is not None
                _send(process, puzzle)
                move: str | None = msgspec.json.decode(await process.stdout.readline())
            loop = asyncio.get_running_loop()
            self._idle[process] = loop.call_later(IDLE_SECONDS, self._dismiss, process)
            process = None
            return move
        except (OSError, RuntimeError, TypeError, ValueError, msgspec.DecodeError):
            log.warning("A bot for %s found no move in time, and plays at random.", puzzle.game)
            return None
        finally:
            self._free.release()
            if process is not None:
                await _end(process)

    async def _take(self) -> Process:
        while self._idle:
            process, timer = self._idle.popitem()
            timer.cancel()
            if process.stdout is not None and not process.stdout.at_eof():
                return process
            await _end(process)
        command = [sys.executable, "-P", "-m", "tictac.bots.thinker"]
        process = await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE)
        _send(process, self._briefing)
        return process

    def _dismiss(self, process: Process) -> None:
        del self._idle[process]
        assert process.stdin is not None
        process.stdin.close()


def _send(process: Process, message: Briefing | Puzzle) -> None:
    assert process.stdin is not None
    frame = msgspec.msgpack.encode(message)
    process.stdin.write(len(frame).to_bytes(4) + frame)


async def _end(process: Process) -> None:
    with contextlib.suppress(ProcessLookupError):
        process.kill()
    await process.wait()
