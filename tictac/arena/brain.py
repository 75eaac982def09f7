"""A bot file in a process of its own, which is started again after any fault."""

import asyncio
import contextlib
import os
import signal
import sys
from pathlib import Path

import msgspec

from tictac.arena.terms import Forfeit
from tictac.arena.worker import Answer, Question
from tictac.client import State

LOAD_TIME = 60.0
SLACK = 0.5
"""Seconds past the clock, in which a stalled bot's process writes down where it is."""
KEPT_BYTES = 8192


class Brain:
    def __init__(self, file: Path, seed: str = "") -> None:
        self._file = file
        self._seed = seed or os.urandom(8).hex()
        self._process: asyncio.subprocess.Process | None = None
        self._draining: asyncio.Task[None] | None = None
        self._head = self._tail = b""
        self._printed = 0

    async def wake(self) -> None:
        """Have the file loaded, or raise Forfeit."""
        if self._process is not None and self._process.returncode is None:
            return
        await self.stop()
        # -P keeps a random.py in the working folder from replacing Python's.
        self._process = await asyncio.create_subprocess_exec(
            *[sys.executable, "-P", "-u", "-m", "tictac.arena.worker", str(self._file), self._seed],
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.PIPE,
            env={**os.environ, "PYTHONHASHSEED": "0", "PYTHONIOENCODING": "utf-8"},
            start_new_session=True,
        )
        assert self._process.stderr is not None
        self._draining = asyncio.create_task(self._drain(self._process.stderr))
        await self._hear(LOAD_TIME, f"failed to load within {LOAD_TIME:g} s")

    async def ask(self, state: State, seconds: float, seed: str = "") -> str:
        """The bot's move, or Forfeit."""
        assert self._process is not None and self._process.stdin is not None
        if not self._process.stdin.is_closing():
            self._process.stdin.write(msgspec.json.encode(Question(state, seconds, seed)) + b"\n")
        return await self._hear(seconds + SLACK, "ran out of time")

    def output(self) -> str:
        """The start and the end of what was printed since the last call."""
        dropped = self._printed - len(self._head) - len(self._tail)
        gap = f"\n[{dropped:,} bytes left out]\n".encode() if dropped else b""
        text = (self._head + gap + self._tail).decode(errors="replace")
        self._head, self._tail, self._printed = b"", b"", 0
        return text

    async def stop(self) -> None:
        """End the process, and any that it started."""
        process, draining, self._process = self._process, self._draining, None
        if process is None or draining is None:
            return
        with contextlib.suppress(ProcessLookupError, PermissionError):
            if sys.platform == "win32":
                process.kill()
            else:
                os.killpg(process.pid, signal.SIGKILL)
        assert process.stdin is not None
        process.stdin.close()
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(draining, process.wait()), 5)

    async def _hear(self, seconds: float, too_late: str) -> str:
        process = self._process
        assert process is not None and process.stdout is not None
        try:
            async with asyncio.timeout(seconds):
                if line := await process.stdout.readline():
                    answer = msgspec.json.decode(line, type=Answer)
                else:
                    answer = Answer(fault=_ending(await process.wait()))
        except TimeoutError:
            answer = Answer(fault=too_late)
        except ValueError:
            answer = Answer(fault="wrote to a file descriptor that is not its own")
        except asyncio.CancelledError:
            # Its answer would be taken for that to the next question.
            await self.stop()
            raise
        if answer.fault:
            await self.stop()
            raise Forfeit(answer.fault)
        return answer.move

    async def _drain(self, stream: asyncio.StreamReader) -> None:
        while chunk := await stream.read(1 << 16):
            self._printed += len(chunk)
            room = KEPT_BYTES - len(self._head)
            self._head += chunk[:room]
            self._tail = (self._tail + chunk[room:])[-KEPT_BYTES:]


def _ending(status: int) -> str:
    return f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
