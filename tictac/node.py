"""A node: starts its actors, wires them together, supervises them and stops them."""

import asyncio
import contextlib
import logging
import socket
from collections.abc import Mapping

import msgspec
from msgspec.structs import replace

from tictac import pstat, queries
from tictac.actors.runtime import Runtime
from tictac.actors.supervisor import Supervisor
from tictac.bots.pool import Pool
from tictac.bots.puzzle import Briefing
from tictac.cluster import handshake, operating
from tictac.cluster.address import LINK_PORTS, Address, host_and_port
from tictac.cluster.asking import Asking
from tictac.cluster.catalogue import Catalogue, describe
from tictac.cluster.directory import Directory
from tictac.cluster.handshake import Hello
from tictac.cluster.mesh import Listeners, Mesh
from tictac.cluster.names import Names
from tictac.cluster.operating import Order, Outcome
from tictac.cluster.placement import Placement
from tictac.cluster.post import Post
from tictac.cluster.wire import Wire
from tictac.connections.admission import Admission
from tictac.connections.roster import Evict, Retry, Roster
from tictac.custody import Custody, until
from tictac.dispatcher import Dispatcher
from tictac.errors import OperatorError
from tictac.gateways import Gateways
from tictac.listening import listen
from tictac.matches.house import House
from tictac.matches.journal import Journal
from tictac.matches.venue import Venue
from tictac.matchmaker import Matchmakers
from tictac.messages import Call, Enqueue, Locate, NodeDown, Offered, Probe, Report, Spawn
from tictac.pbalance import PBalance
from tictac.pcomando import PComando, Stray
from tictac.protocol.commands import ListMatches, ListPlayers, MatchCommand
from tictac.protocol.names import START_ID_LENGTH, random_word
from tictac.protocol.parser import Parser
from tictac.rules.game import AnyGame
from tictac.services import Services
from tictac.settings import Settings
from tictac.store.base import Store, StoreError
from tictac.tls import credentials
from tictac.web.site import Site

log = logging.getLogger(__name__)

CLIENT_PORTS = range(8000, 8100)
TO_LEAVE = 5.0
"""Seconds that a draining node waits for its clients to get their last replies."""


