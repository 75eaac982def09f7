"""`--gateway goldchase=PORT`: serves the original game's client daemons, several at once."""

import asyncio
from collections.abc import Mapping

from goldchase.frames import Players, encode
from goldchase.line import Line
from goldchase.relay import Relay, log_in
from tictac.client import Client, Refused, State
from tictac.gateway import Door, Gateway

_PASSING = ("unavailable", "unknown_outcome")


class GoldChaseGateway(Gateway):
    """A daemon joins the latest match that a client of this node made with `gateway=yes`."""

    goodbye = encode(Players(0))

    def __init__(self, door: Door) -> None:
        super().__init__(door)
        self._offer: tuple[str, str | None] = ("", None)
        """The match, and its code if it is private."""
        self._on_offer = asyncio.Event()

    def created(self, match: str, options: Mapping[str, str], code: str) -> None:
        if options.get("gateway", "").lower() == "yes":
            self._offer = match, code or None
            self._on_offer.set()

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        line, relay = Line(reader, writer), None
        try:
            async with await log_in(self.door, "gateway") as observer:
                if found := await self._await_match(line, observer):
                    relay = Relay(self.door, line, *found)
                    await relay.run(observer)
        finally:
            if relay is None:
                line.send([Players(0)])
            await line.hang_up()

    async def _await_match(self, line: Line, observer: Client) -> tuple[State, str | None] | None:
        """Watch the match on offer as soon as there is one, unless the daemon gives up first."""
        watching = asyncio.create_task(self._watch(observer))
        parting = asyncio.create_task(_await_goodbye(line))
        try:
            await asyncio.wait([watching, parting], return_when=asyncio.FIRST_COMPLETED)
            return None if parting.done() else watching.result()
        finally:
            watching.cancel()
            parting.cancel()
            await asyncio.wait([watching, parting])

    async def _watch(self, observer: Client) -> tuple[State, str | None]:
        while True:
            await self._on_offer.wait()
            match, code = self._offer
            try:
                state = await observer.observe(match, code=code)
            except Refused as refusal:
                if refusal.code in _PASSING:
                    continue
                if refusal.code != "no_such_match":
                    raise
            else:
                if not state.finished:
                    return state, code
            if self._offer[0] == match:
                self._on_offer.clear()


async def _await_goodbye(line: Line) -> None:
    """Frames about a map that has not been sent mean nothing."""
    while await line.receive() != Players(0):
        await asyncio.sleep(0)
