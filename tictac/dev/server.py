"""Serves the page of `tictac dev`, to browsers on this machine alone."""

import asyncio
import contextlib
import re
import socket
from collections.abc import AsyncIterator
from pathlib import Path

import msgspec
from aiohttp import WSMsgType, web
from aiohttp.typedefs import Handler

from tictac.dev.messages import MatchOpening, PageCommand, WorkerSetup
from tictac.dev.session import DevSession
from tictac.dev.watching import SaveWatcher
from tictac.system.tasks import TaskSet
from tictac.web import files, pictures
from tictac.web.headers import add_headers, page_policy

FOLDER = Path(__file__).with_name("static")
MAX_PAGES = 32
MAX_MESSAGE = 1 << 16

_is_own_host = re.compile(r"(?i)(127\.0\.0\.1|localhost)(:[0-9]{1,5})?").fullmatch
_decode = msgspec.json.Decoder(PageCommand).decode


class DevServer:
    """Every open page shows the same match. A slow page skips to the latest snapshot."""

    def __init__(self, setup: WorkerSetup, opening: MatchOpening) -> None:
        self._session = DevSession(setup, opening, self._on_change)
        self._watcher = SaveWatcher(Path(setup.file), self._session)
        self._pictures = pictures.PictureEndpoint(self._session.pictures)
        self._pages: dict[web.WebSocketResponse, asyncio.Event] = {}

    @contextlib.asynccontextmanager
    async def serving(self, listener: socket.socket) -> AsyncIterator[None]:
        runner = web.AppRunner(self._application(), access_log=None, shutdown_timeout=0.1)
        bots = TaskSet()
        async with contextlib.AsyncExitStack() as stack:
            stack.push_async_callback(self._session.close)
            stack.push_async_callback(self._watcher.close)
            stack.push_async_callback(bots.close)
            await runner.setup()
            stack.push_async_callback(runner.cleanup)
            await web.SockSite(runner, listener).start()
            self._watcher.start()
            await self._session.reload()
            bots.start(self._session.run_bots())
            yield

    def _application(self) -> web.Application:
        app = web.Application(client_max_size=4096, middlewares=[_own_pages_only])
        app.on_response_prepare.append(_before_response)
        # The URLs follow the folders, so that the page's relative imports hold in both places.
        files.add_folder(app.router, FOLDER, "/dev/static")
        files.add_folder(app.router, files.FOLDER, "/web/static")
        files.add_file(app.router, files.CLIENT, "/web/client.js")
        app.router.add_get("/", _index)
        for prefix in ("", "/web"):
            app.router.add_get(prefix + pictures.ROUTE, self._picture)
        app.router.add_get("/ws", self._page)
        return app

    def _on_change(self) -> None:
        self._watcher.update()
        for stale in self._pages.values():
            stale.set()

    async def _picture(self, request: web.Request) -> web.StreamResponse:
        try:
            return await self._pictures.serve(request)
        except web.HTTPNotFound as refusal:
            folder = self._session.pictures.get(request.match_info["game"])
            why = f"{refusal.text} The folder is {folder}." if folder else "Set `pictures` first."
            self._session.note(f"{request.match_info['name'][:200]} is not shown. {why}")
            raise

    async def _page(self, request: web.Request) -> web.StreamResponse:
        if len(self._pages) >= MAX_PAGES:
            raise web.HTTPServiceUnavailable(text=f"At most {MAX_PAGES} pages can be open.\n")
        page = web.WebSocketResponse(max_msg_size=MAX_MESSAGE, compress=False)
        await page.prepare(request)
        self._pages[page] = asyncio.Event()
        sender = asyncio.create_task(self._send_snapshots(page, self._pages[page]))
        try:
            with contextlib.suppress(ConnectionError):
                async for message in page:
                    if message.type is WSMsgType.TEXT:
                        await page.send_json(await self._answer(message.data))
        finally:
            sender.cancel()
            del self._pages[page]
        return page

    async def _answer(self, text: str) -> dict[str, object]:
        try:
            command = _decode(text)
        except msgspec.DecodeError as error:
            return {"refusal": f"That is not a command: {error}."}
        refusal = await self._session.obey(command)
        await asyncio.sleep(0)  # The snapshot goes first.
        return {"refusal": refusal}

    async def _send_snapshots(self, page: web.WebSocketResponse, stale: asyncio.Event) -> None:
        with contextlib.suppress(ConnectionError):
            while True:
                stale.clear()
                await page.send_frame(msgspec.json.encode(self._session.snapshot()), WSMsgType.TEXT)
                await stale.wait()


async def _index(_: web.Request) -> web.Response:
    real, page = ((it / "index.html").read_text("utf-8") for it in (files.FOLDER, FOLDER))
    links = "".join(re.findall('<link rel="stylesheet".*?>', real)).replace(
        '"static/', '"web/static/'
    )
    return web.Response(text=re.sub("<!--.*?-->", links, page), content_type="text/html")


@web.middleware
async def _own_pages_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Another site's page is known by its Origin or, if its name resolves to here, by the Host."""
    host = request.headers.get("Host", "")
    if not _is_own_host(host) or request.headers.get("Origin") not in (None, f"http://{host}"):
        raise web.HTTPForbidden(text="tictac dev serves only its own page, at 127.0.0.1.\n")
    return await handler(request)


async def _before_response(_: web.Request, response: web.StreamResponse) -> None:
    add_headers(response, page_policy())
