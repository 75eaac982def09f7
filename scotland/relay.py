"""Plays for one client of the original format, through an ordinary `tictac.client.Client`."""

import asyncio
import contextlib
from collections import deque
from collections.abc import Callable

from scotland import wire
from scotland.state import FUGITIVE
from tictac.client import Client, Event, MatchLost, Refused, State, StateChanged

MAX_EARLY = 1024
"""The most moves that may wait for their rounds. At this limit, the socket is not read."""
CHUNK = 4096
MAX_STALL = 30.0
"""Seconds for which a write may wait for the client to read, before the client is cut off."""


class ClientGoneError(Exception):
    """The client has left, or lost its seat. Nothing more is sent to it."""


class PendingMoves:
    """The moves that a client has sent and that are still to be played."""

    def __init__(self) -> None:
        self.waiting: deque[int | None] = deque()
        """The squares, oldest first. None stands for an unreadable line."""
        self.ended = False
        """Whether the client has sent `Q`, or closed its socket."""
        self.arrived = asyncio.Event()
        self._taken = asyncio.Event()

    async def read(self, reader: asyncio.StreamReader) -> None:
        """Gather moves until the client leaves."""
        with contextlib.suppress(ClientGoneError, OSError):
            parser = wire.InputParser()
            while data := await reader.read(CHUNK):
                for item in parser.feed(data):
                    await self._put(item)
        self.ended = True
        self.arrived.set()

    def take(self) -> int | None:
        self._taken.set()
        return self.waiting.popleft()

    async def _put(self, item: wire.ClientInput) -> None:
        if item == "quit":
            raise ClientGoneError
        while len(self.waiting) >= MAX_EARLY:
            self._taken.clear()
            await self._taken.wait()
        self.waiting.append(item)
        self.arrived.set()


class ClientRelay:
    """Plays a seated client's moves, and writes it one line for each round that it is in.

    A seat that has moved is not in `turn` until its round closes, and is always in the next round.
    So the first state that gives the seat its turn again holds the round's result.
    """

    def __init__(
        self, client: Client, state: State, moves: PendingMoves, writer: asyncio.StreamWriter
    ) -> None:
        assert state.seat is not None
        self._client = client
        self._state = state
        self._seat = state.seat
        self._moves = moves
        self._writer = writer

    async def run(self, port: int, number: int) -> None:
        """Play until the match is over, or the client is out of it."""
        with contextlib.suppress(ClientGoneError):
            await self._send(wire.welcome(self._seat, port, number))
            while not self._state.finished:
                await self._follow(lambda: self._state.my_turn and bool(self._moves.waiting))
                if not self._state.finished:
                    await self._play(self._moves.take())
                await self._follow(lambda: self._state.my_turn)
                if self._seat == FUGITIVE and wire.fugitive_left(self._state):
                    return  # This client's clock ran out, so it has left, and gets no reply.
                await self._send(wire.feedback(self._seat, self._state))

    async def _play(self, square: int | None) -> None:
        """Move to `square`, or stay put if that is not a legal move."""
        actions = self._state.actions
        stay = next(action for action in actions if action.to == action.origin)
        chosen = next((action for action in actions if action.move == str(square)), stay)
        try:
            self._state = await self._client.play(self._state.match, chosen)
        except Refused as refusal:
            if refusal.code != "finished":
                raise ClientGoneError from refusal
            await self._follow(lambda: False)

    async def _follow(self, ready: Callable[[], bool]) -> None:
        """Apply updates until `ready()` is true or the match ends.

        If the client has left, raise `ClientGoneError` instead of waiting.
        """
        while not (self._state.finished or ready()):
            if self._moves.ended:
                raise ClientGoneError
            match await self._next_event():
                case StateChanged(state=state) if state.seq > self._state.seq:
                    self._state = state
                case MatchLost():
                    raise ClientGoneError

    async def _next_event(self) -> Event | None:
        """The next event from the node; None if the client first sends a line or leaves."""
        self._moves.arrived.clear()
        event = asyncio.ensure_future(anext(self._client))
        arrival = asyncio.ensure_future(self._moves.arrived.wait())
        try:
            await asyncio.wait((event, arrival), return_when=asyncio.FIRST_COMPLETED)
            return event.result() if event.done() else None
        finally:
            event.cancel()
            arrival.cancel()

    async def _send(self, line: bytes) -> None:
        if self._writer.is_closing():
            raise ClientGoneError
        self._writer.write(line)
        try:
            async with asyncio.timeout(MAX_STALL):
                await self._writer.drain()
        except OSError:
            self._writer.transport.abort()
            raise ClientGoneError from None
