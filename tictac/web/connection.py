"""One HTTP connection, between its transport and aiohttp."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

from aiohttp import web

from tictac.system.network import IpAddress
from tictac.transport.stream import StreamSignal


@dataclass(eq=False)
class HttpConnection(asyncio.Protocol):
    """Wraps aiohttp's protocol. It keeps the client's address, and closes an idle connection."""

    _handler: asyncio.Protocol
    client: IpAddress | None
    _on_close: Callable[[], None]
    _patience: float
    on_congestion: Callable[[StreamSignal], None] = lambda signal: None
    """Is told when the write buffer fills, and when it has drained."""
    _timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._handler.connection_made(transport)
        self.answered(upgraded=False)

    def answered(self, upgraded: bool) -> None:
        """Restart the timeout for the next request. An upgraded connection has no timeout."""
        if self._timer is not None:
            self._timer.cancel()
        if not upgraded:
            loop = asyncio.get_running_loop()
            self._timer = loop.call_later(self._patience, self._transport.abort)

    def stop_counting(self) -> None:
        """Stop counting toward the limits under `client`, a proxy that has named the real one."""
        on_close, self._on_close = self._on_close, lambda: None
        on_close()

    def data_received(self, data: bytes) -> None:
        self._handler.data_received(data)

    def eof_received(self) -> bool | None:
        return self._handler.eof_received()

    def pause_writing(self) -> None:
        self._handler.pause_writing()
        self.on_congestion(StreamSignal.CONGESTED)

    def resume_writing(self) -> None:
        self._handler.resume_writing()
        self.on_congestion(StreamSignal.CLEAR)

    def connection_lost(self, exc: Exception | None) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self._on_close()
        self._handler.connection_lost(exc)


def connection_of(request: web.Request) -> HttpConnection | None:
    """The connection that a request came on, or None if that has closed."""
    transport = request.transport
    return None if transport is None else cast(HttpConnection, transport.get_protocol())
