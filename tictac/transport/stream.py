"""Passes a transport's callbacks to a psocket as messages, or an HTTP client to the web server."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Protocol, TypeAlias, cast

from tictac.actors.actor import Ref
from tictac.system.network import IpAddress
from tictac.transport.opening import is_http, is_tls, may_become_http

OnClose: TypeAlias = Callable[[], None]
"""What to call when a connection has closed, so that it no longer counts toward the limits."""


class StreamSignal(Enum):
    """The events on a connection that are sent to its psocket, besides the bytes that arrive."""

    END_OF_INPUT = auto()
    CONGESTED = auto()
    """The write buffer is full. CLEAR follows when it has drained."""
    CLEAR = auto()
    CLOSED = auto()
    HTTP = auto()
    """The connection has been handed to the web server."""
    GO_ON = auto()
    """A psocket sends this to itself, to continue its waiting lines after others have run."""


class ConnectionHandler(Protocol):
    """The methods of the dispatcher that a Stream calls."""

    def start_psocket(self, transport: asyncio.Transport, client: IpAddress | None) -> Ref[Any]: ...

    def serve_http(self, client: IpAddress | None, on_close: OnClose) -> asyncio.Protocol: ...


@dataclass(slots=True, eq=False)
class Stream(asyncio.Protocol):
    """Starts a psocket when the connection is made, and sends it what the transport reports."""

    _handler: ConnectionHandler
    _client: IpAddress | None
    _on_close: OnClose
    _opening: bytes | None = b""
    """The first bytes, until they show whether the client speaks HTTP."""
    _transport: asyncio.Transport = field(init=False)
    psocket: Ref[Any] = field(init=False)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self.psocket = self._handler.start_psocket(self._transport, self._client)

    def data_received(self, data: bytes) -> None:
        if self._opening is None:
            self.psocket.cast(bytes(data))  # On Windows, Python 3.11 gives a bytearray.
            return
        data = self._opening = self._opening + data
        # The web server refuses https:// on a plain port at once. A psocket would wait for a line.
        if is_http(data) or is_tls(data):
            self._hand_over(data)
        elif not may_become_http(data):
            self._opening = None
            self.psocket.cast(data)

    def eof_received(self) -> bool:
        self.psocket.cast(StreamSignal.END_OF_INPUT)
        return self._transport.can_write_eof()  # TLS has no half-closed state.

    def pause_writing(self) -> None:
        self.psocket.cast(StreamSignal.CONGESTED)

    def resume_writing(self) -> None:
        self.psocket.cast(StreamSignal.CLEAR)

    def connection_lost(self, exc: Exception | None) -> None:
        self.psocket.cast(StreamSignal.CLOSED)
        self._on_close()

    def _hand_over(self, data: bytes) -> None:
        self.psocket.cast(StreamSignal.HTTP)
        http = self._handler.serve_http(self._client, self._on_close)
        self._transport.set_protocol(http)
        http.connection_made(self._transport)
        http.data_received(data)
