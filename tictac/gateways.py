"""Running the gateways that `--gateway` asks for."""

import asyncio
import functools
import logging
import socket
from collections.abc import Callable, Sequence
from importlib.metadata import entry_points

from tictac.errors import OperatorError
from tictac.gateway import Door, Gateway
from tictac.listening import listen
from tictac.protocol.commands import New
from tictac.services import Services

log = logging.getLogger(__name__)

MAX_CONNECTIONS = 256
MAX_REPLY = 16 << 20


class Gateways:
    """`admit` takes the server's end of a connection that a gateway opens to its own node."""

    def __init__(
        self, admit: Callable[[socket.socket], None], node: Services | None = None
    ) -> None:
        self._node = node
        self._admit = admit
        self._gateways: list[tuple[str, Gateway]] = []
        self._servers: list[asyncio.Server] = []
        self._tasks: set[asyncio.Task[object]] = set()

    async def start(self, host: str, wanted: Sequence[tuple[str, int]]) -> None:
        for game, port in wanted:
            installed = entry_points(group="tictac.gateways")
            if game not in installed.names:
                known = ", ".join(sorted(installed.names)) or "none"
                raise OperatorError(f"There is no gateway for {game}; those installed: {known}.")
            gateway: Gateway = installed[game].load()(Door(port, self._connect))
            self._gateways.append((game, gateway))
            for listener in listen(host, [port], "--gateway"):
                serve = functools.partial(self._serve, gateway)
                self._servers.append(await asyncio.start_server(serve, sock=listener))

    def created(self, new: New, match: str, code: str) -> None:
        for game, gateway in self._gateways:
            if game == new.game:
                gateway.created(match, new.options, code)

    async def stop(self) -> None:
        for server in self._servers:
            server.close()
        for task in self._tasks:
            task.cancel()
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=2)
        gateways, self._gateways = self._gateways, []
        for _, gateway in gateways:
            await gateway.close()

    async def _connect(self) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        ours, theirs = socket.socketpair()
        self._admit(ours)
        return await asyncio.open_connection(sock=theirs, limit=MAX_REPLY)

    async def _serve(
        self, gateway: Gateway, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        task = asyncio.current_task()
        assert task is not None
        self._tasks.add(task)
        try:
            if len(self._tasks) <= MAX_CONNECTIONS * len(self._gateways):
                await gateway.serve(reader, writer)
        except (ConnectionError, asyncio.CancelledError):
            pass
        except Exception:
            log.exception("The gateway on port %d failed.", gateway.door.port)
        finally:
            self._tasks.discard(task)
            writer.close()
