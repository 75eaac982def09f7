"""From a transport's callbacks to a psocket's mailbox, or to the web server if it speaks HTTP."""

import asyncio
from collections.abc import Callable
from enum import Enum, auto
from typing import Any, Protocol, cast

from tictac.actors.actor import Ref
from tictac.connections.proxy import IpAddress

_METHODS = (b"GET", b"HEAD", b"POST", b"PUT", b"PATCH", b"DELETE", b"OPTIONS")
_HTTP = tuple(method + b" /" for method in _METHODS)


class Signal(Enum):
    """What a psocket hears of its connection, beside the bytes."""

    END_OF_INPUT = auto()
    CONGESTED = auto()
    CLEAR = auto()
    CLOSED = auto()
    HTTP = auto()
    GO_ON = auto()


class Host(Protocol):
    """The dispatcher, as a connection sees it."""

    def start_psocket(self, transport: asyncio.Transport, client: IpAddress | None) -> Ref[Any]: ...

    def serve_http(
        self, client: IpAddress | None, on_close: Callable[[], None]
    ) -> asyncio.Protocol: ...


class Stream(asyncio.Protocol):
    """Starts a psocket when the connection is made, and feeds it."""

    __slots__ = ("_client", "_host", "_on_close", "_opening", "_transport", "psocket")

    def __init__(self, host: Host, client: IpAddress | None, on_close: Callable[[], None]) -> None:
        self._host = host
        self._client = client
        self._on_close = on_close
        self._opening: bytes | None = b""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self.psocket = self._host.start_psocket(self._transport, self._client)

    def data_received(self, data: bytes) -> None:
        if self._opening is None:
            self.psocket.cast(data)
            return
        data = self._opening = self._opening + data
        if data.startswith(_HTTP):
            self._hand_over(data)
        elif not any(opening.startswith(data) for opening in _HTTP):
            self._opening = None
            self.psocket.cast(data)

    def eof_received(self) -> bool:
        self.psocket.cast(Signal.END_OF_INPUT)
        return self._transport.can_write_eof()  # TLS has no half-closed state.

    def pause_writing(self) -> None:
        self.psocket.cast(Signal.CONGESTED)

    def resume_writing(self) -> None:
        self.psocket.cast(Signal.CLEAR)

    def connection_lost(self, exc: Exception | None) -> None:
        self.psocket.cast(Signal.CLOSED)
        self._on_close()

    def _hand_over(self, data: bytes) -> None:
        self.psocket.cast(Signal.HTTP)
        http = self._host.serve_http(self._client, self._on_close)
        self._transport.set_protocol(http)
        http.connection_made(self._transport)
        http.data_received(data)
