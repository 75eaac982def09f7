"""One connection of the original format, played through an ordinary client."""

import asyncio
import contextlib
from collections import deque
from collections.abc import Callable

from scotland import wire
from scotland.chase import FUGITIVE
from tictac.client import Client, Event, MatchLost, Refused, State, StateChanged

MAX_EARLY = 1024
"""With this many lines waiting for their rounds, the socket is not read until one is used."""
CHUNK = 4096
MAX_STALL = 30.0
"""Seconds for which a client may leave a full socket unread."""


class Gone(Exception):
    """The client has left, or lost its seat. It is told nothing more."""


class Orders:
    """The moves that a client has sent and that are still to be played."""

    def __init__(self) -> None:
        self.waiting: deque[int | None] = deque()
        self.ended = False
        """The client has sent `Q`, or closed its socket."""
        self.arrived = asyncio.Event()
        self._taken = asyncio.Event()

    async def read(self, reader: asyncio.StreamReader) -> None:
        """Gather moves until the client leaves."""
        with contextlib.suppress(Gone, OSError):
            splitter = wire.Splitter()
            while data := await reader.read(CHUNK):
                for order in splitter.feed(data):
                    await self._put(order)
        self.ended = True
        self.arrived.set()

    def take(self) -> int | None:
        self._taken.set()
        return self.waiting.popleft()

    async def _put(self, order: wire.Order) -> None:
        if order == "quit":
            raise Gone
        while len(self.waiting) >= MAX_EARLY:
            self._taken.clear()
            await self._taken.wait()
        self.waiting.append(order)
        self.arrived.set()


class Relay:
    """Plays a seated client's orders, and writes one line for each round that it is in.

    A seat that has moved is out of `turn` until its round closes, and always in the next round. So
    the first state that gives it the turn again is the one to report.
    """

    def __init__(
        self, client: Client, state: State, orders: Orders, writer: asyncio.StreamWriter
    ) -> None:
        assert state.seat is not None
        self._client = client
        self._state = state
        self._seat = state.seat
        self._orders = orders
        self._writer = writer

    async def run(self, port: int, number: int) -> None:
        """Return when the match is over, or the client is out of it."""
        with contextlib.suppress(Gone):
            await self._send(wire.welcome(self._seat, port, number))
            while not self._state.finished:
                await self._follow(lambda: self._state.my_turn and bool(self._orders.waiting))
                if not self._state.finished:
                    await self._play(self._orders.take())
                await self._follow(lambda: self._state.my_turn)
                if self._seat == FUGITIVE and wire.fugitive_left(self._state):
                    return  # Its clock ran out, and a leaver gets no reply.
                await self._send(wire.feedback(self._seat, self._state))

    async def _play(self, square: int | None) -> None:
        actions = self._state.actions
        stay = next(action for action in actions if action.to == action.origin)
        chosen = next((action for action in actions if action.move == str(square)), stay)
        try:
            self._state = await self._client.play(self._state.match, chosen)
        except Refused as refusal:
            if refusal.code != "finished":
                raise Gone from refusal
            await self._follow(lambda: False)

    async def _follow(self, ready: Callable[[], bool]) -> None:
        """Keep up with the match until `ready`, or its end. A leaver waits for nothing."""
        while not (self._state.finished or ready()):
            if self._orders.ended:
                raise Gone
            match await self._next_event():
                case StateChanged(state=state) if state.seq > self._state.seq:
                    self._state = state
                case MatchLost():
                    raise Gone

    async def _next_event(self) -> Event | None:
        """None if the client is heard from first."""
        self._orders.arrived.clear()
        event = asyncio.ensure_future(anext(self._client))
        order = asyncio.ensure_future(self._orders.arrived.wait())
        try:
            await asyncio.wait((event, order), return_when=asyncio.FIRST_COMPLETED)
            return event.result() if event.done() else None
        finally:
            event.cancel()
            order.cancel()

    async def _send(self, line: bytes) -> None:
        if self._writer.is_closing():
            raise Gone
        self._writer.write(line)
        try:
            async with asyncio.timeout(MAX_STALL):
                await self._writer.drain()
        except OSError:
            self._writer.transport.abort()
            raise Gone from None
