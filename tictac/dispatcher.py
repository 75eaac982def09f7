"""dispatcher: accepts connections, and starts a psocket for each."""

import asyncio
import socket
from collections.abc import Callable, Sequence
from typing import Any

from tictac.actors.actor import LoopActor, Ref
from tictac.connections import proxy, refusing
from tictac.connections.doorman import Doorman, Relayed, keep_alive
from tictac.connections.proxy import IpAddress
from tictac.connections.stream import Stream
from tictac.psocket import PSocket
from tictac.services import Services
from tictac.web.site import Site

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
        self._doorman = Doorman(node, refusing.over_limit)
        context = node.settings.client_tls
        self._tls: dict[str, Any] = (
            {"ssl": context, "ssl_handshake_timeout": TLS_HANDSHAKE} if context else {}
        )

    def on_start(self) -> None:
        for listener in self._listeners:
            self.background(self._doorman.accept(listener, self.actor_ref.cast))

    def on_receive(self, client: socket.socket) -> None:
        client.setblocking(False)
        self.background(self._relay(client) if isinstance(client, Relayed) else self._admit(client))

    def start_psocket(self, transport: asyncio.Transport, client: IpAddress | None) -> Ref[Any]:
        return PSocket(self._node, transport, self._node.admission.is_limited(client)).launch()

    def serve_http(
        self, client: IpAddress | None, on_close: Callable[[], None]
    ) -> asyncio.Protocol:
        return self._site.connection(client, on_close)

    async def _relay(self, sock: Relayed) -> None:
        stream = Stream(self, sock.client, lambda: None)
        try:
            await self.runtime.loop.connect_accepted_socket(lambda: stream, sock)
        except OSError:
            sock.close()

    async def _admit(self, sock: socket.socket) -> None:
        on_close, tls = None, self._tls
        try:
            client = await self._identify(sock)
            if (on_close := self._doorman.enter(client)) is None:
                await self._doorman.refuse(sock, **tls)
                return
            if tls:
                await _expect_tls(sock)
            stream = Stream(self, client, on_close)
            await self.runtime.loop.connect_accepted_socket(lambda: stream, sock, **tls)
        except (OSError, ValueError):
            sock.close()
            if on_close is not None:
                on_close()

    async def _identify(self, sock: socket.socket) -> IpAddress:
        keep_alive(sock, self._node.limits.keepalive_seconds)
        peer = proxy.plain(sock.getpeername()[0])
        if not self._node.admission.is_proxy(peer):
            return peer
        async with asyncio.timeout(self._node.limits.login_seconds):
            return await proxy.read_header(sock) or peer


async def _expect_tls(sock: socket.socket) -> None:
    async with asyncio.timeout(TLS_HANDSHAKE):
        if await proxy.peek(sock, 1) != TLS_RECORD:
            refusing.dismiss(sock, _needs_tls)
            raise ConnectionRefusedError


def _needs_tls(opening: bytes) -> bytes:
    return refusing.in_kind(opening, NEEDS_TLS, "400 Bad Request", "This port needs https://.")
