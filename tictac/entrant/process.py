"""A bot in a process of its own, which is started again after any fault."""

import asyncio
import os
from collections.abc import Callable
from time import monotonic

import msgspec

from tictac.entrant.worker import Answer, Program, Question
from tictac.protocol.text import escape
from tictac.system.process import PIPE, ChildProcess
from tictac.system.tasks import wait_at_most

LOAD_TIME = 60.0
SLACK = 0.5
"""Extra seconds after the clock, in which a stalled bot's process prints its stack."""
KEPT_BYTES = 8192
"""How much of the start, and of the end, of a bot's output is kept."""
LATE = "ran out of time"


class Forfeit(Exception):
    """A bot has failed. The message reads on from the bot's name, as in "ran out of time"."""


class BotProcess:
    """Runs one bot in a child process, asks it for moves, and gives what it prints to `log`."""

    def __init__(self, program: Program, log: Callable[[str], None]) -> None:
        self._program, self._log = msgspec.json.encode(program).decode(), log
        self._process: ChildProcess | None = None
        self._head, self._tail, self._printed = b"", b"", 0
        self.loaded = Answer()
        """The latest answer to being loaded."""

    @property
    def is_loaded(self) -> bool:
        return self._process is not None and self._process.running

    async def load(self) -> None:
        """Start the process, unless that is done. Raises Forfeit if this has ever failed."""
        if not (self.is_loaded or self.loaded.fault):
            await self.stop()
            # -P keeps a random.py in the working folder from replacing Python's.
            command = "-P", "-u", "-m", "tictac.entrant.worker", self._program
            env = {**os.environ, "PYTHONHASHSEED": "0", "PYTHONIOENCODING": "utf-8"}
            self._process = await ChildProcess.start(*command, env=env, own_group=True, stderr=PIPE)
            self._collecting = asyncio.create_task(self._collect_output(self._process))
            self.loaded = await self._receive(LOAD_TIME, f"failed to load within {LOAD_TIME:g} s")
            self.log_output("Before a match", self.loaded.fault)
        if self.loaded.fault:
            raise Forfeit(self.loaded.fault)

    async def ask(self, question: Question) -> str:
        """The bot's move. Raises Forfeit if it gives none in time."""
        assert self._process is not None
        deadline = monotonic() + question.seconds
        self._process.send(msgspec.json.encode(question))
        answer = await self._receive(question.seconds + SLACK, LATE)
        if answer.fault or monotonic() > deadline:
            raise Forfeit(answer.fault or LATE)
        return answer.move

    def log_output(self, heading: str, fault: str) -> None:
        """Log the start and the end of what was printed since the last call, escaped."""
        dropped = self._printed - len(self._head) - len(self._tail)
        gap = f"\n[{dropped:,} bytes left out]\n".encode() if dropped else b""
        lines = (self._head + gap + self._tail).decode(errors="replace").splitlines()
        self._head, self._tail, self._printed = b"", b"", 0
        if fault or lines:
            lines.insert(0, f"== {heading}{': ' * bool(fault)}{fault}")
            self._log("\n".join(escape(line.expandtabs()) for line in lines))

    async def stop(self) -> None:
        """End the process, and any that it started."""
        process, self._process = self._process, None
        if process is not None:
            await process.stop()
            await wait_at_most(1, self._collecting)

    async def _receive(self, seconds: float, too_late: str) -> Answer:
        """With no answer the process is stopped, as a late one would be taken for the next."""
        assert self._process is not None
        process, answer = self._process, Answer(fault=too_late)
        try:
            async with asyncio.timeout(seconds):
                try:
                    answer = msgspec.json.decode(await process.receive(), type=Answer)
                except EOFError:
                    status = await process.wait()
                    how = "was killed by signal" if status < 0 else "exited with status"
                    answer = Answer(fault=f"{how} {abs(status)}")
        except TimeoutError:
            pass
        except ValueError:
            answer = Answer(fault="wrote to a file descriptor that is not its own")
        finally:
            if answer.fault:
                await self.stop()
        return answer

    async def _collect_output(self, process: ChildProcess) -> None:
        while process.stderr and (chunk := await process.stderr.read(1 << 16)):
            self._printed += len(chunk)
            room = KEPT_BYTES - len(self._head)
            self._head += chunk[:room]
            self._tail = (self._tail + chunk[room:])[-KEPT_BYTES:]
