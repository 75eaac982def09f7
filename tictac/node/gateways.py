"""Running the gateways that `--gateway` asks for."""

import asyncio
import contextlib
import logging
import socket
from collections import Counter
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from importlib.metadata import entry_points

from tictac.gateway import Door, Gateway
from tictac.node.gateway_memory import GatewayMemory
from tictac.protocol.commands import New
from tictac.store.base import Store
from tictac.system.environment import Environment
from tictac.system.errors import OperatorError
from tictac.system.network import IpAddress, Streams
from tictac.system.tasks import RunningTimeout, TaskSet
from tictac.transport.acceptor import Acceptor, GatewaySocket
from tictac.transport.limiter import ConnectionLimiter

log = logging.getLogger(__name__)

MAX_REPLY = 16 << 20
"""The longest line, in bytes, that a gateway can read from its node."""
HEADER_START = 0.4
"""Seconds that a trusted proxy has to begin a PROXY header.

The server speaks first in a gateway's format, so a caller that sends no header waits this long.
"""
HEADER_END = 1.0
"""Seconds that it then has to finish the header."""

_client: ContextVar[IpAddress | None] = ContextVar("client", default=None)
"""The address of the client that the current task serves.

A connection that the gateway opens for that client inherits it, so the rate limits still apply.
"""


@dataclass
class GatewayHost:
    """Listens on the gateways' ports, and gives each gateway a way to connect to this node."""

    node: str
    store: Store
    environment: Environment
    limiter: ConnectionLimiter
    admit: Callable[[socket.socket], None]
    """Gives the dispatcher the server's end of a connection that a gateway has opened."""
    _gateways: list[tuple[str, Gateway]] = field(default_factory=list)
    _memories: list[GatewayMemory] = field(default_factory=list)
    _listeners: list[socket.socket] = field(default_factory=list)
    _served: Counter[int] = field(default_factory=Counter)
    """How many connections each port has."""
    _last_arrival: dict[int, asyncio.Event] = field(default_factory=dict)
    """For each port, an event that is set once its latest connection has been identified."""
    _tasks: TaskSet = field(default_factory=TaskSet)

    async def start(self, host: str, wanted: Sequence[tuple[str, int]]) -> None:
        for game, port in wanted:
            installed = entry_points(group="tictac.gateways")
            if game not in installed.names:
                known = ", ".join(sorted(installed.names)) or "none"
                raise OperatorError(f"There is no gateway for {game}; those installed: {known}.")
            memory = GatewayMemory(self.store, self.node, game, port)
            self._memories.append(memory)
            door = Door(port, self._connect, await memory.open(), memory.remember)
            gateway: Gateway = installed[game].load()(door)
            self._gateways.append((game, gateway))
            self._open(gateway, self.environment.network.listen(host, [port], "--gateway"))

    def created(self, new: New, match: str, code: str) -> None:
        for game, gateway in self._gateways:
            if game == new.game:
                gateway.created(match, new.options, code)

    async def stop(self) -> None:
        await self._tasks.close(seconds=2)
        for listener in self._listeners:
            listener.close()
        gateways, self._gateways = self._gateways, []
        for _, gateway in gateways:
            await gateway.close()
        memories, self._memories = self._memories, []
        await asyncio.gather(*(memory.close() for memory in memories))

    def _open(self, gateway: Gateway, listeners: list[socket.socket]) -> None:
        network, now = self.environment.network, self.environment.time.now
        acceptor = Acceptor(network, now, self.limiter, lambda _: gateway.goodbye)
        start = self._tasks.start
        self._listeners += listeners
        for listener in listeners:
            start(acceptor.accept(listener, lambda it: start(self._accept(gateway, acceptor, it))))

    async def _connect(self) -> Streams:
        # Gateways are plug-ins that get real streams, so they always use real sockets.
        ours, theirs = socket.socketpair()
        node_end = GatewaySocket(fileno=ours.detach())
        node_end.client = _client.get()
        self.admit(node_end)
        return await asyncio.open_connection(sock=theirs, limit=MAX_REPLY)  # noqa: TID251

    async def _accept(self, gateway: Gateway, acceptor: Acceptor, sock: socket.socket) -> None:
        limits, port = self.limiter.limits, gateway.door.port
        # A format may give out seats in the order of connecting, so nobody may overtake a caller
        # whose header is still awaited.
        earlier, identified, client = self._last_arrival.get(port), asyncio.Event(), None
        self._last_arrival[port] = identified
        try:
            found = await _identify(acceptor, sock)
            if earlier is not None:
                await earlier.wait()
            client = found
        finally:
            identified.set()
            if client is None:
                with sock, contextlib.suppress(OSError):
                    sock.send(gateway.goodbye)
        if client is None:
            return
        on_close = acceptor.enter(client) if self._served[port] < limits.per_gateway else None
        if on_close is None:
            await acceptor.refuse(sock)
            return
        _client.set(client)
        self._served[port] += 1
        try:
            await _serve(gateway, sock)
        finally:
            self._served[port] -= 1
            on_close()


async def _identify(acceptor: Acceptor, sock: socket.socket) -> IpAddress | None:
    """The client's address; None if the caller has gone, or its PROXY header is bad."""
    sock.setblocking(False)
    try:
        peer = await acceptor.identify(sock, read_header=False)
        if not (acceptor.limiter.is_proxy(peer) and await _speaks_first(acceptor, sock)):
            return peer
        async with RunningTimeout(HEADER_END):
            return await acceptor.identify(sock, read_header=True)
    except (OSError, ValueError):
        return None


async def _speaks_first(acceptor: Acceptor, sock: socket.socket) -> bool:
    try:
        async with RunningTimeout(HEADER_START):
            await acceptor.network.readable(sock)
    except TimeoutError:
        return False
    return True


async def _serve(gateway: Gateway, sock: socket.socket) -> None:
    try:
        reader, writer = await asyncio.open_connection(sock=sock)  # noqa: TID251
        with contextlib.closing(writer):
            await gateway.serve(reader, writer)
    except ConnectionError:
        pass
    except Exception:
        log.exception("The gateway on port %d failed.", gateway.door.port)
