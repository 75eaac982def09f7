"""The socket to one client daemon of the original game (see `gateway.py`)."""

import asyncio
import contextlib
from collections.abc import Iterable

from goldchase import frames
from goldchase.frames import GOODBYE, Frame, FrameError

FRAME_TIME = 1.0
"""Seconds allowed between a frame's first byte and its last."""
LINGER = 1.0
"""Seconds for which `shut_down` waits for the daemon to close its side."""
MAX_UNSENT = 1 << 20
CHUNK = 1 << 16


class DaemonConnection:
    """Reads and writes a daemon's frames, with bounds on buffers and on unfinished frames."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer
        self._unread = bytearray()

    async def receive(self) -> Frame:
        """The next frame, or `GOODBYE` if the stream is closed, malformed or stalled in a frame."""
        try:
            if not self._unread:
                await self._fill()
            async with asyncio.timeout(FRAME_TIME):
                while (found := frames.decode(self._unread)) is None:
                    await self._fill()
        except (OSError, EOFError, FrameError):  # TimeoutError is an OSError.
            return GOODBYE
        del self._unread[: found[1]]
        return found[0]

    def send(self, outgoing: Iterable[Frame]) -> None:
        self.write(b"".join(map(frames.encode, outgoing)))

    def write(self, data: bytes) -> None:
        """Send without waiting. Abort the connection if more than `MAX_UNSENT` bytes pile up."""
        transport = self._writer.transport
        if data and not transport.is_closing():
            transport.write(data)
            if transport.get_write_buffer_size() > MAX_UNSENT:
                transport.abort()

    async def shut_down(self) -> None:
        """Close the sending side, then discard input for up to `LINGER` seconds.

        Closing a socket that has unread input resets it, and the daemon could lose the last frame.
        """
        transport = self._writer.transport
        with contextlib.suppress(OSError):
            if not transport.is_closing():
                transport.write_eof()
            async with asyncio.timeout(LINGER):
                while await self._reader.read(CHUNK):
                    pass
        if not transport.is_closing() and transport.get_write_buffer_size():
            transport.abort()

    async def _fill(self) -> None:
        data = await self._reader.read(CHUNK)
        if not data:
            raise EOFError
        self._unread += data
