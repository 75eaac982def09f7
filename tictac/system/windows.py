"""What a node needs on Windows: an event loop that outlives its clients, and process trees.

The loop is asyncio's proactor, because the selector loop of Windows can't start processes and
fails at 512 sockets.
"""

import asyncio
import ctypes
import socket
import sys
from collections.abc import Coroutine
from typing import Any, TypeVar

assert sys.platform == "win32"

T = TypeVar("T")

_HUNG_UP = (64, 10057)
"""ERROR_NETNAME_DELETED and WSAENOTCONN, which Python does not count as ConnectionErrors."""
_EXTENDED_LIMITS = 9
_KILL_ON_JOB_CLOSE = 0x2000


def run(main: Coroutine[Any, Any, T]) -> T:
    with asyncio.Runner(loop_factory=lambda: asyncio.ProactorEventLoop(_Proactor())) as runner:
        runner.get_loop().set_exception_handler(_log_unless_hung_up)
        return runner.run(main)


class _Proactor(asyncio.IocpProactor):
    """Goes on accepting after a caller has hung up early. asyncio would close the port for good."""

    def accept(self, listener: socket.socket) -> asyncio.Future[Any]:
        return asyncio.ensure_future(self._accept_one_that_stays(listener))

    async def _accept_one_that_stays(self, listener: socket.socket) -> Any:
        while True:
            try:
                return await super().accept(listener)
            except OSError as error:
                if not _is_hang_up(error):
                    raise


def _log_unless_hung_up(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """The proactor reports an error whenever it closes a connection that the peer has reset."""
    if not _is_hang_up(context.get("exception")):
        loop.default_exception_handler(context)


def _is_hang_up(error: BaseException | None) -> bool:
    return isinstance(error, ConnectionError) or getattr(error, "winerror", 0) in _HUNG_UP


class _JobLimits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, with the fields that stay zero taken together."""

    _fields_ = (
        ("times", ctypes.c_int64 * 2),
        ("flags", ctypes.c_uint32),
        ("working_set", ctypes.c_size_t * 2),
        ("processes", ctypes.c_uint32),
        ("affinity", ctypes.c_size_t),
        ("classes", ctypes.c_uint32 * 2),
        ("io", ctypes.c_uint64 * 6),
        ("memory", ctypes.c_size_t * 4),
    )


def end_children_with_this_process() -> None:
    """Have Windows kill every process that this one starts, when this one ends in any way.

    They all share a job, whose only handle is closed as this process ends. Where Windows refuses
    the job, they are left to end by themselves.
    """
    kernel = ctypes.WinDLL("kernel32")
    kernel.CreateJobObjectW.restype = kernel.GetCurrentProcess.restype = ctypes.c_void_p
    job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
    limits = _JobLimits(flags=_KILL_ON_JOB_CLOSE)
    kernel.SetInformationJobObject(
        job, _EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits)
    )
    kernel.AssignProcessToJobObject(job, ctypes.c_void_p(kernel.GetCurrentProcess()))
