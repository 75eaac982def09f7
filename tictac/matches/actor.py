"""The match actor: handles a match's messages one at a time, within its share of the loop."""

import asyncio
import logging
import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Final

from tictac.actors.actor import LoopActor
from tictac.actors.alarms import Alarm
from tictac.actors.fair_queue import SLICE, Job
from tictac.cluster import messages as msg
from tictac.cluster.messages import STORE_AWAY, Call, Role, refuse
from tictac.engine.events import Closed, RematchCancelled
from tictac.matches import awaited, presence, scheduled
from tictac.matches.audience import SeatConnection
from tictac.matches.autoplay import RETRY_AFTER_BUG, Autoplay
from tictac.matches.bot_moves import BotMove, BotTurn
from tictac.matches.bus import MatchEnded, MatchPrepared
from tictac.matches.live import LiveMatch
from tictac.matches.log_writer import CHEAP_STEP
from tictac.matches.takeback import Rewind
from tictac.protocol.commands import Play
from tictac.rules.refusal import Refusal
from tictac.store.records.request import RecordsAwayError
from tictac.watchdog.page import HUNG
from tictac.watchdog.rules import RuleOverrunError

log = logging.getLogger(__name__)

MAX_OVERRUNS: Final = 3
"""A match is set aside when its rules have overrun this often, even if each time somebody asked."""
MAX_WAITING: Final = 20_000
"""The most messages that may wait for one match. Calls beyond that are refused."""
MAX_EARLY: Final = 100
"""The most calls that a provisional match keeps until it is begun or discarded."""

ALARM_DELAY: Final = 0.05
"""Alarms come in crowds and no client waits for one, so other work may overtake them this long."""

OVERTAKEN: Final = Refusal("A later login or command has overtaken this one.", "unavailable")
RULES_FAILED: Final = Refusal("The game's rules failed, so nothing has changed.", "internal")
UNCHECKED: Final = RecordsAwayError().refusal
TOO_BUSY: Final = Refusal("That match can't take commands just now. Try again.", "unavailable")


class _Retire:
    """Tells a match actor to stop, after the messages that came before."""


class _Suspend:
    """Tells a match actor to prepare its clocks for sleep."""


class _Delivered:
    """Tells a match actor that the bus's subscribers have stored its ending."""


@dataclass(frozen=True, slots=True)
class MarkSeat:
    """Tells a match actor that a player is registering. `done` is set once it has tried."""

    player: str
    done: asyncio.Event


@dataclass(frozen=True, slots=True)
class Abort:
    """Tells a match actor that an operator ends the match. `done` is set once it has tried."""

    done: asyncio.Event


