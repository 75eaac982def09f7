"""A waiting match's part in rated quick match: reporting that it waits, and moving its players.

QUE seats its caller at once, so two whose ratings are far apart wait in a match each. When the gap
has widened enough, the later match is ended, and its players are queued again.
"""

from collections.abc import Callable

from msgspec.structs import replace

from tictac.actors.actor import LoopActor
from tictac.actors.alarms import Alarm
from tictac.cluster.messages import Call, Spawn
from tictac.engine.events import Requeued
from tictac.matches.live import LiveMatch
from tictac.matches.updates import to_player
from tictac.matchmaking.rated_seeks import REPORT_EVERY
from tictac.protocol.club.ratings import RatedQueue, Requeue, TellRequeued
from tictac.rules.game import Seat

REQUEUED = "requeued"
"""The event that names the match to which a player has been moved."""


class SeekReporter(LoopActor):
    """Reports a waiting match to its game's matchmaker, wherever that is by now."""

    def __init__(self, live: LiveMatch, asked: RatedQueue, enqueue: Callable[[Call], object]):
        super().__init__(live.context.runtime)
        self._live, self._asked, self._enqueue = live, asked, enqueue
        self._since = self.runtime.now() - asked.waited

    def on_start(self) -> None:
        self.wake_at(self.runtime.now() + REPORT_EVERY)

    def on_receive(self, _: Alarm) -> None:
        live, match = self._live, self._live.match
        running = live.index.running.get(match.id)
        if match.phase != "waiting" or running is None or running.actor.live is not live:
            return self.exit()
        creator = live.audience.players.get(match.player(match.creator).id)
        if creator and creator.caller and live.context.journal.is_ready():
            report = replace(
                self._asked,
                waited=self.runtime.now() - self._since,
                waiting_in=match.id,
                node=live.context.router.name,
                seated={it.player: it.name for it in live.audience.players.values()},
            )
            self._enqueue(Call(creator.caller, 0, report))
        return self.wake_at(self.runtime.now() + REPORT_EVERY)


def requeue(live: LiveMatch, call: Call, seat: Seat | None, command: Requeue) -> None:
    """The match ends before its players ask again, so nobody can get two seats for one QUE."""
    match, here = live.match, live.context.router.name
    callers = [it.caller for it in live.audience.players.values() if it.caller]
    # The reply makes a connection that has closed since the report leave the match again.
    live.confirm(call)
    if match.phase == "waiting" and len(callers) == len(match.taken()):
        live.change(Requeued())
        asked = RatedQueue(command.asked.new, waited=command.asked.waited, moved_from=match.id)
        live.send([(here, Spawn(Call(caller, 0, asked))) for caller in callers])


def tell_requeued(live: LiveMatch, call: Call, seat: Seat | None, command: TellRequeued) -> None:
    """The new match sends the event, so that it follows the commit of the seat."""
    caller, router = call.caller, live.context.router
    fields: dict[str, object] = {"to": None if seat is None else live.match.id}
    live.send(to_player(router, caller.name, caller.player, command.moved_from, REQUEUED, fields))
    live.confirm(call)
