"""Builds a node's parts, gives each the parts that it calls, and lists every message's route."""

import socket
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass

from tictac.accounts.hashing import PasswordHashing
from tictac.actors.runtime import Runtime
from tictac.actors.supervisor import Supervisor
from tictac.bots.pool import BotPool
from tictac.cluster import messages as msg
from tictac.cluster.catalogue import Catalogue, describe
from tictac.cluster.frames import FrameStream
from tictac.cluster.handshake import Handshake, NodeHello
from tictac.cluster.locator import MatchLocator
from tictac.cluster.mesh import Mesh, MeshCallbacks
from tictac.cluster.placement import Placement
from tictac.cluster.queries import ClusterQueries
from tictac.cluster.router import MessageRouter
from tictac.commands import create, lists, lobby, manual, own_matches
from tictac.commands.table import VERBS, pcomando_handlers
from tictac.config.address import NodeAddress
from tictac.config.settings import Settings
from tictac.dispatcher import Dispatcher
from tictac.lobby.chat import LobbyChat
from tictac.lobby.feed import LobbyFeed
from tictac.lobby.follower import LobbyFollower
from tictac.lobby.notifier import LobbyNotifier
from tictac.matches.context import MatchContext
from tictac.matches.journal import Journal
from tictac.matches.operating import MatchOperations
from tictac.matches.registry import MatchRegistry
from tictac.matches.uptime import UptimeLedger
from tictac.matchmaking.quick_match import Matchmakers
from tictac.matchmaking.rematch import Rematches
from tictac.node.club import archive, moderation, notifications, ratings, tournaments
from tictac.node.club_wiring import ClubParts
from tictac.node.gateways import GatewayHost
from tictac.node.ownership import MatchOwnership
from tictac.notifications.sender import NoticeSender
from tictac.pbalance import PBalance
from tictac.pcomando import PComando, PComandoContext
from tictac.players.names import NameRegistry
from tictac.plugins import picture_folders
from tictac.protocol.commands import ListMatches, ListPlayers
from tictac.protocol.names import START_ID_LENGTH, random_word
from tictac.protocol.parser import Parser
from tictac.psocket import PSocketContext
from tictac.pstat import PStat, Reporter
from tictac.records.access import Records
from tictac.records.keeper import RecordsKeeper
from tictac.rules.game import AnyGame
from tictac.sessions.registry import RetryAttach, SessionRegistry
from tictac.sleep.idle import IdleMatches
from tictac.sleep.listing import with_sleepers
from tictac.sleep.relay import SleeperRelay
from tictac.sleep.scheduler import SleepScheduler
from tictac.sleep.seats import SleepingSeats
from tictac.sleep.waker import Waker
from tictac.store.base import Store
from tictac.store.records.base import RecordsStore
from tictac.system.environment import Environment
from tictac.system.network import host_and_port
from tictac.tournaments.pairing.pairer import Pairer
from tictac.transport.acceptor import Acceptor
from tictac.transport.limiter import ConnectionLimiter
from tictac.transport.rejection import over_limit
from tictac.watchdog.rules import Watchdog
from tictac.web.app import HttpApp
from tictac.web.compression import CompressorPool
from tictac.web.downloads import DownloadEndpoint
from tictac.web.metrics import NodeMetrics
from tictac.web.origins import OriginRules
from tictac.web.pictures import PictureEndpoint
from tictac.web.websocket import WebSocketEndpoint


