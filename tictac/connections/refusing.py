"""Telling a connection that is over a limit so, in its own language."""

import asyncio
import contextlib
import socket
from collections.abc import Callable
from typing import cast

LINE = b"UPD u1 - event=closing reason=limit\r\n"
MAX_LINGERING = 256
"""How many refused connections may wait to hear why. Further ones are told in passing."""
LISTEN = 0.25
"""Seconds to wait for first words, which tell a browser from a player."""
LINGER = 2.0


def in_kind(opening: bytes, line: bytes, status: str, sentence: str) -> bytes:
    """An HTTP response if the client's first bytes are a request, and otherwise the line."""
    if not opening.startswith((b"GET /", b"HEAD /", b"POST /")):
        return line
    head = f"HTTP/1.1 {status}\r\nContent-Type: text/plain\r\nConnection: close"
    return f"{head}\r\n\r\n{sentence}\n".encode()


def over_limit(opening: bytes) -> bytes:
    """The client port's goodbye."""
    return in_kind(opening, LINE, "503 Service Unavailable", "There are too many connections.")


def dismiss(sock: socket.socket, goodbye: Callable[[bytes], bytes]) -> None:
    """Say goodbye and close, with no wait. A client that is still sending may miss it."""
    opening = b""
    with sock:
        sock.setblocking(False)
        with contextlib.suppress(OSError):
            opening = sock.recv(1 << 16)
        with contextlib.suppress(OSError):
            sock.send(goodbye(opening))


class Refusing(asyncio.Protocol):
    """Says goodbye, and reads on for a moment: closing with input unread could reset it away."""

    def __init__(self, goodbye: Callable[[bytes], bytes], on_close: Callable[[], None]) -> None:
        self._goodbye: Callable[[bytes], bytes] | None = goodbye
        self._on_close = on_close

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._timer = asyncio.get_running_loop().call_later(LISTEN, self.data_received, b"")

    def data_received(self, data: bytes) -> None:
        goodbye, self._goodbye, transport = self._goodbye, None, self._transport
        if goodbye is None or transport.is_closing():
            return
        self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(LINGER, transport.abort)
        transport.write(goodbye(data))
        with contextlib.suppress(OSError):
            transport.write_eof() if transport.can_write_eof() else transport.close()

    def eof_received(self) -> None:
        self.data_received(b"")

    def connection_lost(self, exc: Exception | None) -> None:
        if hasattr(self, "_timer"):  # A TLS handshake that failed made no connection.
            self._timer.cancel()
        self._on_close()
