"""dispatcher: accepts connections, and starts a psocket for each."""

import asyncio
import logging
import socket
from collections.abc import Sequence

from tictac.actors.actor import LoopActor
from tictac.connections.stream import Stream
from tictac.psocket import PSocket
from tictac.services import Services

log = logging.getLogger(__name__)

PAUSE = 0.1


class Dispatcher(LoopActor):
    """The node owns the listening sockets, so a restarted dispatcher carries on with the same."""

    def __init__(self, node: Services, listeners: Sequence[socket.socket]) -> None:
        super().__init__(node.runtime)
        self._node = node
        self._listeners = listeners

    def on_start(self) -> None:
        for listener in self._listeners:
            self.background(self._accept(listener))

    def on_receive(self, client: socket.socket) -> None:
        self.background(self._serve(client))

    async def _accept(self, listener: socket.socket) -> None:
        while True:
            try:
                client, _ = await self.runtime.loop.sock_accept(listener)
            except OSError as error:
                log.warning("Can't accept a connection: %s.", error.strerror)
                await asyncio.sleep(PAUSE)
            else:
                self.actor_ref.cast(client)

    async def _serve(self, client: socket.socket) -> None:
        stream = Stream(lambda transport: PSocket(self._node, transport).launch())
        try:
            if client.family != socket.AF_UNIX:
                client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            await self.runtime.loop.connect_accepted_socket(lambda: stream, client)
        except OSError:
            client.close()