class Node:
    """Use as `async with Node(...) as node`: it is serving inside, and drained after."""

    def __init__(self, settings: Settings, games: Mapping[str, AnyGame], store: Store) -> None:
        self.settings = settings
        self.stopping = asyncio.Event()
        """Set when the node asks to be stopped; `failure` then says why."""
        self.failure = ""
        self._games = games
        self._store = store
        self._credentials = credentials(settings.cookie, settings.link_tls, settings.limits)
        self._exits = contextlib.AsyncExitStack()
        self._drained: asyncio.Task[None] | None = None

    async def __aenter__(self) -> "Node":
        try:
            await self._start()
        except BaseException as error:
            await self._exits.aclose()
            if isinstance(error, StoreError):
                raise OperatorError(str(error)) from None
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        try:
            await self.drain()
            await self._custody.settle()
        finally:
            await self._exits.aclose()

    async def drain(self) -> None:
        """Take no more work, send the clients elsewhere, and hand matches over if possible."""
        if self._drained is None:
            self._drained = asyncio.create_task(self._drain())
        await asyncio.shield(self._drained)

    # Starting.

    async def _start(self) -> None:
        settings = self.settings
        self.host = settings.bind or settings.address.host
        links = self._listen(settings.address.ports, "--name NAME@HOST:PORT")
        self.address = Address(settings.address.name, settings.address.host, _port(links))
        await self._refuse_a_twin()
        asked = settings.port
        self._listeners = self._listen(list(CLIENT_PORTS) if asked is None else [asked], "--port")
        self.port = _port(self._listeners)
        self._wire()
        await self._store.open()
        self._exits.push_async_callback(self._store.close)
        self._exits.push_async_callback(self.services.house.venue.bots.close)
        await self._custody.start()
        self._exits.push_async_callback(self._custody.stop)
        for supervisor in (self._pbalance, self._pstat, self._matchmakers):
            supervisor.start()
            self._exits.callback(supervisor.stop)
        self._exits.push_async_callback(self.services.mesh.stop)
        await self.services.mesh.start(links, settings.peers)
        await self._site.start()
        self._exits.push_async_callback(self._site.stop)
        self.dispatcher.start()
        self._exits.push_async_callback(self._stop_accepting)
        self._exits.push_async_callback(self._gateways.stop)
        await self._gateways.start(self.host, settings.gateways)

    def _listen(self, ports: list[int], purpose: str) -> list[socket.socket]:
        sockets = listen(self.host, ports, purpose)
        for listener in sockets:
            self._exits.callback(listener.close)
        return sockets

    async def _refuse_a_twin(self) -> None:
        """A default link port that was taken may be taken by a node of this very name."""
        name, host = self.address.name, self.address.host
        for port in LINK_PORTS if self.settings.address.port is None else ():
            if port == self.address.port:
                return
            with contextlib.suppress(OperatorError):
                await operating.give(Order("name"), Address(name, host, port), self._credentials)
                break
        else:
            return
        raise OperatorError(f"A node called {name} is running on {host}; choose another --name.")

    def _wire(self) -> None:
        node = self.services = self._make_services()
        self._pbalance = Supervisor(lambda: PBalance(node), self._give_up)
        self._pstat = Supervisor(lambda: pstat.PStat(node), self._give_up)
        self.dispatcher = Supervisor(
            lambda: Dispatcher(node, self._listeners, self._site), self._give_up
        )
        self._matchmakers = Supervisor(lambda: Matchmakers(node), self._give_up)
        self._custody = Custody(node, self._games, self._give_up)
        self._site = Site(node)
        self._gateways = Gateways(self.dispatcher.cast, node)
        if self.settings.gateways:
            node.on_created.append(self._gateways.created)
        node.post.on(Spawn, lambda spawn: PComando(node, spawn.call).spawn())
        node.post.on(Call, self._to_match)
        node.post.on(Report, self._pbalance.cast)
        node.post.on(Enqueue, self._matchmakers.cast)
        node.post.on(Offered, self._matchmakers.cast)
        node.asking.on(Locate, node.house.locate)
        node.asking.on(ListMatches, node.house.page)
        node.asking.on(ListPlayers, node.roster.page)
        node.asking.on(Probe, lambda _: pstat.report(node, detailed=True))

    def _make_services(self) -> Services:
        name, limits = self.address.name, self.settings.limits
        runtime, post, start = Runtime(), Post(name), random_word(START_ID_LENGTH)
        games = [describe(game) for game in self._games.values()]
        hello = Hello(address=str(self.address), start=start, games=games)
        listeners = Listeners(self._node_up, self._node_down, self._obey)
        asking, roster, directory, catalogue = Asking(post), Roster(post), Directory(), Catalogue()
        directory.node_up(name, start)
        catalogue.node_up(name, games)
        briefing = Briefing(
            [str(file.resolve()) for file in self.settings.game_files],
            [(game, key, value) for (game, key), value in self.settings.game_settings.items()],
        )
        venue = Venue(
            runtime, post, Journal(self._store, post), self._store, Pool(briefing), limits
        )
        return Services(
            name=name,
            settings=self.settings,
            limits=limits,
            admission=Admission(limits, self.settings.proxies),
            runtime=runtime,
            post=post,
            mesh=Mesh(runtime, post, hello, self._credentials, listeners),
            asking=asking,
            directory=directory,
            catalogue=catalogue,
            placement=Placement(name),
            roster=roster,
            names=Names(post, asking, roster, venue.seats),
            house=House(venue, self._games, start, self.settings.grace),
            store=self._store,
            parser=Parser(catalogue, limits.json_depth),
            # Behind a proxy, its own address may mean another machine on a client's network.
            address="" if self.settings.proxies else host_and_port(self.address.host, self.port),
        )

    # Running.

    def _to_match(self, call: Call) -> None:
        node = self.services
        match = call.command.match if isinstance(call.command, MatchCommand) else ""
        if node.house.deliver(match, call):
            return
        # A node that has handed over can't even show a finished match, and any other can.
        other, idle = node.placement.default, not node.house.venue.journal.ready
        if idle and node.store.shared and not call.hops and other in node.post.links:
            node.post.send(other, replace(call, hops=1))
        else:
            Stray(node, call).spawn()

    def _node_up(self, name: str) -> None:
        node = self.services
        hello = node.post.links[name].hello
        node.directory.node_up(name, hello.start)
        node.catalogue.node_up(name, hello.games)
        node.post.send(name, pstat.report(node))
        node.names.introduce(name)
        node.roster.tell_all(Retry())

    def _node_down(self, name: str) -> None:
        node = self.services
        node.directory.node_down(name)
        node.catalogue.node_down(name)
        node.asking.give_up_on(name)
        self._pbalance.cast(NodeDown(name))
        self._custody.part_from(name)
        node.roster.tell_all(NodeDown(name))

    async def _obey(self, wire: Wire) -> None:
        order = await handshake.receive(wire, Order, handshake.STEP)
        try:
            if order.action == "join":
                await self.services.mesh.join(Address.parse(order.peer))
            elif order.action == "drain":
                await self.drain()
            elif order.action == "forget":
                self.services.mesh.forget(order.peer)
            nodes = [] if order.action == "name" else await queries.survey(self.services)
            outcome = Outcome(str(self.address), nodes=nodes)
        except OperatorError as error:
            outcome = Outcome(str(self.address), str(error))
        wire.write(msgspec.msgpack.encode(outcome))

    def _give_up(self, reason: str) -> None:
        self.failure = reason
        self.stopping.set()

    # Stopping.

    async def _drain(self) -> None:
        node = self.services
        node.state = "draining"
        self._pstat.cast(pstat.ReportNow())
        await self._gateways.stop()
        node.roster.tell_all(Evict("draining", node.placement.addresses()))
        await until(lambda: not node.roster, TO_LEAVE)
        if self._store.shared:
            await self._custody.hand_over()

    async def _stop_accepting(self) -> None:
        self.dispatcher.stop()
        await asyncio.sleep(0)  # It lets go of the sockets before they close.


def _port(sockets: list[socket.socket]) -> int:
    return int(sockets[0].getsockname()[1])
