"""psocket: serves one client. It starts a pcomando for each command, and writes what comes back."""

from asyncio import Transport
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Final, Self

from msgspec.structs import replace

from tictac.actors.actor import LoopActor, Ref
from tictac.actors.alarms import Alarm
from tictac.actors.runtime import Runtime
from tictac.cluster.catalogue import Catalogue
from tictac.cluster.locator import OUT_OF_REACH, MatchLocator
from tictac.cluster.messages import (
    DEADLINE,
    Attached,
    Call,
    Caller,
    CallReply,
    Charge,
    NodeDown,
    PlayerEvent,
    Spawn,
    Update,
)
from tictac.cluster.placement import Placement
from tictac.cluster.router import MessageRouter
from tictac.config.settings import Limits
from tictac.protocol.club_info import ClubInfo
from tictac.protocol.commands import Attach, Connect, MatchCommand, New, Queue, Register, Rematch
from tictac.protocol.errors import ProtocolError
from tictac.protocol.parser import Parser
from tictac.protocol.text import Mode, to_fields, to_json
from tictac.protocol.verbs import NO_VERB
from tictac.rules.refusal import Refusal
from tictac.sessions.inbound import UNKNOWN, InboundFilter
from tictac.sessions.input_queue import InputQueue
from tictac.sessions.output_queue import OutputQueue
from tictac.sessions.rate_limit import RateLimiter
from tictac.sessions.registry import (
    CloseConnection,
    LoggedIn,
    Rights,
    SessionRegistry,
    SharedUpdate,
)
from tictac.sessions.reply_slot import ReplySlot
from tictac.sessions.session import BYE, Session
from tictac.sessions.subscriptions import Subscriptions
from tictac.system.network import IpAddress
from tictac.transport.closing import close, end_output
from tictac.transport.stream import StreamSignal

MAX_OVERLAPPING: Final = 128
"""The most commands that one client may have running at once."""
LINES_A_TURN: Final = 16
"""The most lines that a psocket starts before it lets other actors run."""
LINGER: Final = 5.0
"""Seconds that a psocket waits, after hanging up, for the client to close its side."""

NOT_IN_TIME: Final = Refusal("The cluster did not answer in time. Try again.", "unavailable")
NO_HOST: Final = Refusal("No node can take that match just now. Try again.", "unavailable")


@dataclass(frozen=True, slots=True)
class PSocketContext:
    """The parts of its node that a psocket calls."""

    runtime: Runtime
    limits: Limits
    parser: Parser
    router: MessageRouter
    placement: Placement
    locator: MatchLocator
    catalogue: Catalogue
    sessions: SessionRegistry
    start_pcomando: Callable[[Call], None]
    """Starts one on this node. For another node, the psocket sends a Spawn."""
    on_created: Callable[[New, str, str], None]
    """Called with the command, the match's id and its code, when the client has created one."""
    club: ClubInfo = field(default_factory=ClubInfo)


