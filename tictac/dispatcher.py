"""dispatcher: accepts connections, and starts a psocket for each."""

import asyncio
import socket
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from tictac.actors.actor import LoopActor, Ref
from tictac.actors.runtime import Runtime
from tictac.config.renewal import keep_renewed
from tictac.psocket import PSocket, PSocketContext
from tictac.system.network import IpAddress, Tls
from tictac.transport.acceptor import Acceptor, GatewaySocket, not_counted
from tictac.transport.stream import OnClose, Stream
from tictac.web.app import HttpApp


@dataclass(eq=False)
class Dispatcher(LoopActor):
    """Receives new sockets as messages, from its own listeners and from the node's gateways.

    The node owns the listening sockets, so a restarted dispatcher carries on with the same ones.
    """

    runtime: Runtime = field()  # Or a compiled LoopActor's attribute would be its default.
    listeners: Sequence[socket.socket]
    tls: Tls
    acceptor: Acceptor
    psockets: PSocketContext
    http: HttpApp

    def on_start(self) -> None:
        for listener in self.listeners:
            self.background(self.acceptor.accept(listener, self.actor_ref.cast))
        if self.tls:
            self.background(keep_renewed(self.tls))

    def on_receive(self, sock: socket.socket) -> None:
        sock.setblocking(False)
        self.background(self._admit(sock))

    def start_psocket(self, transport: asyncio.Transport, client: IpAddress | None) -> Ref[Any]:
        limited = self.acceptor.limiter.is_limited(client)
        return PSocket(self.psockets, transport, limited, client=client).launch()

    def serve_http(self, client: IpAddress | None, on_close: OnClose) -> asyncio.Protocol:
        return self.http.connection(client, on_close)

    async def _admit(self, sock: socket.socket) -> None:
        acceptor, on_close, tls = self.acceptor, None, None
        try:
            if isinstance(sock, GatewaySocket):  # Its client was admitted on the gateway's port.
                stream = Stream(self, sock.client, not_counted)
            else:
                client, tls = await acceptor.identify(sock, read_header=True), self.tls
                if (on_close := acceptor.enter(client)) is None:
                    return await acceptor.refuse(sock, tls)
                if tls:
                    await acceptor.expect_tls(sock)
                stream = Stream(self, client, on_close)
            await acceptor.network.attach(lambda: stream, sock, tls)
        except (OSError, ValueError):
            sock.close()
            if on_close is not None:
                on_close()
