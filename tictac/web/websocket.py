"""The CMD protocol over a WebSocket. Each message is one line, and a psocket serves it as JSON."""

import asyncio
import contextlib
from dataclasses import dataclass
from typing import Any

from aiohttp import WSMsgType, hdrs, web

from tictac.actors.actor import Ref
from tictac.psocket import PSocket, PSocketContext
from tictac.sessions.registry import CloseConnection
from tictac.transport.limiter import ConnectionLimiter
from tictac.transport.stream import StreamSignal
from tictac.web.compression import CompressorPool
from tictac.web.connection import connection_of
from tictac.web.forwarded import client_of
from tictac.web.frames import FrameWriter
from tictac.web.origins import OriginRules

MAX_MESSAGE = 1 << 16
"""The largest incoming message, in bytes."""
MAX_UNHANDLED, LINE_COST = 1 << 12, 1 << 8
"""The psocket gets a turn after MAX_UNHANDLED bytes of input. Each line adds LINE_COST to them."""
FOREIGN_ORIGIN = (
    "That origin may not connect. Behind a proxy, set --public-url."
    " For a page of another site, set --allow-origin."
)


@dataclass
class WebSocketEndpoint:
    """Serves /ws."""

    psockets: PSocketContext
    limiter: ConnectionLimiter
    origins: OriginRules
    compressors: CompressorPool

    async def serve(self, request: web.Request) -> web.StreamResponse:
        """Upgrade a request, unless a page of a site that is not allowed made it."""
        if not self.origins.may_connect(request):
            raise web.HTTPForbidden(text=FOREIGN_ORIGIN)
        raw, connection = request.transport, connection_of(request)
        if raw is None or connection is None:
            raise web.HTTPBadRequest
        client = client_of(request, self.limiter)
        ping = self.limiter.limits.keepalive_seconds / 1.5
        may_compress = self.compressors.size > 0
        socket = web.WebSocketResponse(
            max_msg_size=MAX_MESSAGE, heartbeat=ping, compress=may_compress
        )
        await socket.prepare(request)
        agreed = socket.headers.get(hdrs.SEC_WEBSOCKET_EXTENSIONS, "")
        frames = FrameWriter(self.compressors, int(socket.compress), "no_context" not in agreed)
        transport = _WebSocketTransport(socket, raw, frames)
        limited = self.limiter.is_limited(client)
        transport.psocket = PSocket(self.psockets, transport, limited, "json", client).launch()
        connection.on_congestion = transport.psocket.cast
        with contextlib.ExitStack() as stack:
            if client is not None and client != connection.client and limited:
                connection.stop_counting()
                if self.limiter.enter(client):
                    stack.callback(self.limiter.leave, client)
                else:
                    self.limiter.refused += 1
                    transport.psocket.cast(CloseConnection("limit"))
            await transport.run()
        return socket


def _as_line(data: str | bytes) -> bytes:
    """A message as a line for the psocket.

    0xFF would start a telnet command, and the answer to that is not valid in a text frame. It is
    replaced by 0xFE, so the line is still refused as invalid UTF-8.
    """
    return (data.encode() if isinstance(data, str) else data.replace(b"\xff", b"\xfe")) + b"\n"


class _WebSocketTransport(asyncio.Transport):
    """Makes a WebSocket look like the byte stream that a psocket expects.

    aiohttp reads the frames, and sends those of its own, each of them whole. Lines are written past
    it: it would need a task to wake, and a system call, for each one.
    """

    psocket: Ref[Any]

    def __init__(
        self, socket: web.WebSocketResponse, raw: asyncio.Transport, frames: FrameWriter
    ) -> None:
        super().__init__()
        self._socket = socket
        self._raw = raw
        self._frames = frames
        self._closer: asyncio.Task[bool] | None = None
        self._reading = asyncio.Event()
        self._reading.set()

    async def run(self) -> None:
        unhandled = 0
        try:
            async for message in self._socket:
                if message.type in (WSMsgType.TEXT, WSMsgType.BINARY):
                    line = _as_line(message.data)
                    self.psocket.cast(line)
                    if (unhandled := unhandled + len(line) + LINE_COST) > MAX_UNHANDLED:
                        unhandled = 0
                        await asyncio.sleep(0)  # The psocket may want reading to pause.
                        await self._reading.wait()
        finally:
            self.psocket.cast(StreamSignal.CLOSED)
            self._frames.close()
            if self._closer is not None:
                await asyncio.wait([self._closer], timeout=1)

    def write(self, data: Any) -> None:
        self._raw.write(self._frames.frames(data))

    def get_write_buffer_size(self) -> int:
        return self._raw.get_write_buffer_size()

    def pause_reading(self) -> None:
        self._reading.clear()

    def resume_reading(self) -> None:
        self._reading.set()

    def can_write_eof(self) -> bool:
        return False

    def is_closing(self) -> bool:
        return self._closer is not None or self._socket.closed or self._raw.is_closing()

    def close(self) -> None:
        self._reading.set()
        if not self.is_closing():
            self._closer = asyncio.create_task(self._socket.close())

    def abort(self) -> None:
        self._reading.set()
        if self._raw.get_write_buffer_size() or not self.is_closing():
            self._raw.abort()