class MatchActor(LoopActor):
    """Runs one match, until its ending is delivered and each player has seen the result.

    A message is handled as it arrives, if this turn of the loop has time for it. Otherwise it waits
    in the actor's mailbox, which becomes a job in the runtime's FairQueue.
    """

    def __init__(
        self, live: LiveMatch, cost: float, set_aside: Callable[[LiveMatch, str], None]
    ) -> None:
        """`cost` is the seconds that a change is expected to take."""
        super().__init__(live.context.runtime)
        self.live = live
        self._cost = self._last_took = cost
        self._set_aside = set_aside
        self._autoplay = Autoplay(live)
        self.seconds = 0.0
        """The work that the match has cost here."""
        self.abandoned = self.asleep = self._closed = self._published = False
        self._is_cheap = False
        """Whether the last changes took so little time that `_cost` need not follow the next."""
        self._overruns = 0
        self._mailbox: deque[object] | None = None
        """The messages that wait, if any may. In an abandoned match all do, for `on_stop`."""
        self._job: Job | None = None
        self._delay = 0.0
        """The least delay with which the mailbox's job has been queued."""
        self._turns: awaited.TurnMarks | None = None
        self._early: list[Call] | None = None
        """The calls that have reached a provisional match before it was told its fate."""

    def open(self, creator: Call | None = None) -> None:
        """Begin to run a new or a recovered match."""
        live = self.live
        live.index.running[live.match.id] = self.launch()
        live.open(creator)
        if creator is not None and live.match.terms is not None:
            awaited.publish_challenges(live)
        if live.is_provisional and live.match.phase == "waiting":
            self._early = []
            live.context.journal.then(self._ask_fate)
        self._schedule()

    def answer_closed(self, call: Call) -> None:
        """Answer one call about a match that was closed earlier, without starting."""
        self._closed = True
        self._handle(call)

    def abandon(self) -> None:
        """Stop running the match at once. Calls that are on their way to it are refused."""
        self.abandoned = True
        self._mailbox = deque() if self._mailbox is None else self._mailbox
        self.live.index.running.pop(self.live.match.id, None)
        self.live.index.slow.pop(self.live.match.id, None)
        self.live.abandon()
        self.stop()

    def suspend(self) -> bool:
        """Stop handling messages, so that the match can sleep. Returns False if it can't now.

        Once the store has the sleeper, call `abandon`. What has arrived is then sent to it anew.
        """
        if self._mailbox is None and self.alive and not self._closed:
            self._handle(_Suspend())
        return self.asleep and not self.abandoned

    def on_stop(self) -> None:
        router = self.live.context.router
        for message in self._mailbox or ():
            if self.asleep and isinstance(message, Call | msg.SeatRequest | msg.ResultSeen):
                router.route(message)
            elif type(message) is Call:
                router.send(message.caller.node, refuse(message, TOO_BUSY))
            elif isinstance(message, Abort | MarkSeat):
                message.done.set()

    def on_receive(self, message: object) -> None:
        kind = type(message)
        if self._mailbox is None:
            if kind is not Call and (kind is msg.ResultSeen or kind is _Retire):
                return self._react(message)  # These run no rule, and cost less than queueing does.
            if kind is not Alarm and self.runtime.work.spent + self._cost < SLICE:
                return self._handle(message)
        elif isinstance(message, Call) and len(self._mailbox) >= MAX_WAITING:
            return self.live.context.router.send(message.caller.node, refuse(message, TOO_BUSY))
        return self._queue(message, ALARM_DELAY if kind is Alarm else 0.0)

    def _on_result_seen(self, message: msg.ResultSeen) -> None:
        if self.live.match.phase == "finished":
            self.live.audience.release(message.player)
            self._note_activity()
            self._close_if_done()

    def _queue(self, message: object, delay: float) -> None:
        if self._mailbox is None:
            self._mailbox, self._delay = deque(), math.inf
            self._job = self._empty_mailbox(self._mailbox)
        self._mailbox.append(message)
        if self._job is not None and delay < self._delay:
            self._delay, client = delay, message.caller.conn if type(message) is Call else 0
            self.runtime.work.add(self._job, self._cost, delay, client)

    def _empty_mailbox(self, mailbox: deque[object]) -> Job:
        while mailbox and self.alive and not self.abandoned:
            try:
                self._handle(mailbox.popleft())
            except Exception as error:
                self.crash(error)
            yield
        self._mailbox = mailbox if self.abandoned else None
        self._job = None

    def _handle(self, message: Any) -> None:
        """Handle a message under the watchdog, count its cost, and see to what follows from it."""
        live, runtime = self.live, self.runtime
        before, is_call, now = live.match, type(message) is Call, runtime.now
        began = now()
        try:
            handler = self._serve if is_call else self._react
            live.context.watchdog.run_on(live.game, before.id, handler, message)
        except Exception as error:
            self._on_rules_failed(message, error)
        took = now() - began
        if self._is_cheap and took + live.sending < CHEAP_STEP:
            self.seconds += took + live.sending
            runtime.work.spent += took + live.sending
        else:
            self._count(took, live.match is not before, message.caller if is_call else None)
        live.sending = 0.0
        if is_call and type(message.command) is Play and not live.has_bots:
            # Without Clocks a move can only make the deadline later, and the alarm is set already.
            match = live.match
            if match.phase == "playing" and match.clocks is None and not self._autoplay.clock_waits:
                return
        if self.alive and not (self.abandoned or self.asleep):
            self._schedule()

    def _count(self, took: float, changed: bool, caller: msg.Caller | None) -> None:
        live = self.live
        if changed:
            # One slow change may be the machine's doing, so the lesser of the last two is expected.
            self._cost, self._last_took = min(took, self._last_took) + live.sending, took
            self._is_cheap = took + live.sending < CHEAP_STEP
            if took > CHEAP_STEP:
                live.log.took(took)
        self.seconds += took + live.sending
        live.context.charge(caller, took + live.sending)

    def _react(self, message: object) -> None:
        live = self.live
        match message:
            case msg.ResultSeen():
                self._on_result_seen(message)
            case _Retire():
                self.exit()
            case msg.SeatRequest():
                self._on_seat_request(message)
            case msg.Detach():
                if not message.replaced:
                    presence.seek_later_login(live, message.conn)
                live.audience.drop(message.conn, self.runtime.now(), message.replaced)
                presence.announce_drops(live)
            case msg.NodeDown():
                live.audience.drop_node(message.node, self.runtime.now())
                presence.announce_drops(live)
            case Alarm():
                presence.announce_drops(live)
                self._autoplay.on_alarm(self)
            case BotTurn():
                self._autoplay.on_bot_turn(self, message.seat)
            case BotMove():
                self._autoplay.on_bot_move(self, message)
            case Rewind():
                self._autoplay.apply_kept_clocks()
                message.apply(live)
            case RematchCancelled():
                if live.match.phase == "waiting" and live.context.journal.is_ready():
                    live.change(message)
            case Abort():
                if live.match.phase != "finished":
                    live.abort()
                    self._serve_early_calls()
                message.done.set()
            case MarkSeat():
                if live.context.journal.is_ready():
                    self._autoplay.apply_kept_clocks()
                    live.mark_account(message.player)
                message.done.set()
            case scheduled.Fate():
                scheduled.settle(live, message)
                self._serve_early_calls()
            case _Delivered():
                live.is_delivered = True
            case _Suspend():
                live.suspend()
                self.asleep, self._mailbox = True, deque()

    def _serve(self, call: Call) -> None:
        live, caller = self.live, call.caller
        context = live.context
        router = context.router
        if caller.node != router.name and caller.node not in router.links:
            return
        if not context.journal.is_ready():
            router.send(caller.node, refuse(call, STORE_AWAY))
            return
        is_plain = live.match.clocks is None and not (
            live.is_provisional or live.has_accounts or live.has_bots or self._autoplay.clock_waits
        )
        if not (is_plain or self._prepare_for(call)):
            return
        player, command = caller.player, call.command
        connection = live.audience.players.get(player)
        refusal = None if connection is None else self._admit(connection, call)
        if refusal is None:
            handler = context.verbs[type(command)].handler
            refusal = handler(live, call, live.match.seat_of(player), command)
        if refusal is not None:
            context.journal.send([(caller.node, refuse(call, refusal, router.name))])

    def _prepare_for(self, call: Call) -> bool:
        """Bring bots and clocks up to now. Returns False if the call is not to be served now."""
        live = self.live
        if live.is_provisional:
            self._keep_early_call(call)
            return False
        if live.is_barred(call.caller):
            live.context.router.send(call.caller.node, refuse(call, UNCHECKED))
            return False
        if (live.has_bots or self._autoplay.clock_waits) and not live.audience.is_attended():
            self._autoplay.before_arrival()
        self._autoplay.apply_kept_clocks()
        return True

    def _admit(self, connection: SeatConnection, call: Call) -> Refusal | None:
        """Bind a seat to its player's call, unless that is stale."""
        caller = call.caller
        if connection.stamp != caller.stamp:
            presence.tell_earlier_login(self.live, connection, caller)
        if not connection.admit(call):
            return OVERTAKEN
        if connection.away:
            presence.announce_return(self.live, connection, caller)
        if caller.device and not connection.account:
            self.live.mark_account(caller.player)
        return None

    def _ask_fate(self) -> None:
        def decide(accepted: bool) -> None:
            self.actor_ref.cast(scheduled.Fate(accepted))

        prepared = MatchPrepared(self.live.match, decide, lambda: not self.abandoned)
        self.live.context.bus.on_prepared(prepared)

    def _keep_early_call(self, call: Call) -> None:
        if self._early is not None and len(self._early) < MAX_EARLY:
            self._early.append(call)
        else:
            refusal = msg.NO_SUCH_MATCH if self._early is None else TOO_BUSY
            self.live.send([(call.caller.node, refuse(call, refusal))])

    def _serve_early_calls(self) -> None:
        early, self._early = self._early, None
        for call in early or ():
            self.actor_ref.cast(call)

    def _on_seat_request(self, request: msg.SeatRequest) -> None:
        """Try to seat a matchmaker's caller, and tell the matchmaker how that went."""
        live, call = self.live, request.call
        router, answered = live.context.router, False
        try:
            if live.context.journal.is_ready() and live.match.phase != "finished":
                answered = not router.reaches(call.caller.node) or self._seat_queued(call)
        finally:
            room = live.match.has_room(live.game.late_join)
            result = msg.SeatResult(call.caller.conn, call.number, answered, request.match, room)
            router.send(request.node, result)

    def _seat_queued(self, call: Call) -> bool:
        """Seat a matchmaker's caller, if there is room and another player is connected.

        For a rematch, which is private, or a slow match, it is enough that they may yet resume.
        """
        live, caller = self.live, call.caller
        players = live.audience.players
        if live.is_barred(caller):
            return False
        if caller.player in players:  # The player asked twice for the same rematch.
            live.send_state(call, live.match.seat_of(caller.player), Role.SEATED, arriving=True)
            return True
        occupied = any(connection.caller is not None for connection in players.values())
        wanted = occupied or bool(live.match.code) or live.match.is_slow
        return wanted and live.join(call, {}) is None

    def _schedule(self) -> None:
        """Start bots that are to move, set the next alarm, and close the match if it is done."""
        self._autoplay.schedule(self)
        self._note_activity()
        self._close_if_done()

    def _note_activity(self) -> None:
        live, terms = self.live, self.live.match.terms
        if terms is not None and terms.slow and not self._closed:
            live.index.slow[live.match.id] = self.runtime.now()
            live.index.slow.move_to_end(live.match.id)
            if live.has_accounts:
                self._turns = awaited.publish_turns(live, self._turns)

    def _close_if_done(self) -> None:
        live = self.live
        if self._closed or live.match.phase != "finished":
            return
        if live.awaits_delivery:
            if not self._published:
                self._published = True
                live.context.journal.then(self._publish)
        elif not live.audience.players:
            self._closed = True
            live.context.journal.append(live.match.id, Closed())
            # Keep running until Closed is committed. Only then can calls be answered from the
            # store.
            live.context.journal.then(self._retire)

    def _publish(self) -> None:
        if not self.abandoned:
            ended = MatchEnded(self.live.game, self.live.match)
            self.live.context.bus.publish(ended, lambda: self.actor_ref.cast(_Delivered()))

    def _retire(self) -> None:
        self.live.index.running.pop(self.live.match.id, None)
        self.live.index.slow.pop(self.live.match.id, None)
        self.runtime.post(self, _Retire())

    def _on_rules_failed(self, message: object, error: Exception) -> None:
        """The match is as it was. Tell whoever asked, and set it aside if it is likely to stall."""
        live, router = self.live, self.live.context.router
        match message:
            case Call():
                live.send([(message.caller.node, refuse(message, RULES_FAILED, router.name))])
            case Rewind(call):
                live.send([(call.caller.node, refuse(call, RULES_FAILED, router.name))])
            case Abort() | MarkSeat():
                message.done.set()
            case BotTurn() | BotMove():
                self._autoplay.prompt_bot(self, message.seat, RETRY_AFTER_BUG)
            case scheduled.Fate(accepted=True):
                self.actor_ref.cast(scheduled.Fate(False))
            case Alarm():
                self._autoplay.postpone(RETRY_AFTER_BUG)
        if not isinstance(error, RuleOverrunError):
            log.error(
                "The rules of %s failed in match %s.", live.game.name, live.match.id, exc_info=error
            )
            return
        self._overruns += 1
        if error.recorded:
            self.set_aside(HUNG)
        elif not isinstance(message, Call | msg.SeatRequest | Rewind):
            self.set_aside("its rules ran too long with nobody asking")
        elif self._overruns >= MAX_OVERRUNS:
            self.set_aside(f"its rules ran too long {MAX_OVERRUNS} times")

    def set_aside(self, cause: str) -> None:
        """Stop running the match, which stays in the store as it is."""
        if self.alive:
            self.abandon()
        self.abandoned = True
        self._set_aside(self.live, cause)
