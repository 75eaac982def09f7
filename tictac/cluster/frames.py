"""Length-prefixed frames on a TCP connection."""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import cast

HANDSHAKE_FRAME = 1024
"""The largest frame, in bytes, that is accepted before the cookie has been proved."""
MAX_UNREAD = 64
"""The most frames that may wait for `read`. A peer that sends more is disconnected."""


class LinkError(Exception):
    """The other end has gone, or is not speaking the link protocol."""


class FrameStream(asyncio.Protocol):
    """A connection that carries frames.

    During the handshake, frames wait for `read`. After `hand_to`, they go to a callback.
    """

    transport: asyncio.Transport

    def __init__(self, on_open: Callable[["FrameStream"], None] | None = None) -> None:
        self.max_frame = HANDSHAKE_FRAME
        self.closed = False
        self.reads = 0
        """How often data has arrived. It shows that the peer is alive, even during a long frame."""
        self._on_open = on_open
        self._on_frame: Callable[[bytes], None] = self._keep
        self._on_close: Callable[[], None] | None = None
        self._buffer = bytearray()
        self._unread: deque[bytes] = deque()
        self._arrival = asyncio.Event()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        if self._on_open is not None:
            self._on_open(self)

    def data_received(self, data: bytes) -> None:
        self.reads += 1
        buffer = self._buffer
        buffer += data
        while len(buffer) >= 4 and not self.closed:
            size = int.from_bytes(buffer[:4])
            if size > self.max_frame:
                return self.abort()
            if len(buffer) < 4 + size:
                break
            frame = bytes(buffer[4 : 4 + size])
            del buffer[: 4 + size]
            self._on_frame(frame)
        return None

    def connection_lost(self, exc: Exception | None) -> None:
        self.closed = True
        self._arrival.set()
        on_close, self._on_close = self._on_close, None
        if on_close is not None:
            on_close()

    def write(self, frame: bytes) -> None:
        if not self.closed and not self.transport.is_closing():
            self.transport.write(len(frame).to_bytes(4) + frame)

    async def read(self, timeout: float) -> bytes:
        """The next frame."""
        try:
            async with asyncio.timeout(timeout):
                while not self._unread:
                    if self.closed:
                        raise LinkError("the connection was closed")
                    self._arrival.clear()
                    await self._arrival.wait()
        except TimeoutError:
            raise LinkError("it did not answer") from None
        return self._unread.popleft()

    def hand_to(self, on_frame: Callable[[bytes], None], on_close: Callable[[], None]) -> None:
        """Hand every frame from now on to `on_frame`. `on_close` is called once."""
        self._on_frame, self._on_close = on_frame, on_close
        while self._unread and not self.closed:
            on_frame(self._unread.popleft())
        if self.closed:
            self.connection_lost(None)

    def close(self) -> None:
        """End the connection once what was written has gone out."""
        if not self.transport.is_closing():  # A second close breaks asyncio's TLS transport.
            self.transport.close()
        self.connection_lost(None)

    def abort(self) -> None:
        """End the connection now."""
        self.transport.abort()
        self.connection_lost(None)

    def _keep(self, frame: bytes) -> None:
        self._unread.append(frame)
        self._arrival.set()
        if len(self._unread) > MAX_UNREAD:
            self.abort()
