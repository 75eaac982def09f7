"""Gets the messages that are not calls to a match that may be asleep. Calls have pcomandos."""

from dataclasses import dataclass

from msgspec.structs import replace

from tictac.cluster.locator import MatchLocator
from tictac.cluster.messages import ResultSeen, SeatRequest
from tictac.matches.registry import MatchRegistry
from tictac.protocol.commands import Queue
from tictac.protocol.terms import read_terms
from tictac.sleep.waker import MAX_WANTED, Waker


@dataclass
class SleeperRelay:
    """Passes each message to the registry, after waking its match if need be."""

    matches: MatchRegistry
    waker: Waker
    locator: MatchLocator

    def seat(self, request: SeatRequest) -> None:
        asked = request.call.command
        assert isinstance(asked, Queue)
        if request.match and self._is_away(request.match) and read_terms(asked.new.options).slow:
            self.waker.tasks.start(self._seat(request))
        else:
            self.matches.seat(request)

    def result_seen(self, seen: ResultSeen) -> None:
        if self.matches.index.asleep and self._is_away(seen.match):
            self.waker.tasks.start(self._result_seen(seen))
        else:
            self.matches.pass_on(seen)

    def _is_away(self, match: str) -> bool:
        return not self.matches.is_running(match) and len(self.waker.tasks) < MAX_WANTED

    async def _seat(self, request: SeatRequest) -> None:
        """Another node may have woken the match since its matchmaker last heard of it."""
        call, router = request.call, self.locator.router
        owner = await self.locator.find(request.match, call.hops)
        if isinstance(owner, str) and owner != router.name:
            router.send(owner, replace(request, call=replace(call, hops=call.hops + 1)))
        else:
            self.matches.seat(request)

    async def _result_seen(self, seen: ResultSeen) -> None:
        await self.waker.wake(seen.match)
        self.matches.pass_on(seen)
