"""Running the gateways that `--gateway` asks for."""

import asyncio
import contextlib
import functools
import logging
import socket
from collections import Counter
from collections.abc import Callable, Coroutine, Sequence
from contextvars import ContextVar
from importlib.metadata import entry_points
from typing import Any

from tictac.connections import proxy
from tictac.connections.doorman import Doorman, Relayed, keep_alive
from tictac.errors import OperatorError
from tictac.gateway import Door, Gateway
from tictac.listening import listen
from tictac.protocol.commands import New
from tictac.services import Services

log = logging.getLogger(__name__)

MAX_REPLY = 16 << 20

_client: ContextVar[proxy.IpAddress | None] = ContextVar("client", default=None)
"""Whom the current task serves, so that the limits on rates follow them through a gateway."""


class Gateways:
    """`admit` takes the server's end of a connection that a gateway opens to its own node."""

    def __init__(self, admit: Callable[[socket.socket], None], node: Services) -> None:
        self._admit = admit
        self._node = node
        self._gateways: list[tuple[str, Gateway]] = []
        self._listeners: list[socket.socket] = []
        self._served: Counter[int] = Counter()
        """Connections, by port."""
        self._tasks: set[asyncio.Task[None]] = set()

    async def start(self, host: str, wanted: Sequence[tuple[str, int]]) -> None:
        for game, port in wanted:
            installed = entry_points(group="tictac.gateways")
            if game not in installed.names:
                known = ", ".join(sorted(installed.names)) or "none"
                raise OperatorError(f"There is no gateway for {game}; those installed: {known}.")
            gateway: Gateway = installed[game].load()(Door(port, self._connect))
            self._gateways.append((game, gateway))
            self._open(gateway, listen(host, [port], "--gateway"))

    def created(self, new: New, match: str, code: str) -> None:
        for game, gateway in self._gateways:
            if game == new.game:
                gateway.created(match, new.options, code)

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=2)
        for listener in self._listeners:
            listener.close()
        gateways, self._gateways = self._gateways, []
        for _, gateway in gateways:
            await gateway.close()

    def _open(self, gateway: Gateway, listeners: list[socket.socket]) -> None:
        doorman = Doorman(self._node, lambda _: gateway.goodbye)
        welcome = functools.partial(self._welcome, gateway, doorman)
        self._listeners += listeners
        for listener in listeners:
            self._spawn(doorman.accept(listener, lambda sock: self._spawn(welcome(sock))))

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _connect(self) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        ours, theirs = socket.socketpair()
        relayed = Relayed(fileno=ours.detach())
        relayed.client = _client.get()
        self._admit(relayed)
        return await asyncio.open_connection(sock=theirs, limit=MAX_REPLY)

    async def _welcome(self, gateway: Gateway, doorman: Doorman, sock: socket.socket) -> None:
        limits, port = self._node.limits, gateway.door.port
        try:
            keep_alive(sock, limits.keepalive_seconds)
            client = proxy.plain(sock.getpeername()[0])
        except OSError:
            sock.close()
            return
        on_close = doorman.enter(client) if self._served[port] < limits.per_gateway else None
        if on_close is None:
            await doorman.refuse(sock)
            return
        _client.set(client)
        self._served[port] += 1
        try:
            await _serve(gateway, sock)
        finally:
            self._served[port] -= 1
            on_close()


async def _serve(gateway: Gateway, sock: socket.socket) -> None:
    try:
        reader, writer = await asyncio.open_connection(sock=sock)
        with contextlib.closing(writer):
            await gateway.serve(reader, writer)
    except ConnectionError:
        pass
    except Exception:
        log.exception("The gateway on port %d failed.", gateway.door.port)
