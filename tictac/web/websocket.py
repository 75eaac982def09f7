"""The CMD protocol over a WebSocket: one line a message, in JSON mode, through a usual psocket."""

import asyncio
import contextlib
from collections import deque
from typing import Any, cast
from urllib.parse import urlsplit

from aiohttp import WSMsgType, web

from tictac.actors.actor import Ref
from tictac.connections import proxy
from tictac.connections.proxy import IpAddress
from tictac.connections.roster import Evict
from tictac.connections.stream import Signal
from tictac.psocket import PSocket
from tictac.services import Services
from tictac.web.connection import HttpConnection

MAX_MESSAGE = 1 << 16
CONGESTION = 1 << 16
USUAL_PORTS = {"http": 80, "https": 443}


async def serve(node: Services, request: web.Request) -> web.StreamResponse:
    """Upgrade a request, unless a page of another site made it."""
    if not _is_own_page(request, node.settings.public_url):
        raise web.HTTPForbidden(
            text="That origin may not connect. Behind a proxy, set --public-url."
        )
    if request.transport is None:
        raise web.HTTPBadRequest
    raw = request.transport
    caller = cast(HttpConnection, raw.get_protocol()).client
    client = _forwarded_for(request) if node.admission.is_proxy(caller) else None
    socket = web.WebSocketResponse(
        max_msg_size=MAX_MESSAGE, heartbeat=node.limits.keepalive_seconds / 1.5, compress=False
    )
    await socket.prepare(request)
    pipe = _Pipe(socket, raw)
    limited = node.admission.is_limited(client or caller)
    pipe.psocket = PSocket(node, pipe, limited, mode="json").launch()
    with contextlib.ExitStack() as stack:
        if client is not None and limited:
            if node.admission.enter(client):
                stack.callback(node.admission.leave, client)
            else:
                node.tally.refused_connections += 1
                pipe.psocket.cast(Evict("limit"))
        await pipe.run()
    return socket


def _is_own_page(request: web.Request, public_url: str) -> bool:
    origin = request.headers.get("Origin")
    if origin is None:  # Browsers always send one.
        return True
    scheme = origin.partition("://")[0]
    return _site(origin) in {_site(f"{scheme}://{request.host}"), _site(public_url)} - {None}


def _site(url: str) -> tuple[str, str, int] | None:
    """What browsers call an origin, or None for anything but the address of a web page."""
    try:
        parts = urlsplit(url)
        port = parts.port or USUAL_PORTS[parts.scheme]
    except (ValueError, KeyError):
        return None
    return (parts.scheme, parts.hostname, port) if parts.hostname else None


def _forwarded_for(request: web.Request) -> IpAddress | None:
    """The last address is the one that our own proxy added; a client can forge the others."""
    last = ",".join(request.headers.getall("X-Forwarded-For", [])).rpartition(",")[2]
    try:
        return proxy.plain(last.strip())
    except ValueError:
        return None


def _as_line(data: str | bytes) -> bytes:
    """0xFF would be taken for telnet's, whose answer fits no text frame. 0xFE is as invalid."""
    return (data.encode() if isinstance(data, str) else data.replace(b"\xff", b"\xfe")) + b"\n"


class _Pipe(asyncio.Transport):
    """Makes a WebSocket look like the byte stream that a psocket expects."""

    psocket: Ref[Any]

    def __init__(self, socket: web.WebSocketResponse, raw: asyncio.Transport) -> None:
        super().__init__()
        self._socket = socket
        self._raw = raw
        self._lines: deque[bytes] = deque()
        self._unsent = 0
        self._congested = False
        self._closing = False
        self._writable = asyncio.Event()
        self._reading = asyncio.Event()
        self._reading.set()

    async def run(self) -> None:
        writer = asyncio.create_task(self._send())
        try:
            async for message in self._socket:
                if message.type in (WSMsgType.TEXT, WSMsgType.BINARY):
                    self.psocket.cast(_as_line(message.data))
                    await asyncio.sleep(0)  # The psocket may want reading to pause.
                    await self._reading.wait()
        finally:
            self.psocket.cast(Signal.CLOSED)
            if not self._closing:
                writer.cancel()
            self._closing = True
            await asyncio.wait([writer], timeout=1)

    async def _send(self) -> None:
        with contextlib.suppress(ConnectionError):
            while self._lines or not self._closing:
                await self._writable.wait()
                self._writable.clear()
                while self._lines:
                    line = self._lines.popleft()
                    await self._socket.send_frame(line, WSMsgType.TEXT)
                    self._unsent -= len(line)
                if self._congested:
                    self._congested = False
                    self.psocket.cast(Signal.CLEAR)
            await self._socket.close()
        self._reading.set()

    def write(self, data: Any) -> None:
        lines = bytes(data).splitlines()
        self._lines += lines
        self._unsent += sum(map(len, lines))
        self._writable.set()
        if self._unsent > CONGESTION and not self._congested:
            self._congested = True
            self.psocket.cast(Signal.CONGESTED)

    def get_write_buffer_size(self) -> int:
        return self._unsent

    def pause_reading(self) -> None:
        self._reading.clear()

    def resume_reading(self) -> None:
        self._reading.set()

    def can_write_eof(self) -> bool:
        return False

    def is_closing(self) -> bool:
        return self._closing

    def close(self) -> None:
        self._closing = True
        self._writable.set()

    def abort(self) -> None:
        self._reading.set()
        if self._lines or not self._closing:
            self._raw.abort()
        self.close()
