"""The routes that every node serves over HTTP."""

import asyncio
from collections.abc import Callable
from time import monotonic
from typing import Any, cast

from aiohttp import web
from msgspec.structs import asdict

from tictac import queries
from tictac.connections.proxy import IpAddress
from tictac.services import Services
from tictac.web import files, metrics, websocket
from tictac.web.connection import HttpConnection

STATUS_AGE = 0.25
"""However many ask for the status, the cluster is asked at most once in this many seconds."""

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
        " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
    "Server": "tictac",
}


class Site:
    """An aiohttp server with no socket of its own: the dispatcher hands it connections."""

    def __init__(self, node: Services) -> None:
        self._node = node
        self._survey: tuple[float, asyncio.Future[Any]] | None = None
        app = web.Application(client_max_size=4096)
        app.on_response_prepare.append(_before_response)
        app.router.add_get("/healthz", self._health)
        app.router.add_get("/readyz", self._readiness)
        app.router.add_get("/metrics", self._metrics)
        app.router.add_get("/api/status", self._status)
        app.router.add_get("/api/config", self._config)
        app.router.add_get("/ws", self._websocket)
        files.add_routes(app.router)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)

    async def start(self) -> None:
        await self._runner.setup()

    async def stop(self) -> None:
        await self._runner.cleanup()

    def connection(self, client: IpAddress | None, on_close: Callable[[], None]) -> HttpConnection:
        """The protocol for a connection whose first bytes were HTTP."""
        assert self._runner.server is not None
        patience = self._node.limits.login_seconds
        return HttpConnection(self._runner.server(), client, on_close, patience)

    async def _health(self, _: web.Request) -> web.Response:
        return web.Response(text="ok\n")

    async def _readiness(self, _: web.Request) -> web.Response:
        if self._node.state != "up":
            return web.Response(status=503, text=f"{self._node.state}\n")
        if not self._node.house.venue.journal.ready:
            return web.Response(status=503, text="the store is away\n")
        return web.Response(text="ready\n")

    async def _metrics(self, _: web.Request) -> web.Response:
        return web.Response(body=metrics.render(self._node), headers=metrics.HEADERS)

    async def _status(self, _: web.Request) -> web.Response:
        if self._survey is None or (self._survey[1].done() and monotonic() > self._survey[0]):
            survey = asyncio.ensure_future(queries.survey(self._node))
            self._survey = monotonic() + STATUS_AGE, survey
        reports = await asyncio.shield(self._survey[1])
        return web.json_response({"node": self._node.name, "nodes": list(map(asdict, reports))})

    async def _config(self, _: web.Request) -> web.Response:
        public_url = self._node.settings.public_url or None
        return web.json_response({"node": self._node.name, "publicURL": public_url})

    async def _websocket(self, request: web.Request) -> web.StreamResponse:
        return await websocket.serve(self._node, request)


async def _before_response(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)
    if request.transport is not None:
        connection = cast(HttpConnection, request.transport.get_protocol())
        connection.answered(upgraded=response.status == 101)
