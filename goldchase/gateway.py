"""`--gateway goldchase=PORT`: serves the original game's client daemons, several at once.

In the original game, the players on one computer share the map in memory. A process on that
computer, the daemon, exchanges changes of the map with the server.
"""

import asyncio
import contextlib
from collections.abc import Mapping

from goldchase.connection import DaemonConnection
from goldchase.frames import GOODBYE, encode
from goldchase.relay import DaemonRelay, log_in
from tictac.client import Client, Refused, State
from tictac.gateway import Door, Gateway

RETRY = 1.0
"""Seconds between two looks for a match that is out of reach."""

_OUT_OF_REACH = ("unavailable", "unknown_outcome", "no_such_match")
"""A node that has just started also says `no_such_match`, until it has met the match's node."""


class GoldChaseGateway(Gateway):
    """Connects each daemon to the latest match made through this node with `gateway=yes`."""

    goodbye = encode(GOODBYE)

    def __init__(self, door: Door) -> None:
        super().__init__(door)
        self._match, _, self._code = door.remembered.partition(" ")
        """The id of the latest such match, and its code if it is private. Both may be empty."""
        self._changed = asyncio.Event()

    def created(self, match: str, options: Mapping[str, str], code: str) -> None:
        if options.get("gateway", "").lower() == "yes":
            self._choose(match, code)

    def _choose(self, match: str, code: str) -> None:
        self._match, self._code = match, code
        self.door.remember(f"{match} {code}".strip())
        changed, self._changed = self._changed, asyncio.Event()
        changed.set()

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        connection, relay = DaemonConnection(reader, writer), None
        try:
            async with await log_in(self.door, "gateway") as observer:
                if found := await self._await_match(connection, observer):
                    relay = DaemonRelay(self.door, connection, *found)
                    await relay.run(observer)
        finally:
            if relay is None:  # A relay sends its own goodbye.
                connection.send([GOODBYE])
            await connection.shut_down()

    async def _await_match(
        self, connection: DaemonConnection, observer: Client
    ) -> tuple[State, str | None] | None:
        """Wait for a match to observe. Return its state and code, or None if the daemon leaves."""
        watching = asyncio.create_task(self._watch(observer))
        closing = asyncio.create_task(_await_goodbye(connection))
        try:
            await asyncio.wait([watching, closing], return_when=asyncio.FIRST_COMPLETED)
            return None if closing.done() else watching.result()
        finally:
            watching.cancel()
            closing.cancel()
            await asyncio.wait([watching, closing])

    async def _watch(self, observer: Client) -> tuple[State, str | None]:
        """Observe the latest match, once it is within reach. If it is over, wait for the next."""
        while True:
            match, code, changed = self._match, self._code or None, self._changed
            if not match:
                await changed.wait()
                continue
            try:
                state = await observer.observe(match, code=code)
            except Refused as refusal:
                if refusal.code not in _OUT_OF_REACH:
                    raise
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), RETRY)
                continue
            if not state.finished:
                return state, code
            if self._match == match:
                self._choose("", "")


async def _await_goodbye(connection: DaemonConnection) -> None:
    """Wait until the daemon leaves. It has no map yet, so its other frames are ignored."""
    while await connection.receive() != GOODBYE:
        await asyncio.sleep(0)
