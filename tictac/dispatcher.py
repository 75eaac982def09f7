"""dispatcher: accepts connections, and starts a psocket for each."""

import asyncio
import contextlib
import functools
import logging
import socket
from collections.abc import Callable, Sequence
from time import monotonic
from typing import Any

from tictac.actors.actor import LoopActor, Ref
from tictac.connections import proxy
from tictac.connections.proxy import IpAddress
from tictac.connections.roster import Evict
from tictac.connections.stream import Stream
from tictac.psocket import PSocket
from tictac.services import Services
from tictac.web.site import Site

log = logging.getLogger(__name__)

PAUSE = 0.1
WARN_EVERY = 60.0
ACCEPTS_A_TURN = 64
MAX_TURNED_AWAY = 256
"""How many refused connections may linger to be told why. Further ones are just closed."""
TLS_HANDSHAKE = 10.0
TLS_RECORD = b"\x16"
NEEDS_TLS = b"ERROR - bad_command This port needs TLS. Try: openssl s_client -connect HOST:PORT\r\n"


class Dispatcher(LoopActor):
    """Takes sockets as messages: from its listeners, and from the node's gateways.

    The node owns the listening sockets, so a restarted dispatcher carries on with the same.
    """

    def __init__(self, node: Services, listeners: Sequence[socket.socket], site: Site) -> None:
        super().__init__(node.runtime)
        self._node = node
        self._listeners = listeners
        self._site = site
        self._turned_away = 0
        self._warned = -WARN_EVERY

    def on_start(self) -> None:
        for listener in self._listeners:
            self.background(self._accept(listener))

    def on_receive(self, client: socket.socket) -> None:
        self.background(self._admit(client))

    def start_psocket(self, transport: asyncio.Transport, client: IpAddress | None) -> Ref[Any]:
        return PSocket(self._node, transport, self._node.admission.is_limited(client)).launch()

    def serve_http(
        self, client: IpAddress | None, on_close: Callable[[], None]
    ) -> asyncio.Protocol:
        return self._site.connection(client, on_close)

    async def _accept(self, listener: socket.socket) -> None:
        loop, waiting = self.runtime.loop, asyncio.Event()
        while True:
            loop.add_reader(descriptor := listener.fileno(), waiting.set)
            try:
                await waiting.wait()
            finally:
                loop.remove_reader(descriptor)
                waiting.clear()
            try:
                for _ in range(ACCEPTS_A_TURN):
                    self.actor_ref.cast(listener.accept()[0])
            except (BlockingIOError, ConnectionError):
                pass
            except OSError as error:  # Out of file descriptors: callers wait in the backlog.
                if monotonic() - self._warned > WARN_EVERY:
                    self._warned = monotonic()
                    log.warning("New connections must wait: %s.", error.strerror)
                await asyncio.sleep(PAUSE)

    async def _admit(self, sock: socket.socket) -> None:
        on_close: Callable[[], None] = _nothing
        try:
            sock.setblocking(False)
            client = None if sock.family == socket.AF_UNIX else await self._identify(sock)
            welcome, on_close = self._count(client)
            tls = await self._expect_tls(sock) if client is not None else {}
            stream = Stream(self, client, on_close)
            await self.runtime.loop.connect_accepted_socket(lambda: stream, sock, **tls)
        except (OSError, ValueError):
            sock.close()
            on_close()
        else:
            if not welcome:
                stream.psocket.cast(Evict("limit"))

    async def _identify(self, sock: socket.socket) -> IpAddress:
        _keep_alive(sock, self._node.limits.keepalive_seconds)
        peer = proxy.plain(sock.getpeername()[0])
        if not self._node.admission.is_proxy(peer):
            return peer
        async with asyncio.timeout(self._node.limits.login_seconds):
            return await proxy.read_header(sock) or peer

    def _count(self, client: IpAddress | None) -> tuple[bool, Callable[[], None]]:
        """Whether a connection is within the limits, and what to call when it has closed."""
        admission = self._node.admission
        if client is None or not admission.is_limited(client):
            return True, _nothing
        if admission.enter(client):
            return True, _Once(functools.partial(admission.leave, client))
        self._node.tally.refused_connections += 1
        if self._turned_away >= MAX_TURNED_AWAY:
            raise ConnectionRefusedError
        self._turned_away += 1
        return False, _Once(self._sent_away)

    def _sent_away(self) -> None:
        self._turned_away -= 1

    async def _expect_tls(self, sock: socket.socket) -> dict[str, Any]:
        context = self._node.settings.client_tls
        if context is None:
            return {}
        async with asyncio.timeout(TLS_HANDSHAKE):
            if await proxy.peek(sock, 1) != TLS_RECORD:
                sock.recv(1 << 16)
                sock.send(NEEDS_TLS)
                raise ConnectionRefusedError
        return {"ssl": context, "ssl_handshake_timeout": TLS_HANDSHAKE}


class _Once:
    """A failed TLS handshake may or may not be reported to the protocol as well."""

    __slots__ = ("_action",)

    def __init__(self, action: Callable[[], None]) -> None:
        self._action = action

    def __call__(self) -> None:
        action, self._action = self._action, _nothing
        action()


def _nothing() -> None:
    pass


def _keep_alive(sock: socket.socket, seconds: int) -> None:
    """Have the kernel find out, in about that many seconds, that a client has vanished."""
    sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    sock.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    options = {
        "TCP_KEEPIDLE": max(1, seconds // 2),
        "TCP_KEEPINTVL": max(1, seconds // 6),
        "TCP_KEEPCNT": 3,
        "TCP_USER_TIMEOUT": seconds * 1000,
    }
    for name, value in options.items():
        with contextlib.suppress(AttributeError, OSError):  # Not every system has each.
            sock.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
