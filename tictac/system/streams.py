"""Standard streams that are safe in a pipeline: a write that fails never stops the program.

A contest or a node has work to finish whether or not anybody reads what it prints.
"""

import errno
import io
import os
import sys
from typing import Any, TextIO

_NO_READER = (errno.EPIPE, errno.ECONNRESET, errno.EINVAL)
"""How a write fails once the reader has gone. EINVAL is what Windows reports."""


class _Outlet(io.RawIOBase):
    """Passes bytes to a file. Those that can't be written are dropped, and `failure` says why."""

    def __init__(self, file: Any) -> None:
        self.failure: OSError | None = None
        self.name = file.name
        self._file = file

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return int(self._file.fileno())

    def isatty(self) -> bool:
        return bool(self._file.isatty())

    def write(self, data: Any) -> int | None:
        try:
            written: int | None = self._file.write(data)
        except OSError as error:
            self.failure = error
            return len(data)
        return written


def guard() -> None:
    """Make `print` safe for the rest of this process. Call it before any file is opened."""
    # A closed descriptor would be given to the next file or socket, which would get our output.
    while (spare := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(spare, True)
    os.close(spare)
    if sys.stdin is None:
        sys.stdin = io.TextIOWrapper(io.FileIO(os.devnull))
    if sys.stdout is sys.__stdout__:
        sys.stdout = _guarded(sys.stdout)
    if sys.stderr is sys.__stderr__:
        sys.stderr = _guarded(sys.stderr)


def output_is_lost() -> bool:
    """Whether standard output was closed from the start, or a write to it has failed."""
    return sys.__stdout__ is None or _output_failure() is not None


def output_fault() -> str:
    """Why output that somebody wanted was not written, as on a full disk, or else ""."""
    failure = _output_failure()
    return "" if failure is None or failure.errno in _NO_READER else str(failure.strerror)


def _output_failure() -> OSError | None:
    sys.stdout.flush()
    outlet = getattr(getattr(sys.stdout, "buffer", None), "raw", None)  # It may be a StringIO.
    return outlet.failure if isinstance(outlet, _Outlet) else None


def _guarded(stream: Any) -> TextIO:
    if stream is None:
        return io.TextIOWrapper(io.FileIO(os.devnull, "w"), errors="replace")
    file = getattr(stream.buffer, "raw", stream.buffer)  # With -u, there is no buffer between.
    return io.TextIOWrapper(
        io.BufferedWriter(_Outlet(file)),
        stream.encoding,
        "backslashreplace",  # A name may have letters that the terminal's encoding lacks.
        line_buffering=stream.line_buffering or stream.write_through,
    )
