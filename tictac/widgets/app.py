"""The base class for terminal programs that play through a Client."""

import asyncio
import contextlib
import os
import signal
import sys
from typing import ClassVar

from rich.traceback import Traceback
from textual.app import App
from textual.binding import Binding, BindingType

from tictac.client import Client, Disconnected, Event
from tictac.protocol.text import escape

BYE_TIMEOUT = 3.0
"""Seconds for which an exit waits for the server."""


class ClientApp(App[None]):
    """A Textual app that passes a client's events to `hear`, and gives up its seats on exit.

    If the client is disconnected for good, the app exits, and `failure` says why.
    """

    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", show=False, priority=True)]

    client: Client | None = None
    failure = ""
    failure_code = ""

    def follow(self, client: Client) -> None:
        """Start passing this client's events to `hear`."""
        self.client = client
        self.run_worker(self._forward_events(client))

    def hear(self, event: Event) -> None:
        """Override this to act on an event."""

    async def play(self) -> None:
        """Run until the player quits, SIGTERM comes, or the terminal is closed."""
        loop = asyncio.get_running_loop()
        if sys.platform != "win32":
            loop.add_signal_handler(signal.SIGTERM, self.exit)
            loop.add_signal_handler(signal.SIGHUP, self._terminal_closed, 128 + signal.SIGHUP)
        try:
            await self.run_async()
        finally:
            await self.part()

    async def part(self) -> None:
        """Say BYE, which gives up a guest's seats. An account's may be in use on other devices."""
        if self.client is not None and self.client.account.exists:
            await self.client.close()
        elif self.client is not None:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self.client.bye(), BYE_TIMEOUT)

    async def hang_up(self) -> None:
        """Override this to keep the seats when the terminal is closed."""
        await self.part()

    def _fatal_error(self) -> None:
        # Textual's own traceback shows local variables, among them passwords and tokens.
        self.panic(Traceback(width=None))

    def _terminal_closed(self, status: int) -> None:
        # Exit with os._exit: an orderly exit would only fail to write to the closed terminal.
        self._hanging_up = asyncio.create_task(self.hang_up())
        self._hanging_up.add_done_callback(lambda _: os._exit(status))

    async def _forward_events(self, client: Client) -> None:
        try:
            async for event in client:
                self.hear(event)
        except Disconnected as ending:
            self.failure, self.failure_code = escape(ending.reason), ending.code
            self.exit()
