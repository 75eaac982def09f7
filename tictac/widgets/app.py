"""What every terminal program that plays through a client needs."""

import asyncio
import contextlib
import os
import signal
from typing import ClassVar

from textual.app import App
from textual.binding import Binding, BindingType

from tictac.client import Client, Disconnected, Event

GOODBYE = 3.0
"""Seconds for which an exit waits for the server."""


class ClientApp(App[None]):
    """Passes a client's events to `hear`, and gives up its seats on the way out.

    If the client ends for good, so does the app, and `failure` says why.
    """

    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "quit", show=False, priority=True),
    ]

    client: Client | None = None
    failure = ""

    def follow(self, client: Client) -> None:
        self.client = client
        self.run_worker(self._pump(client))

    def hear(self, event: Event) -> None:
        """Override this to act on an event."""

    async def play(self) -> None:
        """Run until the player quits, SIGTERM comes, or the terminal is closed."""
        loop = asyncio.get_running_loop()
        if hasattr(signal, "SIGHUP"):
            loop.add_signal_handler(signal.SIGTERM, self.exit)
            loop.add_signal_handler(signal.SIGHUP, self._terminal_closed)
        try:
            await self.run_async()
        finally:
            await self.part()

    async def part(self) -> None:
        if self.client is not None:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self.client.bye(), GOODBYE)

    async def hang_up(self) -> None:
        """Override this to keep the seats when the terminal is closed."""
        await self.part()

    def _terminal_closed(self) -> None:
        # With no terminal to restore, an orderly exit would only fail to write to it.
        self._hanging_up = asyncio.create_task(self.hang_up())
        self._hanging_up.add_done_callback(lambda _: os._exit(128 + signal.SIGHUP))

    async def _pump(self, client: Client) -> None:
        try:
            async for event in client:
                self.hear(event)
        except Disconnected as ending:
            self.failure = ending.reason
            self.exit()
