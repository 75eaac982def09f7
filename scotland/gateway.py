"""`--gateway scotland=PORT`: one match after another, for clients of the original format."""

import asyncio
import contextlib
import logging
import secrets
from collections.abc import Iterator

from scotland.relay import CHUNK, Orders, Relay
from tictac.client import Client, Refused, State
from tictac.gateway import Door, Gateway

log = logging.getLogger(__name__)

CLOCK = 300.0
"""A client that missed a round would stay a line behind for ever, so it leaves instead."""
PATIENCE = 5.0
"""Seconds for each step of finding a seat."""
LINGER = 2.0


class ScotlandGateway(Gateway):
    """The first connection creates a match as its fugitive, and later ones join it."""

    def __init__(self, door: Door) -> None:
        super().__init__(door)
        self._match = ""
        self._number = -1
        self._seating = asyncio.Lock()
        self._seated: dict[Orders, asyncio.Future[None]] = {}
        """Who has a seat, each with a future that is done once they have given it up."""

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        orders = Orders()
        reading = asyncio.create_task(orders.read(reader))
        try:
            await self._host(orders, writer)
        except (Refused, TimeoutError) as problem:
            reason = str(problem) or "The cluster did not answer in time."
            log.warning(
                "The gateway on port %d could not seat a client. %s", self.door.port, reason
            )
        finally:
            reading.cancel()
        await asyncio.wait([reading])
        await _hang_up(reader, writer)

    async def _host(self, orders: Orders, writer: asyncio.StreamWriter) -> None:
        async with contextlib.AsyncExitStack() as stack:
            # The lock is fair, so seats go in the order in which clients connected.
            async with self._seating:
                stack.enter_context(self._holding_a_seat(orders))
                client, state = await self._find_seat(stack, orders)
                number = self._number
            if state is not None:
                await Relay(client, state, orders, writer).run(self.door.port, number)

    async def _find_seat(
        self, stack: contextlib.AsyncExitStack, newcomer: Orders
    ) -> tuple[Client, State | None]:
        """A client that leaves when the stack closes, and its match, unless that is full."""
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
            # The match's node may never be back, so the port moves on. It does so with a new
            # login, because this one may yet be given a seat there.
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

    async def _await_leavers(self, newcomer: Orders) -> None:
        """Somebody who leaves and connects again at once must find their seat free."""
        leaving = [left for it, left in self._seated.items() if it.ended and it is not newcomer]
        if leaving:
            await asyncio.wait(leaving, timeout=PATIENCE)

    @contextlib.contextmanager
    def _holding_a_seat(self, orders: Orders) -> Iterator[None]:
        self._seated[orders] = asyncio.get_running_loop().create_future()
        try:
            yield
        finally:
            self._seated.pop(orders).set_result(None)


async def _hang_up(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    """Close our side first. Closing both while input is unread could reset the last line away."""
    if writer.is_closing():
        return
    with contextlib.suppress(OSError):
        writer.write_eof()
        async with asyncio.timeout(LINGER):
            while await reader.read(CHUNK):
                pass
