"""Starts a node's parts in order, serves its operator, and drains and stops it."""

import asyncio
import contextlib
import socket
from collections.abc import Mapping
from dataclasses import dataclass, field

import msgspec

from tictac.accounts.hashing import PasswordHashing
from tictac.bots.pool import BotPool
from tictac.bots.requests import WorkerConfig
from tictac.cluster import handshake
from tictac.cluster.admin import AdminReply, AdminRequest, list_matches, order_match, send_request
from tictac.cluster.frames import FrameStream
from tictac.cluster.messages import MatchOrder
from tictac.config.address import LINK_PORTS, NodeAddress
from tictac.config.settings import Settings
from tictac.node.wiring import NodeParts
from tictac.notifications.sender import NoticeSender
from tictac.pstat import ReportNow
from tictac.rules.game import AnyGame
from tictac.sessions.registry import CloseConnection
from tictac.store.base import Store
from tictac.store.records.base import RecordsStore
from tictac.store.records.request import RefusalError
from tictac.store.records.sqlite import MemoryRecords
from tictac.system.environment import REAL, Environment
from tictac.system.errors import OperatorError
from tictac.system.tasks import TaskSet, until
from tictac.tournaments.operating import end_tournament, list_tournaments
from tictac.tournaments.pairing.pairer import Pairer
from tictac.watchdog.rules import Watchdog

CLIENT_PORTS = range(8000, 8100)
DRAIN_SECONDS = 5.0
"""Seconds that a draining node waits for its clients to get their last replies."""


