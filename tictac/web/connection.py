"""One HTTP connection, between its transport and aiohttp."""

import asyncio
from collections.abc import Callable
from typing import cast

from tictac.connections.proxy import IpAddress


class HttpConnection(asyncio.Protocol):
    """Carries the client's true address, and ends a connection that completes no request."""

    def __init__(
        self,
        handler: asyncio.Protocol,
        client: IpAddress | None,
        on_close: Callable[[], None],
        patience: float,
    ) -> None:
        self.client = client
        self._handler = handler
        self._on_close = on_close
        self._patience = patience
        self._timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._handler.connection_made(transport)
        self.answered(upgraded=False)

    def answered(self, upgraded: bool) -> None:
        """Start the wait for the next request again; a WebSocket has none."""
        if self._timer is not None:
            self._timer.cancel()
        if not upgraded:
            loop = asyncio.get_running_loop()
            self._timer = loop.call_later(self._patience, self._transport.abort)

    def data_received(self, data: bytes) -> None:
        self._handler.data_received(data)

    def eof_received(self) -> bool | None:
        return self._handler.eof_received()

    def pause_writing(self) -> None:
        self._handler.pause_writing()

    def resume_writing(self) -> None:
        self._handler.resume_writing()

    def connection_lost(self, exc: Exception | None) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self._on_close()
        self._handler.connection_lost(exc)