class PSocket(LoopActor):
    """Runs a client's commands one at a time, except that moves in different matches overlap."""

    def __init__(
        self,
        context: PSocketContext,
        transport: Transport,
        limited: bool,
        mode: Mode = "text",
        client: IpAddress | None = None,
    ) -> None:
        super().__init__(context.runtime)
        caller = Caller(context.router.name, next(context.sessions.numbers), mode)
        counters, now = context.sessions.counters, self.runtime.now
        self._context = context
        self._transport = transport
        self._input = InputQueue(transport, now)
        self._output = OutputQueue(context.runtime, transport, counters)
        self._session = Session(caller, Subscriptions(counters, context.locator), client)
        self._inbound = InboundFilter(self._session, self._output, now, context.on_created)
        self._rate_limiter = RateLimiter(context.limits, now()) if limited else None
        self._log_in_by = now() + context.limits.login_seconds
        self._number = 0
        """The number of the latest command. A reply finds its slot by this number."""
        self._deadline_alarm_set = False
        """Whether the alarm is set for a command's deadline.

        Later commands then need not set it.
        """
        self._congested = False
        self._handed_to_http = False
        """Whether the connection turned out to be HTTP, and so belongs to the web server."""
        self._input_ended = False
        self._hung_up = 0.0
        """When this psocket closed its side of the connection, or 0 while that is open."""

    def launch(self) -> Ref[Self]:
        return self._context.sessions.enter(self._session.caller.conn, super().launch())

    def on_start(self) -> None:
        self._set_alarm()

    def on_receive(self, message: Any) -> None:
        if self._hung_up:
            return self._after_hanging_up(message)
        kind = type(message)
        if kind is Update:
            behind = self._congested or self._output.check_backlog
            if behind and self._is_too_slow(message.payload):
                return self._drop_as_slow()
            return self._inbound.update(message)
        if kind is bytes:
            return self._read(message)
        if kind is SharedUpdate:
            return self._write_shared(message[self._session.caller.mode])
        if kind is CallReply:
            self._inbound.reply(message)
        else:
            self._handle(message)
        if self._inbound.retry_at:
            self._set_alarm()
        has_work = self._input.lines or self._session.closing or self._input_ended
        return self._advance() if has_work else None

    def on_stop(self) -> None:
        self._unregister()
        if not self._handed_to_http:
            self._transport.abort()

    def on_failure(self, *_: Any) -> None:
        self.on_stop()

    def _handle(self, message: Any) -> None:
        match message:
            case Alarm():
                self._check_time()
            case StreamSignal():
                self._signal(message)
            case LoggedIn():
                self._logged_in(message)
            case Rights():
                self._set_rights(message)
                self._session.caller = replace(self._session.caller, checked=True)
            case Attached() if not self._output.slots and self._is_too_slow(message.payload):
                self._drop_as_slow()  # While it resumes, a client is sent all that it asked for.
            case Attached():
                self._inbound.attached(message)
            case PlayerEvent():
                self._inbound.event(message.match, message.event, message.fields)
            case CloseConnection():
                self._session.close(message)
            case Charge():
                if self._rate_limiter is not None:
                    self._rate_limiter.charge(message.seconds, self.runtime.now())
            case NodeDown():
                self._fail_commands_on(message.node)
                self._inbound.cluster_changed(message)
            case _:
                self._inbound.cluster_changed(message)

    def _write_shared(self, payload: str) -> None:
        if (self._congested or self._output.check_backlog) and self._is_too_slow(payload):
            self._drop_as_slow()
        else:
            self._output.update("-", payload)

    # Reading.

    def _read(self, data: bytes) -> None:
        context, session = self._context, self._session
        if self._rate_limiter is not None:
            self._rate_limiter.read(len(data), self.runtime.now())
            if self._rate_limiter.flooding:
                session.close(CloseConnection("limit"))
        if context.sessions.draining:
            session.close(CloseConnection("draining", context.placement.addresses()))
        if session.closing is None:
            if session.matches.ended:
                session.matches.confirm_endings(context.router, session.caller.player)
            self._input.feed(data)
            if self._input.due:
                self._set_alarm()
        self._advance()

    def _signal(self, signal: StreamSignal) -> None:
        if signal is StreamSignal.CLOSED:
            self._hang_up()
            self.stop()
        elif signal is StreamSignal.HTTP:
            self._handed_to_http = True
            self.exit()
        elif signal is StreamSignal.END_OF_INPUT:
            self._input_ended = True
        elif signal is not StreamSignal.GO_ON:
            self._congested = signal is StreamSignal.CONGESTED

    def _advance(self) -> None:
        """Start as many waiting commands as may run now."""
        session, lines, budget = self._session, self._input.lines, LINES_A_TURN
        while lines and not session.closing and not self._congested and self._start(lines[-1]):
            self._input.take()
            if not (budget := budget - 1):
                return self.actor_ref.cast(StreamSignal.GO_ON)
        finished = session.closing or (self._input_ended and self._input.is_empty())
        return self._hang_up() if finished and not self._output.slots else None

    def _start(self, line: bytes) -> bool:
        """Start a line's command. Returns False if it has to wait for an earlier one."""
        context, slots, session = self._context, self._output.slots, self._session
        if slots and (not slots[0].verb.overlaps or len(slots) >= MAX_OVERLAPPING):
            return False
        if (limiter := self._rate_limiter) is not None and limiter.resume_at > self.runtime.now():
            self.wake_at(limiter.resume_at)
            return False
        try:
            parsed = context.parser.parse(line, session.caller.player != "", session.latest)
            if parsed is None:
                return True
            cmdid, command = parsed
            verb, refusal = context.parser.verbs[type(command)], None
        except ProtocolError as problem:
            cmdid, command, verb = problem.cmdid, None, NO_VERB
            refusal = Refusal(problem.sentence, problem.code)
            if not context.club.guests and session.caller.player:
                refusal = session.check_rights(context.parser.verb_of(line), True) or refusal
        slot = ReplySlot(self._number + 1, cmdid, verb, command, self.runtime.now())
        if slots and not (verb.overlaps and all(it.match != slot.match for it in slots)):
            return False
        self._number += 1
        slots.append(slot)
        if not self._deadline_alarm_set:
            self._set_alarm()
        if limiter is not None:
            refusal = limiter.check(verb, slot.started) or refusal
            if limiter.flooding:
                session.closing = CloseConnection("limit")
        if refusal := refusal or self._run(slot, command):
            self._output.refuse(slot, refusal)
        return True

    # Running commands.

    def _run(self, slot: ReplySlot, command: Any) -> Refusal | None:
        """Start a command where its row of the verb table says."""
        context, session, verb = self._context, self._session, slot.verb
        is_free = verb.is_unconditional and context.club.guests
        if not is_free and (refusal := self._check(slot, command)):
            return refusal
        match verb.runs_on:
            case "match":
                owner = slot.owner = context.locator.guess(command.match)
                if owner != context.router.name and session.matches.is_out_of_reach(command.match):
                    return OUT_OF_REACH
                slot.via = self._spawn(slot.number, command, context.placement.for_match(owner))
            case "any node":
                slot.via = self._spawn(slot.number, command, context.placement.default)
            case "own node":
                filled = verb.fill(session, command) if verb.fill else command
                self._spawn(slot.number, filled, session.caller.node)
            case "new host":
                if (host := context.placement.for_new(command.game)) is None:
                    return context.catalogue.check(command.game) or NO_HOST
                slot.via = self._spawn(slot.number, command, host)
            case "psocket":
                self._spawn_parts(slot, verb.handler(session, command))
        return None

    def _check(self, slot: ReplySlot, command: Any) -> Refusal | None:
        """Whether the client may use this verb, and every node could."""
        context, session, verb = self._context, self._session, slot.verb
        if refusal := session.check_rights(verb, not context.club.guests):
            return refusal
        if verb.joins and (refusal := session.matches.check_room(slot, context.limits)):
            return refusal
        needed = verb.needs and verb.needs(command)
        if verb.joins == "seat" and session.caller.device:
            needed = Register  # A node of the first release would seat the account as a guest.
        return context.router.check_upgraded(needed) if needed else None

    def _spawn(self, number: int, command: Any, where: str = "") -> str:
        """Start a pcomando on a node: by default, the one that pbalance names for its match.

        Returns that node's name, or "" for this one.
        """
        context, call = self._context, Call(self._session.caller, number, command)
        where = where or context.placement.for_match(context.locator.guess(command.match))
        context.sessions.counters.placed[where] += 1
        if where in context.router.links:
            context.router.send(where, Spawn(call))
            return where
        context.start_pcomando(call)  # It names this node, or one whose link has just gone down.
        return ""

    def _spawn_parts(self, slot: ReplySlot, parts: Sequence[MatchCommand]) -> None:
        """Send commands to several matches, and reply once they have all answered."""
        slot.parts = len(parts)
        for part in parts:
            self._spawn(slot.number, part)
        if not parts:
            self._output.accept(slot)

    def _logged_in(self, login: LoggedIn) -> None:
        slot = self._output.find(login.number)
        if slot is None:
            self._context.sessions.log_out(login.caller)
            if self._session.caller.player:  # It was a REG, and the guest's login is gone.
                self._session.close(CloseConnection("name_taken"))
            return
        caller = self._session.caller = login.caller
        self._set_rights(login.rights or self._session.rights)
        self._session.unasked = login.unasked
        self._log_in_by = 0.0
        fields = {"name": caller.name, "id": caller.player, "token": login.token}
        payload = to_json(fields) if caller.mode == "json" else to_fields(fields)[1:]
        if isinstance(slot.command, Connect):
            payload += self._context.club.after_login(caller.mode, bool(caller.device))
        self._output.accept(slot, payload=payload)
        if login.seats:
            # Until the player's matches have sent their states, hold later commands back with a
            # slot that writes no reply.
            resuming = ReplySlot(slot.number, "", NO_VERB, None, self.runtime.now())
            self._output.slots.append(resuming)
            for match, owner in login.seats.items():
                self._session.matches.expect(match, owner)
            self._spawn_parts(resuming, [Attach(match) for match in login.seats])
            self._set_alarm()

    def _set_rights(self, rights: Rights) -> None:
        self._session.rights = rights
        self._context.sessions.note_blocks(self._session.caller.conn, rights.blocked)

    # Time.

    def _check_time(self) -> None:
        now, inbound = self.runtime.now(), self._inbound
        if self._input.due and now >= self._input.due:
            self._input.give_up_waiting()
        for slot in list(self._output.slots):
            if slot.reply is None and now >= slot.deadline:
                self._time_out(slot)
        if inbound.retry_at and now >= inbound.retry_at:
            for attach in inbound.attachments(now):
                self._spawn(0, attach)
        if self._log_in_by and now >= self._log_in_by:
            self._log_in_by = 0.0
            self._session.close(CloseConnection("limit"))
        self._set_alarm()

    def _set_alarm(self) -> None:
        slots = self._output.slots
        oldest = slots[0].deadline if slots else 0.0
        self._deadline_alarm_set = bool(slots) and oldest <= self.runtime.now() + DEADLINE
        for when in (oldest, self._input.due, self._inbound.retry_at, self._log_in_by):
            if when:
                self.wake_at(when)

    def _time_out(self, slot: ReplySlot) -> None:
        if slot.parts:
            self._inbound.retry_soon()
            self._output.accept(slot)
        elif slot.may_take_effect:
            self._output.refuse(slot, UNKNOWN)
        else:
            self._output.refuse(slot, NOT_IN_TIME)

    def _fail_commands_on(self, node: str) -> None:
        """Fail the commands that may be waiting for a node that is down, before their deadline."""
        matches = self._session.matches
        for slot in list(self._output.slots):
            # A command in parts goes to all of the client's matches, and a matchmaker to any node.
            asked = matches.values() if slot.parts else filter(None, [matches.get(slot.match)])
            nodes = {slot.via, slot.owner, *[subscription.node for subscription in asked]}
            if slot.reply is None and (node in nodes or isinstance(slot.command, Queue | Rematch)):
                self._time_out(slot)

    # Closing.

    def _is_too_slow(self, payload: str) -> bool:
        """Whether an update would put the client's unread output over the limit."""
        backlog = self._output.backlog()
        return backlog > 0 and backlog + len(payload) > self._context.limits.unsent_bytes

    def _drop_as_slow(self) -> None:
        self._session.closing = CloseConnection("slow")
        self._hang_up()

    def _hang_up(self) -> None:
        """Tell the client why the connection ends, and close our side of it.

        Closing both sides could cause a TCP reset, which discards lines that the client has not yet
        read.
        """
        if self._hung_up or not self.alive:
            return
        self._output.slots.clear()
        if (closing := self._session.closing) and closing.logged_out:
            self._inbound.event("-", "loggedOut", {"cause": closing.logged_out})
        if closing and closing.reason:
            more = {"try": closing.elsewhere, "doubtful": closing.doubtful}
            given = {key: value for key, value in more.items() if value}
            self._inbound.event("-", "closing", {"reason": closing.reason, **given})
        self._unregister()
        self._output.flush()
        self._input.discard()
        self._hung_up = self.runtime.now()
        self.wake_at(self._hung_up + LINGER)
        if self._input_ended:
            close(self._transport)
        else:
            end_output(self._transport)

    def _after_hanging_up(self, message: object) -> None:
        if isinstance(message, CallReply | Attached):
            self._context.sessions.report_gone(message)
        elif message is StreamSignal.END_OF_INPUT:
            close(self._transport)
        elif message is StreamSignal.CLOSED or self.runtime.now() >= self._hung_up + LINGER:
            self.stop()
        else:
            self.wake_at(self._hung_up + LINGER)

    def _unregister(self) -> None:
        """Leave every match's audience, and free the name."""
        context, session = self._context, self._session
        replaced = session.closing is not None and session.closing.reason == "replaced"
        # Only an orderly close shows that the client has read its last lines. After a reset, it may
        # not have seen how its matches ended.
        if self._input_ended or session.closing is BYE:
            session.matches.confirm_endings(context.router, session.caller.player)
        session.matches.detach_all(context.router, session.caller.conn, replaced)
        context.sessions.leave(session.caller)
