"""Child Python processes: starting them, exchanging frames, and killing them.

A frame is a four-byte length and that many bytes. Parent and child agree on what the bytes mean.
"""

import asyncio
import contextlib
import os
import shlex
import signal
import subprocess
import sys
from asyncio.subprocess import PIPE as PIPE
from asyncio.subprocess import Process
from collections.abc import Mapping, Sequence
from subprocess import TimeoutExpired as TimeoutExpired
from typing import Any, BinaryIO, NoReturn, Self

from tictac.system.tasks import wait_at_most

MAX_FRAME = 16 << 20
KILL_SECONDS = 5.0
"""How long to wait for a killed process, whose own children may hold its pipes open."""


class ChildProcess:
    """A running `python ARGUMENTS`, with pipes on its standard input and output."""

    def __init__(self, process: Process, own_group: bool) -> None:
        assert process.stdin is not None and process.stdout is not None
        self.stdin, self.stdout, self.stderr = process.stdin, process.stdout, process.stderr
        self.wait = process.wait
        self._process = process
        self._own_group = own_group

    @classmethod
    async def start(
        cls,
        *arguments: str,
        env: Mapping[str, str] | None = None,
        own_group: bool = False,
        stderr: int | None = None,
        pass_fds: Sequence[int] = (),
    ) -> Self:
        """Start a child. With `own_group`, it gets no Ctrl-C, and a kill ends its children too.

        On Windows, that kill reaches them only if the child has called `own_children`.
        """
        options: dict[str, Any] = {"stdin": PIPE, "stdout": PIPE, "stderr": stderr, "env": env}
        if sys.platform == "win32":
            options["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP if own_group else 0
        else:
            options |= {"start_new_session": own_group, "pass_fds": pass_fds}
        process = await asyncio.create_subprocess_exec(sys.executable, *arguments, **options)
        return cls(process, own_group)

    @property
    def running(self) -> bool:
        return self._process.returncode is None and not self.stdout.at_eof()

    def send(self, frame: bytes) -> None:
        if not self.stdin.is_closing():
            self.stdin.write(len(frame).to_bytes(4) + frame)

    async def receive(self) -> bytes:
        """The next frame. Raises EOFError if the child has ended, and ValueError on garbage."""
        size = int.from_bytes(await self.stdout.readexactly(4))
        if size > MAX_FRAME:
            raise ValueError("The child process wrote something that is not a frame.")
        return await self.stdout.readexactly(size)

    async def stop(self, grace: float = 0) -> None:
        """Kill the child. With `grace`, it is first asked to end, and gets that many seconds.

        It is asked by SIGTERM or, as Windows has no such signal, by the end of its input.
        """
        with contextlib.suppress(ProcessLookupError, PermissionError):
            if grace:
                if sys.platform == "win32":
                    self.stdin.close()
                else:
                    self._process.terminate()
                await wait_at_most(grace, self.wait())
                if self._process.returncode is not None:
                    return
            if sys.platform != "win32" and self._own_group:
                os.killpg(self._process.pid, signal.SIGKILL)
            else:
                self._process.kill()
        self.stdin.close()
        await wait_at_most(KILL_SECONDS, self.wait())


def run_module(
    module: str, request: bytes, seconds: float, env: Mapping[str, str] | None = None
) -> subprocess.CompletedProcess[bytes]:
    """Run a module with `request` as its input, and block until it ends. Raises TimeoutError."""
    # -P keeps a file in the working folder, such as random.py, from replacing a module.
    command = [sys.executable, "-P", "-m", module]
    try:
        return subprocess.run(command, input=request, capture_output=True, env=env, timeout=seconds)
    except subprocess.TimeoutExpired:
        raise TimeoutError(f"{module} took more than {seconds:g} s.") from None


def start_program(command: Sequence[str]) -> subprocess.Popen[bytes]:
    """Start any program in this process's group, with blocking pipes on its input and output."""
    return subprocess.Popen(command, stdin=PIPE, stdout=PIPE)


def command_line(words: Sequence[str]) -> str:
    """A command as a person would type it here. The shell of Windows knows no single quotes."""
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


# The rest is for the child's side.


def take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """The pipes from and to the parent, moved out of reach of a user's `input` and `print`.

    Standard input is then empty, and standard output goes to standard error.
    """
    pipes = take_input(), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    return pipes


def take_input() -> BinaryIO:
    """The pipe from the parent, which standard input then no longer is.

    On Windows, a thread that waits on standard input blocks the loading of some libraries.
    """
    pipe = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    return pipe


def own_children() -> None:
    """Make a kill of this process, which has its `own_group`, end those that it starts too."""
    if sys.platform == "win32":
        from tictac.system import windows

        windows.end_children_with_this_process()


def exit_with_children() -> NoReturn:
    """End this process at once, and after `own_children` also those that it has started."""
    if sys.platform != "win32" and os.getpgrp() == os.getpid():
        os.killpg(0, signal.SIGKILL)
    os._exit(1)


def read_frame(pipe: BinaryIO) -> bytes:
    """The next frame, or no bytes once the parent has closed the pipe."""
    return pipe.read(int.from_bytes(pipe.read(4)))


def write_frame(pipe: BinaryIO, frame: bytes) -> None:
    """Send a frame to the parent. If that has died, end this process without a traceback."""
    try:
        pipe.write(len(frame).to_bytes(4) + frame)
        pipe.flush()
    except BrokenPipeError:
        os._exit(0)
