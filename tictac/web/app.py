"""The routes that every node serves over HTTP."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar
from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.typedefs import Handler
from msgspec.structs import asdict

from tictac.cluster.admin import RecordsStatus
from tictac.cluster.placement import Placement
from tictac.cluster.queries import ClusterQueries
from tictac.config.settings import Settings
from tictac.pstat import Reporter
from tictac.system.environment import Now
from tictac.system.network import IpAddress, names_this_machine
from tictac.transport.limiter import ConnectionLimiter
from tictac.web import downloads, files, metrics, pictures
from tictac.web.connection import HttpConnection, connection_of
from tictac.web.downloads import DownloadEndpoint
from tictac.web.headers import add_headers
from tictac.web.metrics import NodeMetrics
from tictac.web.origins import OriginRules
from tictac.web.pictures import PictureEndpoint
from tictac.web.rate_limit import RequestLimiter
from tictac.web.websocket import WebSocketEndpoint

T = TypeVar("T")

STATUS_AGE = 0.25
"""Seconds for which /api/status reuses its result, so that requests can't flood the cluster."""


@dataclass
class HttpApp:
    """An aiohttp server with no socket of its own: the dispatcher hands it connections."""

    settings: Settings
    limiter: ConnectionLimiter
    queries: ClusterQueries
    placement: Placement
    reporter: Reporter
    metrics: NodeMetrics
    websockets: WebSocketEndpoint
    pictures: PictureEndpoint
    downloads: DownloadEndpoint
    origins: OriginRules
    now: Now
    records_status: Callable[[], Awaitable[RecordsStatus]]
    _cached: dict[object, tuple[float, asyncio.Future[Any]]] = field(default_factory=dict)
    """The last query of each kind, with the time until which its result is reused."""

    async def start(self) -> None:
        limit = RequestLimiter(self.limiter, self.now).middleware
        app = web.Application(client_max_size=4096, middlewares=[limit, _empty_path_as_root])
        app.on_response_prepare.append(self._before_response)
        app.router.add_get("/healthz", self._health)
        app.router.add_get("/readyz", self._readiness)
        app.router.add_get("/metrics", self._metrics)
        app.router.add_get("/api/status", self._status)
        app.router.add_get("/api/config", self._config)
        app.router.add_get("/api/nodes", self._nodes)
        app.router.add_get(downloads.RECORD_ROUTE, self.downloads.serve_record)
        app.router.add_get(downloads.RESULTS_ROUTE, self.downloads.serve_results)
        app.router.add_get("/ws", self.websockets.serve)
        app.router.add_get(pictures.ROUTE, self.pictures.serve)
        files.add_routes(app.router)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await self._runner.setup()

    async def stop(self) -> None:
        await self._runner.cleanup()

    def connection(self, client: IpAddress | None, on_close: Callable[[], None]) -> HttpConnection:
        """The protocol for a connection whose first bytes were HTTP."""
        assert self._runner.server is not None
        patience = self.settings.limits.login_seconds
        return HttpConnection(self._runner.server(), client, on_close, patience)

    async def _before_response(self, request: web.Request, response: web.StreamResponse) -> None:
        add_headers(response, self.origins.policy)
        self.origins.share(request, response)
        if (connection := connection_of(request)) is not None:
            connection.answered(upgraded=response.status == 101)

    async def _health(self, _: web.Request) -> web.Response:
        return web.Response(text="ok\n")

    async def _readiness(self, _: web.Request) -> web.Response:
        report = self.reporter.report()
        if report.state != "up":
            return web.Response(status=503, text=f"{report.state}\n")
        if not report.saving:
            return web.Response(status=503, text="the store is away\n")
        return web.Response(text="ready\n")

    async def _metrics(self, _: web.Request) -> web.Response:
        records = await self._recent(self.records_status)
        return web.Response(body=self.metrics.render(records), headers=metrics.HEADERS)

    async def _status(self, _: web.Request) -> web.Response:
        asked = self._recent(self.queries.reports), self._recent(self.records_status)
        reports, records = await asyncio.gather(*asked)
        status = {"nodes": list(map(asdict, reports)), "records": asdict(records)}
        return web.json_response({"node": self.reporter.name, **status})

    def _recent(self, query: Callable[[], Awaitable[T]]) -> asyncio.Future[T]:
        last = self._cached.get(query)
        if last is None or (last[1].done() and self.now() > last[0]):
            last = self._cached[query] = self.now() + STATUS_AGE, asyncio.ensure_future(query())
        return asyncio.shield(last[1])

    async def _config(self, _: web.Request) -> web.Response:
        config = {"publicURL": self.settings.public_url or None, "club": asdict(self.settings.club)}
        return web.json_response({"node": self.reporter.name, **config})

    async def _nodes(self, request: web.Request) -> web.Response:
        """The other nodes that the asking page may fail over to."""
        failover = self.origins.may_fail_over(request)
        scheme = "https" if self.settings.client_tls else "http"
        urls = [f"{scheme}://{address}" for address in self.placement.addresses() if failover]
        # For a page elsewhere, a loopback address would lead to the player's own machine.
        nearby = _is_local(f"//{request.host}")
        nodes = [url for url in urls if nearby or not _is_local(url)]
        return web.json_response({"failover": failover, "nodes": nodes})


def _is_local(url: str) -> bool:
    try:
        return names_this_machine(urlsplit(url).hostname or "")
    except ValueError:
        return False


@web.middleware
async def _empty_path_as_root(request: web.Request, handler: Handler) -> web.StreamResponse:
    """`GET http://host` asks for `/`, but aiohttp finds no route for it."""
    if not request.path:
        handler = (await request.app.router.resolve(request.clone(rel_url="/"))).handler
    return await handler(request)
