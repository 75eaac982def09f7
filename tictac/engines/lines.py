"""An engine's process, which is written to and read by the line."""

import contextlib
import queue
from collections.abc import Sequence
from threading import Thread
from time import monotonic

from tictac.system.errors import OperatorError
from tictac.system.process import KILL_SECONDS, TimeoutExpired, start_program

LONGEST_LINE = 1 << 16
"""A longer line is read as several."""
UNREAD_LINES = 1000


def ended(status: int | None) -> OperatorError:
    """The error for an engine whose output has ended, with its exit status if it has one."""
    if status is None:
        return OperatorError("The engine closed its output.")
    how = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
    return OperatorError(f"The engine {how}.")


class EngineProcess:
    """A running engine. Its errors are OperatorErrors."""

    def __init__(self, command: Sequence[str]) -> None:
        try:
            self._process = start_program(command)
        except OSError as error:
            raise OperatorError(f"{command[0]} can't be run: {error.strerror}.") from None
        self._lines: queue.Queue[bytes] = queue.Queue(UNREAD_LINES)
        # A thread reads, because Windows can't wait on a pipe for a limited time.
        Thread(target=self._read, name="engine", daemon=True).start()

    def send(self, line: str) -> None:
        assert self._process.stdin is not None
        with contextlib.suppress(OSError):  # `receive` says how the engine has ended.
            self._process.stdin.write(f"{line}\n".encode())
            self._process.stdin.flush()

    def receive(self, deadline: float) -> str:
        """The next line. Raises TimeoutError once `monotonic` has passed the deadline."""
        if (seconds := deadline - monotonic()) <= 0:
            raise TimeoutError
        try:
            line = self._lines.get(timeout=seconds)
        except queue.Empty:
            raise TimeoutError from None
        if not line:
            raise ended(self._process.poll())
        return line.decode(errors="replace").strip()

    def close(self) -> None:
        """Kill the engine."""
        assert self._process.stdin is not None
        self._process.kill()
        with contextlib.suppress(OSError):
            self._process.stdin.close()
        self._wait(KILL_SECONDS)

    def _read(self) -> None:
        assert self._process.stdout is not None
        with self._process.stdout as output:
            while line := output.readline(LONGEST_LINE):
                self._lines.put(line)
        self._wait(1)
        self._lines.put(b"")

    def _wait(self, seconds: float) -> None:
        with contextlib.suppress(TimeoutExpired):
            self._process.wait(seconds)
