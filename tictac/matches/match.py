"""The match actor: takes a match's commands one at a time, and keeps its time."""

import asyncio
import logging
from time import monotonic

from msgspec import Struct

from tictac.actors.actor import LoopActor
from tictac.actors.alarms import Alarm
from tictac.matches import botting
from tictac.matches.obeying import obey, take_offer
from tictac.matches.sitting import Sitting
from tictac.messages import Call, Detach, NodeDown, Offer, Offered, Seen, refuse
from tictac.protocol.commands import Play
from tictac.rules.game import Pacing
from tictac.rules.refusal import Refusal
from tictac.store.events import Closed, Left, Played, TimedOut

log = logging.getLogger(__name__)

RETRY = 0.5
RETRY_AFTER_BUG = 10.0

STORE_AWAY = Refusal("That match can't be saved just now. Try again.", "unavailable")
OVERTAKEN = Refusal("A later login or command has overtaken this one.", "unavailable")
RULES_FAILED = Refusal("The game's rules failed, so nothing has changed.", "internal")


class Abandon(Struct, frozen=True):
    """The match is another node's from now on."""


class Match(LoopActor):
    """Runs until the match is over and each player has heard so, or has been away too long."""

    _closed = False
    _thinking: frozenset[int] = frozenset()

    def __init__(self, sitting: Sitting) -> None:
        super().__init__(sitting.venue.runtime)
        self._sitting = sitting

    def open(self, creator: Call | None = None) -> None:
        """Begin to run a new or a recovered match."""
        sitting = self._sitting
        sitting.venue.running[sitting.table.id] = self.launch()
        sitting.open(creator)
        self._review()

    def look_back(self, call: Call) -> None:
        """Answer one call about a match that was closed earlier, and stop."""
        self._closed = True
        self.launch().cast(call)
        self.stop()

    def on_receive(
        self, message: Call | Seen | Detach | NodeDown | Offer | Alarm | Abandon
    ) -> None:
        sitting = self._sitting
        if type(message) is Call:
            self._serve(message)
            # A move can only put the deadline off, and the alarm is set for the old one.
            if type(message.command) is Play and sitting.table.phase == "playing":
                return self._prompt_bots() if sitting.has_bots else None
            return self._review()
        match message:
            case Seen():
                if sitting.table.phase == "finished":
                    sitting.audience.release(message.player)
            case Offer():
                self._consider(message)
            case Detach():
                sitting.audience.drop(message.conn, monotonic(), message.replaced)
            case NodeDown():
                sitting.audience.drop_node(message.node, monotonic())
            case Alarm():
                if pause := self._check_time():
                    return self.wake_at(monotonic() + pause)
            case Abandon():
                sitting.abandon()
                return self.exit()
        return self._review()

    def _serve(self, call: Call) -> None:
        sitting, caller = self._sitting, call.caller
        post, journal = sitting.venue.post, sitting.venue.journal
        if not post.reaches(caller.node):
            return
        if not journal.ready:
            post.send(caller.node, refuse(call, STORE_AWAY))
            return
        presence = sitting.audience.players.get(caller.player)
        try:
            refusal = obey(sitting, call) if presence is None or presence.admit(call) else OVERTAKEN
        except Exception:
            self._report_bug()
            refusal = RULES_FAILED
        if refusal is not None:
            journal.send([(caller.node, refuse(call, refusal, post.name))])

    def _consider(self, offer: Offer) -> None:
        sitting, call = self._sitting, offer.call
        post, answered = sitting.venue.post, False
        try:
            if sitting.venue.journal.ready and sitting.table.phase != "finished":
                answered = not post.reaches(call.caller.node) or take_offer(sitting, call)
        except Exception:
            self._report_bug()
        room = sitting.table.has_room(sitting.game.late_join)
        post.send(offer.node, Offered(call.caller.conn, call.number, answered, offer.match, room))

    def _prompt_bots(self) -> None:
        table = self._sitting.table
        for seat in table.turn:
            if table.player(seat).bot and seat not in self._thinking:
                self._thinking |= {seat}
                self.background(self._move_bot(seat))

    async def _move_bot(self, seat: int) -> None:
        """Between its waits this runs like a handler: nothing else of the match runs meanwhile."""
        sitting, lap, pause = self._sitting, self._sitting.table.lap, 0.0
        try:
            move = await botting.choose(sitting, seat)
            table = sitting.table
            if seat in table.turn and (table.lap == lap or sitting.game.pacing is Pacing.FREE):
                ready = move is not None and sitting.venue.journal.ready
                if not ready or sitting.change(Played(seat, move or "")) is not None:
                    pause = RETRY
        except Exception:
            self._report_bug()
            pause = RETRY_AFTER_BUG
        await asyncio.sleep(pause)
        self._thinking -= {seat}
        self._review()

    def _review(self) -> None:
        """Set the alarm for whatever is due next, or close the match if nothing ever will be."""
        sitting = self._sitting
        if sitting.has_bots:
            self._prompt_bots()
        if (deadline := sitting.clock_deadline()) is not None:
            self.wake_at(deadline)
        for presence in sitting.audience.players.values():
            if presence.since is not None:
                self.wake_at(sitting.deadline(presence.since, sitting.table.grace))
        if sitting.table.phase == "finished" and not sitting.audience.players and not self._closed:
            self._closed = True
            sitting.venue.journal.append(sitting.table.id, Closed())
            # Until that is committed, the store could not answer in this actor's place.
            sitting.venue.journal.then(self._retire)

    def _check_time(self) -> float:
        """Do what is due. If that can't be done now, say how long to pause."""
        journal = self._sitting.venue.journal
        if not journal.ready or journal.stalled:
            return RETRY
        try:
            self._end_grace_periods(monotonic())
            deadline = self._sitting.clock_deadline()
            if deadline is not None and deadline <= monotonic():
                self._sitting.change(TimedOut())
        except Exception:
            self._report_bug()
            return RETRY_AFTER_BUG
        return 0

    def _end_grace_periods(self, now: float) -> None:
        sitting = self._sitting
        players = sitting.audience.players.values()
        for since, player in sorted((p.since, p.player) for p in players if p.since is not None):
            if sitting.deadline(since, sitting.table.grace) <= now:
                seat = sitting.table.seat_of(player)
                if seat is not None and sitting.table.phase != "finished":
                    sitting.change(Left(seat, "abandoned"))
                sitting.audience.release(player)

    def _retire(self) -> None:
        self._sitting.venue.running.pop(self._sitting.table.id, None)
        self.stop()

    def _report_bug(self) -> None:
        sitting = self._sitting
        log.exception("The rules of %s failed in match %s.", sitting.game.name, sitting.table.id)
