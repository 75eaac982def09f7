"""`--gateway scotland=PORT`: hosts one match after another for the original game's clients."""

import asyncio
import contextlib
import logging
import secrets
from collections.abc import Iterator

from scotland.relay import CHUNK, ClientRelay, PendingMoves
from tictac.client import Client, Refused, State
from tictac.gateway import Door, Gateway

log = logging.getLogger(__name__)

CLOCK = 300.0
"""Seconds for a round. A client that takes longer leaves the match (`idle=leave`).

If it stayed, it would read every later answer one round late.
"""
PATIENCE = 5.0
"""Seconds for each step of finding a seat."""
LINGER = 2.0
"""Seconds for which `_shut_down` waits for the client to close its side."""


class ScotlandGateway(Gateway):
    """Serves one port. The first connection starts a match as its fugitive; later ones join."""

    def __init__(self, door: Door) -> None:
        super().__init__(door)
        self._match = ""
        self._number = -1
        """The number of the port's current match, counted from 0, for the welcome line."""
        self._seating = asyncio.Lock()
        self._seated: dict[PendingMoves, asyncio.Future[None]] = {}
        """For each connection that has or seeks a seat, a future that is done once it has left."""

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        moves = PendingMoves()
        reading = asyncio.create_task(moves.read(reader))
        try:
            await self._seat_and_play(moves, writer)
        except (Refused, TimeoutError) as problem:
            reason = str(problem) or "The cluster did not answer in time."
            log.warning(
                "The gateway on port %d could not seat a client. %s", self.door.port, reason
            )
        finally:
            reading.cancel()
        await asyncio.wait([reading])
        await _shut_down(reader, writer)

    async def _seat_and_play(self, moves: PendingMoves, writer: asyncio.StreamWriter) -> None:
        async with contextlib.AsyncExitStack() as stack:
            # The lock is fair, so seats go in the order in which clients connected.
            async with self._seating:
                stack.enter_context(self._holding_a_seat(moves))
                client, state = await self._find_seat(stack, moves)
                number = self._number
            if state is not None:
                await ClientRelay(client, state, moves, writer).run(self.door.port, number)

    async def _find_seat(
        self, stack: contextlib.AsyncExitStack, newcomer: PendingMoves
    ) -> tuple[Client, State | None]:
        """Log in, and join the port's match or start the next one.

        Return the client, which leaves when `stack` closes, and the match's state. The state is
        None if the match is full.
        """
        client = await stack.enter_async_context(await self._log_in())
        await self._await_leavers(newcomer)
        try:
            if self._match:
                async with asyncio.timeout(PATIENCE):
                    return client, await client.accept(self._match)
        except Refused as refusal:
            if refusal.code == "full":
                return client, None
            if refusal.code not in ("finished", "no_such_match"):
                raise
        except TimeoutError:
            # The match's node may never come back, so start the next match. Use a new login,
            # because the old login may still be given a seat in the old match.
            await client.bye()
            client = await stack.enter_async_context(await self._log_in())
        return client, await self._start_match(client)

    async def _start_match(self, client: Client) -> State:
        async with asyncio.timeout(PATIENCE):
            state = await client.new("scotland", clock=f"{CLOCK:g}", idle="leave")
        self._match, self._number = state.match, self._number + 1
        return state

    async def _log_in(self) -> Client:
        return await Client.connect(f"yard-{secrets.token_hex(4)}", opener=self.door.connect)

    async def _await_leavers(self, newcomer: PendingMoves) -> None:
        """Wait until the connections that have ended have given up their seats.

        A player who leaves and connects again at once must find their seat free.
        """
        leaving = [left for it, left in self._seated.items() if it.ended and it is not newcomer]
        if leaving:
            await asyncio.wait(leaving, timeout=PATIENCE)

    @contextlib.contextmanager
    def _holding_a_seat(self, moves: PendingMoves) -> Iterator[None]:
        self._seated[moves] = asyncio.get_running_loop().create_future()
        try:
            yield
        finally:
            self._seated.pop(moves).set_result(None)


async def _shut_down(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    """Close the sending side, then discard input for up to `LINGER` seconds.

    Closing a socket that has unread input resets it, and the client could lose the last line.
    """
    if writer.is_closing():
        return
    with contextlib.suppress(OSError):
        writer.write_eof()
        async with asyncio.timeout(LINGER):
            while await reader.read(CHUNK):
                pass
