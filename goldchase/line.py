"""A daemon's socket, as frames, with a bound on every wait and buffer."""

import asyncio
import contextlib
from collections.abc import Iterable

from goldchase import frames
from goldchase.frames import Frame, FrameError, Players

FRAME_TIME = 1.0
"""Seconds from a frame's first byte to its last."""
LINGER = 1.0
MAX_UNSENT = 1 << 20
CHUNK = 1 << 16


class Line:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer
        self._unread = bytearray()

    async def receive(self) -> Frame:
        """The next frame. A closed or garbled stream reads as 0x80, the daemon's own goodbye."""
        try:
            if not self._unread:
                await self._fill()
            async with asyncio.timeout(FRAME_TIME):
                while (found := frames.decode(self._unread)) is None:
                    await self._fill()
        except (OSError, EOFError, FrameError):  # TimeoutError is an OSError.
            return Players(0)
        del self._unread[: found[1]]
        return found[0]

    def send(self, news: Iterable[Frame]) -> None:
        self.write(b"".join(map(frames.encode, news)))

    def write(self, data: bytes) -> None:
        """Never waits. A daemon that has long stopped reading is cut off."""
        transport = self._writer.transport
        if data and not transport.is_closing():
            transport.write(data)
            if transport.get_write_buffer_size() > MAX_UNSENT:
                transport.abort()

    async def hang_up(self) -> None:
        """Close our side, and read on for a moment: unread input would reset our last frame."""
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