@dataclass(eq=False)
class Node:
    """Use as `async with Node(...) as node`. It serves inside the block, and drains after it."""

    settings: Settings
    games: Mapping[str, AnyGame]
    store: Store
    environment: Environment = REAL
    bots: BotPool | None = None
    """By default, a pool whose workers load the same games as this node."""
    watchdog: Watchdog = field(default_factory=Watchdog)
    """By default, one that sets rules no limit."""
    records: RecordsStore = field(default_factory=MemoryRecords)
    hashing: PasswordHashing = field(default_factory=PasswordHashing)
    sender: NoticeSender | None = None
    """By default, one that sends notices over the real network."""
    pairer: Pairer = field(default_factory=Pairer)
    stopping: asyncio.Event = field(default_factory=asyncio.Event, init=False)
    """Set when the node should be stopped. If the node itself asks for that, `failure` says why."""
    failure: str = field(default="", init=False)
    _exits: contextlib.AsyncExitStack = field(default_factory=contextlib.AsyncExitStack, init=False)
    _discovery: TaskSet = field(default_factory=TaskSet, init=False)
    _drained: asyncio.Task[None] | None = field(default=None, init=False)

    async def __aenter__(self) -> "Node":
        try:
            await self._start()
        except BaseException:
            await self._exits.aclose()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        try:
            await self._discovery.close()
            await self.drain()
            await self.parts.ownership.settle()
        finally:
            await self._exits.aclose()

    async def drain(self) -> None:
        """Take no more work, send the clients elsewhere, and hand matches over if possible."""
        if self._drained is None:
            self._drained = asyncio.create_task(self._drain())
        await asyncio.shield(self._drained)

    # Starting.

    async def _start(self) -> None:
        """Start each part, and register how to stop it. The parts stop in the reverse order."""
        settings, store, exits = self.settings, self.store, self._exits
        self.host = settings.bind or settings.address.host
        links = self._listen(settings.address.ports, "--name NAME@HOST:PORT")
        self.address = NodeAddress(settings.address.name, settings.address.host, _port(links))
        if settings.address.port is None:
            await self._refuse_duplicate_name(_port(links))
        asked = settings.port
        listeners = self._listen(list(CLIENT_PORTS) if asked is None else [asked], "--port")
        self.port = _port(listeners)
        bots = self.bots or BotPool(WorkerConfig.of(settings))
        callbacks = self._give_up, self._serve_operator
        parts = self.parts = NodeParts(
            settings,
            self.games,
            store,
            self.records,
            bots,
            self.hashing,
            self.sender,
            self.pairer,
            self.environment,
            self.watchdog,
            self.address,
            listeners,
            *callbacks,
        )
        await store.open()
        exits.push_async_callback(store.close)
        exits.push_async_callback(parts.club.stop)
        await parts.club.start()
        exits.push_async_callback(bots.close)
        exits.push_async_callback(parts.matches.stop)
        exits.push_async_callback(parts.ownership.stop)
        await parts.ownership.start()
        exits.push_async_callback(parts.sleep.stop)
        await parts.sleep.start()
        for supervisor in (parts.pbalance, parts.pstat, parts.matchmakers):
            supervisor.start()
            exits.callback(supervisor.stop)
        exits.push_async_callback(parts.mesh.stop)
        await parts.mesh.start(links, settings.peers)
        await parts.http.start()
        exits.push_async_callback(parts.http.stop)
        parts.dispatcher.start()
        exits.push_async_callback(self._stop_accepting)
        exits.push_async_callback(parts.gateways.stop)
        await parts.gateways.start(self.host, settings.gateways)
        if settings.discover:
            from tictac.cluster.discovery import Discovery  # Importing zeroconf is slow.

            self._discovery.start(Discovery(parts.mesh, self.address, self.host).run())

    def _listen(self, ports: list[int], purpose: str) -> list[socket.socket]:
        sockets = self.environment.network.listen(self.host, ports, purpose)
        return [self._exits.enter_context(sock) for sock in sockets]

    async def _refuse_duplicate_name(self, own_port: int) -> None:
        """Raise if a node with this name listens on a default link port below `own_port`."""
        name, host, credentials = self.address.name, self.address.host, self.settings.credentials
        for port in range(LINK_PORTS.start, own_port):
            other = NodeAddress(name, host, port)
            with contextlib.suppress(OperatorError):
                await send_request(AdminRequest("name"), other, credentials, self.environment)
                break
        else:
            return
        raise OperatorError(f"A node called {name} is running on {host}; choose another --name.")

    # Running.

    async def _serve_operator(self, stream: FrameStream) -> None:
        request = await handshake.receive(stream, AdminRequest, handshake.STEP)
        try:
            if request.action == "join":
                await self.parts.mesh.join(NodeAddress.parse(request.peer))
            elif request.action == "drain":
                await self.drain()
            elif request.action == "forget":
                self.parts.mesh.forget(request.peer)
            elif request.action == "end" or request.action == "retry":
                await order_match(self.parts.queries, MatchOrder(request.match, request.action))
            elif request.action == "end tournament":
                await end_tournament(self.parts.director, request.match)
            reply = AdminReply(str(self.address))
            if request.action == "matches":
                reply = await list_matches(self.parts.queries, reply.node, request.limit)
            elif request.action == "tournaments":
                found, total = await list_tournaments(self.parts.director, request.limit)
                reply = AdminReply(reply.node, tournaments=found, total=total)
            elif request.order is not None:
                reply = AdminReply(reply.node, answer=await self.parts.club.moderate(request.order))
            elif request.action == "status":
                nodes, records = await asyncio.gather(
                    self.parts.queries.reports(), self.parts.club.records_status()
                )
                reply = AdminReply(reply.node, nodes=nodes, records=records)
            elif request.action != "name":
                reply = AdminReply(reply.node, nodes=await self.parts.queries.reports())
        except (OperatorError, RefusalError) as error:
            reply = AdminReply(str(self.address), str(error))
        stream.write(msgspec.msgpack.encode(reply))

    def _give_up(self, reason: str) -> None:
        self.failure = reason
        self.stopping.set()

    # Stopping.

    async def _drain(self) -> None:
        parts = self.parts
        parts.sessions.draining = True
        parts.pstat.cast(ReportNow())
        await parts.gateways.stop()
        parts.sessions.tell_all(CloseConnection("draining", parts.placement.addresses()))
        await until(lambda: not parts.sessions, DRAIN_SECONDS)
        await parts.sleep.sleep_all()
        if self.store.shared:
            await parts.ownership.hand_over()

    async def _stop_accepting(self) -> None:
        self.parts.dispatcher.stop()
        await asyncio.sleep(0)  # The dispatcher stops watching its sockets before they are closed.


def _port(sockets: list[socket.socket]) -> int:
    return int(sockets[0].getsockname()[1])
