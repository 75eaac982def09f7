"""A node's matches: passes messages to them, whether they are running or still being loaded."""

from collections.abc import Callable, Mapping

from tictac.cluster import messages as msg
from tictac.cluster.messages import Call, SeatResult
from tictac.engine.state import MatchState
from tictac.matches.closed import ClosedMatches
from tictac.matches.context import MatchContext, MatchIndex
from tictac.matches.creation import MatchCreator
from tictac.matches.live import LiveMatch
from tictac.matches.loading import MatchLoader
from tictac.matches.recovery import Recovery
from tictac.matches.set_aside import SetAside
from tictac.protocol.commands import ListMatches, Queue
from tictac.rules.game import AnyGame


class MatchRegistry:
    """Holds the parts that create, load and set aside this node's matches."""

    def __init__(
        self,
        context: MatchContext,
        games: Mapping[str, AnyGame],
        start: str,
        grace: float,
        announce: Callable[[list[msg.NameHolder]], None],
    ) -> None:
        self.context, self.index = context, MatchIndex()
        self.handed_over = False
        """Whether other nodes have taken all of this node's matches, and it will take no more."""
        self.on_rematch: Callable[[LiveMatch, Queue], object] = lambda live, asked: None
        """Called with each rematch that is created here. node/wiring.py sets it."""
        self._games = games
        self.set_aside = SetAside(context, self.index)
        self.creator = MatchCreator(context, self.index, games, self.set_aside, start, grace)
        loader = MatchLoader(context, games, self.set_aside.record)
        self.recovery = Recovery(context, self.index, loader, self.set_aside, announce)
        self.closed = ClosedMatches(context, self.index, loader, self.set_aside)

    def seat(self, request: msg.SeatRequest) -> None:
        """Pass a matchmaker's request on to its match, or create a match if it names none."""
        call, router = request.call, self.context.router
        assert isinstance(call.command, Queue)
        conn, number, asked = call.caller.conn, call.number, call.command

        def report(match: MatchState | None) -> None:
            room = match is not None and match.has_room(self._games[asked.new.game].late_join)
            router.send(
                request.node, SeatResult(conn, number, True, match.id if match else "", room)
            )
            if match is not None and asked.invited:
                self.on_rematch(self.index.running[match.id].actor.live, asked)

        if not request.match:
            self.creator.create(call, asked.new, report)
        elif not self.deliver(request.match, request):
            router.send(request.node, SeatResult(conn, number, answered=False))

    def deliver(
        self, match: str, message: Call | msg.Detach | msg.ResultSeen | msg.SeatRequest
    ) -> bool:
        """Hand a message to its match, if that is here."""
        actor = self.index.running.get(match)
        if actor is None:
            return self.recovery.hold(match, message)
        actor.cast(message)
        return True

    def pass_on(self, message: msg.Detach | msg.ResultSeen) -> None:
        self.deliver(message.match, message)

    def tell_all(self, message: object) -> None:
        for actor in self.index.running.values():
            actor.cast(message)

    def abandon_all(self) -> None:
        """Stop running every match, because other nodes will."""
        for running in list(self.index.running.values()):
            running.actor.abandon()
        self.recovery.abandon_all()
        for match in list(self.index.set_aside):
            self.set_aside.remove(match)

    async def stop(self) -> None:
        """End all work on matches, as the node stops."""
        self.context.runtime.work.close()
        for running in self.index.running.values():
            running.actor.exit()
        await self.set_aside.tasks.close()
        await self.context.bus.tasks.close()

    def is_running(self, match: str) -> bool:
        """Whether the match runs here, or will once it has been loaded."""
        return match in self.index.running or match in self.recovery.waiting

    def is_set_aside(self, match: str) -> bool:
        return match in self.index.set_aside

    def cause_of(self, match: str) -> str:
        """Why a match is set aside."""
        return self.index.set_aside[match].cause

    def is_ready(self) -> bool:
        """Whether matches may change now."""
        return self.context.journal.is_ready()

    def count(self) -> int:
        """How many matches are unfinished, counting all that have yet to be loaded."""
        return self.index.unfinished + len(self.recovery.waiting)

    async def page(self, query: ListMatches) -> msg.NodeMatches | None:
        """This node's part of LSG, returned once all that it shows is committed."""
        if not (self.handed_over or self.is_ready()):
            return None
        page = self.index.lobby.page(query)
        if not self.handed_over:
            await self.context.journal.settled()
        return page