@dataclass
class NodeParts:
    """One node's parts, built but not started. Only Node holds this; no part can reach it.

    All parts live on the node's one event loop, so they call each other with no locks.
    """

    settings: Settings
    games: Mapping[str, AnyGame]
    store: Store
    records_store: RecordsStore
    bots: BotPool
    hashing: PasswordHashing
    sender: NoticeSender | None
    pairer: Pairer
    environment: Environment
    watchdog: Watchdog
    address: NodeAddress
    listeners: list[socket.socket]
    """The sockets of the client port."""
    give_up: Callable[[str], None]
    """Stops the node, with a sentence that says why."""
    serve_operator: Callable[[FrameStream], Awaitable[None]]

    def __post_init__(self) -> None:
        settings, store, limits = self.settings, self.store, self.settings.limits
        name, environment, give_up = self.address.name, self.environment, self.give_up
        time, random, now = environment.time, environment.random, environment.time.now
        runtime, start_id = Runtime(time), random_word(random.choice, START_ID_LENGTH)

        # The cluster.
        router = self.router = MessageRouter(name)
        games = [describe(game) for game in self.games.values()]
        silence, tags = settings.timing.silence, msg.known_tags()
        hello = NodeHello(msg.LINK_VERSION, str(self.address), start_id, games, silence, tags)
        callbacks = MeshCallbacks(
            self._node_up,
            self._node_down,
            self.serve_operator,
            lambda node, theirs: self.keeper.objection(node, theirs.keeper),
            lambda node: self.keeper.forget(node),
        )
        handshake = Handshake(
            settings.credentials, hello, environment, lambda: self.keeper.introduction()
        )
        mesh = self.mesh = Mesh(runtime, router, handshake, callbacks)
        queries = self.queries = ClusterQueries(router, mesh.members, random)
        placement = self.placement = Placement(name)
        catalogue = self.catalogue = Catalogue()
        catalogue.node_up(name, games)
        self.keeper: RecordsKeeper = RecordsKeeper(
            self.records_store, router, queries, mesh.members, environment
        )

        # Matches and players.
        journal = Journal(store, router, now)
        uptime = self.uptime = UptimeLedger(store, journal, time, start_id)
        context = MatchContext(
            runtime, router, journal, store, self.bots, limits, VERBS, random, self.watchdog, uptime
        )
        matches = self.matches = MatchRegistry(
            context, self.games, start_id, settings.grace, self._announce
        )
        sessions = self.sessions = SessionRegistry(router, random)
        waker = self.waker = Waker(matches, sessions, catalogue, placement)
        locator = MatchLocator(router, queries, placement, store, matches, catalogue, waker)
        self.locator = locator
        locator.node_up(name, start_id)
        names = self.names = NameRegistry(router, queries, sessions, matches.index.seats, time)
        self.ownership = MatchOwnership(
            store, journal, matches, router, locator, placement, catalogue, sessions, give_up
        )

        self._build_sleep()
        self.rematches = Rematches(queries)
        matches.on_rematch = self.rematches.watch
        records = Records(self.keeper, queries, environment)
        self.club = ClubParts(
            settings, records, names, matches, self.hashing, self.sender, catalogue, locator
        )
        for feature in (ratings, archive, moderation, notifications):
            feature.connect(self.club)
        self.director = tournaments.connect(self.club, self.pairer)

        # Commands.
        handlers = pcomando_handlers(
            *self.club.handlers,
            create.CreateHandlers(matches.creator, router, catalogue, placement, queries),
            lists.ListHandlers(router, queries, catalogue),
            self._build_lobby(),
            self.own_matches,
            manual.HelpHandlers(VERBS, catalogue, settings.club),
        )
        pcomandos = PComandoContext(runtime, router, locator, matches, sessions.counters, handlers)
        self.pcomandos = pcomandos

        def start(call: msg.Call) -> None:
            PComando(pcomandos, call).spawn()

        # The parts that accept clients.
        limiter = ConnectionLimiter(limits, settings.proxies)
        self.gateways = GatewayHost(
            name, store, environment, limiter, lambda sock: self.dispatcher.cast(sock)
        )
        parser, created = Parser(VERBS, catalogue, limits.json_depth), self.gateways.created
        psockets = PSocketContext(
            runtime,
            limits,
            parser,
            router,
            placement,
            locator,
            catalogue,
            sessions,
            start,
            created,
            settings.club,
        )
        # Behind a proxy, this node's own address may mean another machine on a client's network.
        port = self.listeners[0].getsockname()[1]
        public = "" if settings.proxies else host_and_port(self.address.host, port)
        reporter = self.reporter = Reporter(
            name, public, runtime, sessions, matches, settings.timing.lease
        )
        metrics = NodeMetrics(
            reporter, limiter, matches.index.set_aside, mesh.members, router.links
        )
        origins = OriginRules(settings.allowed_origins, settings.public_url)
        websockets = WebSocketEndpoint(
            psockets, limiter, origins, CompressorPool(limits.compressors)
        )
        pictures = PictureEndpoint(picture_folders(self.games.values()))
        http = self.http = HttpApp(
            settings,
            limiter,
            queries,
            placement,
            reporter,
            metrics,
            websockets,
            pictures,
            DownloadEndpoint(psockets),
            origins,
            now,
            self.club.records_status,
        )
        acceptor = Acceptor(environment.network, now, limiter, over_limit, names.has_many_claims)
        tls = settings.client_tls

        # The actors that live as long as the node, and are restarted if they crash.
        self.pstat = Supervisor(lambda: PStat(runtime, router, reporter), give_up)
        self.pbalance = Supervisor(lambda: PBalance(runtime, router, catalogue, placement), give_up)
        self.matchmakers = Supervisor(lambda: Matchmakers(runtime, router, placement), give_up)
        self.dispatcher: Supervisor = Supervisor(
            lambda: Dispatcher(runtime, self.listeners, tls, acceptor, psockets, http), give_up
        )
        self._route_messages()

    def _build_sleep(self) -> None:
        matches, waker = self.matches, self.waker
        seats = SleepingSeats(matches.context, matches.index, self.names, waker.expect)
        self.sleeping_seats = seats
        idle = IdleMatches(matches.context, matches.index, seats.note_asleep)
        self.sleep = SleepScheduler(matches, idle, waker, seats)
        self.sleeper_relay = SleeperRelay(matches, waker, self.locator)
        self.own_matches = own_matches.OwnMatchesHandlers(
            matches, self.queries, seats, self.sessions
        )

    def _build_lobby(self) -> lobby.LobbyHandlers:
        router, sessions, now = self.router, self.sessions, self.environment.time.now
        notifier = self.lobby_notifier = LobbyNotifier(router)
        self.matches.index.lobby.on_change = lambda: notifier.changed("matches")
        sessions.on_logins_changed = lambda: notifier.changed("players")
        self.lobby_follower = LobbyFollower(router, self.queries, now)
        feed = LobbyFeed(self.lobby_follower, sessions)
        self.lobby_chat = LobbyChat(router, feed, now)
        handlers = lobby.LobbyHandlers(feed, self.lobby_chat)
        sessions.on_leave = handlers.disconnected
        return handlers

    def _route_messages(self) -> None:
        sessions, matches, pcomandos = self.sessions, self.matches, self.pcomandos
        self.router.routes = {
            msg.Spawn: lambda spawn: PComando(pcomandos, spawn.call).spawn(),
            msg.Call: lambda call: PComando(pcomandos, call, forwarded=True).spawn(),
            msg.CallReply: sessions.deliver,
            msg.Attached: sessions.deliver,
            msg.Update: sessions.deliver_to_each,
            msg.ChatUpdate: sessions.deliver_chat,
            msg.SubscriptionLost: sessions.deliver_to_each,
            msg.Charge: lambda charge: sessions.tell(charge.conn, charge),
            msg.RematchInvite: sessions.invite,
            msg.RematchDeclined: self.rematches.decline,
            msg.PlayerEvent: sessions.notify,
            msg.AllDetached: lambda news: sessions.tell_all(msg.NodeDown(news.node)),
            msg.Detach: matches.pass_on,
            msg.ResultSeen: self.sleeper_relay.result_seen,
            msg.SeatRequest: self.sleeper_relay.seat,
            msg.Enqueue: self.matchmakers.cast,
            msg.SeatResult: self.matchmakers.cast,
            msg.NotifyOnce: self.lobby_notifier.remember,
            msg.LobbyStale: lambda note: self.lobby_follower.mark_stale(note.part),
            msg.LobbySaid: self.lobby_chat.hear,
            msg.NodeReport: self.pbalance.cast,
            msg.Members: self.mesh.learn,
            msg.NameHolders: self.sleeping_seats.reconcile,
            msg.MatchesTakenOver: self.ownership.taken_over_elsewhere,
            msg.QueryRequest: self.queries.respond,
            msg.QueryReply: self.queries.collect,
            **self.club.routes,
        }
        operations = MatchOperations(matches, self.waker.wake)
        self.queries.responders = {
            msg.NameClaim: self.sleeping_seats.status_of,
            msg.Locate: self.locator.respond,
            msg.ReportQuery: lambda _: self.reporter.report(detailed=True),
            ListMatches: matches.page,
            ListPlayers: sessions.page,
            msg.CostQuery: lambda query: with_sleepers(matches, operations.costs(query), query),
            msg.MatchOrder: operations.obey,
            msg.OwnMatchesQuery: self.own_matches.page,
            **self.club.responders,
        }

    def _announce(self, holders: list[msg.NameHolder]) -> None:
        self.names.announce([self.router.name, *self.router.links], holders)

    def _node_up(self, name: str) -> None:
        hello = self.router.links[name].hello
        self.locator.node_up(name, hello.start)
        self.catalogue.node_up(name, hello.games)
        self.keeper.node_up(name, hello)
        self.router.send(name, self.reporter.report())
        self.sleeping_seats.node_up(name)
        self.names.introduce(name)
        self.sessions.tell_all(RetryAttach())
        self.lobby_follower.mark_stale()

    def _node_down(self, name: str) -> None:
        self.locator.node_down(name)
        self.catalogue.node_down(name)
        self.sleeping_seats.node_down(name)
        self.queries.give_up_on(name)
        self.pbalance.cast(msg.NodeDown(name))
        self.ownership.node_down(name)
        self.sessions.tell_all(msg.NodeDown(name))
        self.lobby_follower.mark_stale()
