"""Tells a refused connection why, as an HTTP response or as a protocol line."""

import asyncio
import contextlib
import socket
from collections.abc import Callable
from typing import cast

from tictac.transport.closing import end_output
from tictac.transport.opening import is_http

LINE = b"UPD u1 - event=closing reason=limit\r\n"
NEEDS_TLS = b"ERROR - bad_command This port needs TLS. Try: openssl s_client -connect HOST:PORT\r\n"
MAX_LINGERING = 256
"""The most refused connections that are kept open for a moment. Others get `reject_now`."""
LISTEN = 0.25
"""Seconds to wait for a client's first bytes, which show whether it speaks HTTP."""
LINGER = 2.0
"""Seconds that a refused client has to read the message and close."""


def line_or_http(opening: bytes, line: bytes, status: str, sentence: str) -> bytes:
    """An HTTP response if the client's first bytes are a request, and otherwise the line."""
    if not is_http(opening):
        return line
    head = f"HTTP/1.1 {status}\r\nContent-Type: text/plain\r\nConnection: close"
    return f"{head}\r\n\r\n{sentence}\n".encode()


def over_limit(opening: bytes) -> bytes:
    """The message for a connection to the client port that is over a limit."""
    return line_or_http(opening, LINE, "503 Service Unavailable", "There are too many connections.")


def needs_tls(opening: bytes) -> bytes:
    """The message for a client that sends plain text to a port with TLS."""
    return line_or_http(opening, NEEDS_TLS, "400 Bad Request", "This port needs https://.")


def reject_now(sock: socket.socket, goodbye: Callable[[bytes], bytes]) -> None:
    """Send the message and close, without waiting. A client that is still sending may miss it."""
    opening = b""
    with sock:
        sock.setblocking(False)
        with contextlib.suppress(OSError):
            opening = sock.recv(1 << 16)
        with contextlib.suppress(OSError):
            sock.send(goodbye(opening))


class RejectionProtocol(asyncio.Protocol):
    """Sends a refused client its message, and then reads for a moment before closing.

    Closing with input unread causes a TCP reset, which could discard the message.
    """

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
        end_output(transport)

    def eof_received(self) -> None:
        self.data_received(b"")

    def connection_lost(self, exc: Exception | None) -> None:
        if hasattr(self, "_timer"):  # A TLS handshake that failed made no connection.
            self._timer.cancel()
        self._on_close()
