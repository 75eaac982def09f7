import asyncio
import contextlib
import json
import socket

import aiohttp
import pytest

from tests.support.players import PATIENCE
from tests.web.conftest import browse, chromium  # noqa: F401
from tictac.dev.messages import MatchOpening, WorkerSetup
from tictac.dev.server import DevServer


class Author:
    """Saves a game's file, and sends the commands that the page would."""

    def __init__(self, file, url, http, page):
        self.file, self.url, self.http, self._page = file, url, http, page
        self.snapshot = None

    @property
    def scene(self):
        return self.snapshot["scene"]

    @property
    def problem(self):
        return self.scene["problem"]

    @property
    def caption(self):
        return self.scene["seats"][-1]["state"]["caption"]

    async def _hear(self):
        message = json.loads(await self._page.receive_str(timeout=PATIENCE))
        if "refusal" not in message:
            self.snapshot = message
        return message.get("refusal")

    async def until(self, condition):
        async with asyncio.timeout(3 * PATIENCE):
            while not (self.snapshot and not self.snapshot["loading"] and condition()):
                await self._hear()

    async def send(self, command, **fields):
        """Give the refusal, or ""."""
        await self._page.send_json({"command": command, **fields})
        while (refusal := await self._hear()) is None:
            pass
        return refusal

    async def attempt(self, name, move):
        return await self.send("step", step={"kind": "play", "name": name, "move": move})

    async def play(self, *moves):
        for move in moves:
            assert await self.attempt(*move.split(" ", 1)) == ""

    async def save(self, text, file=None):
        """Save as editors do that write another file, and rename it."""
        loads, draft = self.snapshot["loads"], self.file.with_name(".draft~")
        draft.write_text(text, "utf-8")
        draft.replace(file or self.file)
        await self.until(lambda: self.snapshot["loads"] > loads)


@pytest.fixture
async def develop(tmp_path):
    """Serves a game in this process: `author = await develop(SOURCE)`."""
    async with contextlib.AsyncExitStack() as stack:

        async def start(source, name="pebbles.py", **setup):
            file = tmp_path / name
            file.write_text(source, "utf-8")
            listener = socket.create_server(("127.0.0.1", 0))
            server = DevServer(WorkerSetup(str(file), **setup), MatchOpening())
            await stack.enter_async_context(server.serving(listener))
            url = f"http://127.0.0.1:{listener.getsockname()[1]}"
            http = await stack.enter_async_context(aiohttp.ClientSession())
            author = Author(file, url, http, await http.ws_connect(f"{url}/ws"))
            await author.until(lambda: True)
            return author

        yield start
