"""psocket: serves one client. It starts a pcomando for each command, and writes what comes back."""

import asyncio
from collections.abc import Sequence
from time import monotonic
from typing import Any

from msgspec.structs import replace

from tictac.actors.actor import LoopActor
from tictac.actors.alarms import Alarm
from tictac.connections.feed import UNKNOWN, Feed
from tictac.connections.intake import Intake
from tictac.connections.meter import Meter
from tictac.connections.replies import Replies, Slot
from tictac.connections.roster import Evict
from tictac.connections.stream import Signal
from tictac.messages import Answer, Attached, Call, Caller, Invite, Spawn, Update
from tictac.pcomando import LoggedIn, PComando
from tictac.protocol import commands as cmd
from tictac.protocol.errors import ProtocolError
from tictac.protocol.text import Mode, to_fields, to_json
from tictac.queries import no_such_game
from tictac.rules.refusal import Refusal
from tictac.services import Services

DEADLINE = 4.5
"""Seconds within which every command is answered."""
MAX_OVERLAPPING = 128
LINES_A_TURN = 16
LINGER = 5.0

NOT_IN_TIME = Refusal("The cluster did not answer in time. Try again.", "unavailable")
NO_HOST = Refusal("No node can take that match just now. Try again.", "unavailable")
BYE = Evict("")


class PSocket(LoopActor):
    """Runs a client's commands one at a time, except that moves in different matches overlap."""

    def __init__(
        self, node: Services, transport: asyncio.Transport, limited: bool, mode: Mode = "text"
    ) -> None:
        super().__init__(node.runtime)
        caller = Caller(node.name, node.roster.enter(self.actor_ref), mode)
        self._node = node
        self._transport = transport
        self._intake = Intake(transport)
        self._replies = Replies(node.runtime, transport, node.tally)
        self._feed = Feed(node, self._replies, caller)
        self._meter = Meter(node.limits, monotonic()) if limited else None
        self._log_in_by = monotonic() + node.limits.login_seconds
        self._number = 0
        self._timing = False
        """Whether the alarm is set for a command's deadline, and so for every later one's."""
        self._congested = False
        self._input_ended = False
        self._parting: Evict | None = None
        self._hung_up = 0.0

    def on_start(self) -> None:
        self._set_alarm()

    def on_receive(self, message: Any) -> None:
        if self._hung_up:
            return self._after_hanging_up(message)
        kind = type(message)
        if kind is Update:
            self._feed.update(message)
            return self._drop_if_slow() if self._congested else None
        if kind is bytes:
            return self._read(message)
        if kind is Answer:
            self._feed.answer(message)
        else:
            self._handle(message)
        if self._feed.retry_at:
            self._set_alarm()
        return self._advance() if self._intake.lines or self._parting or self._input_ended else None

    def on_stop(self) -> None:
        self._let_go()
        self._transport.abort()

    def on_failure(self, *_: Any) -> None:
        self.on_stop()

    def _handle(self, message: Any) -> None:
        match message:
            case Alarm():
                self._check_time()
            case Signal():
                self._signal(message)
            case LoggedIn():
                self._logged_in(message)
            case Attached():
                self._feed.attached(message)
            case Invite():
                self._feed.event(message.match, "rematchOffered", {"from": message.sender})
            case Evict():
                self._parting = self._parting or message
            case _:
                self._feed.cluster_changed(message)

    # Reading.

    def _read(self, data: bytes) -> None:
        now = monotonic()
        if self._meter is not None:
            self._meter.read(len(data), now)
            if self._meter.flooding:
                self._parting = self._parting or Evict("limit")
        if self._node.state != "up":
            self._parting = self._parting or Evict("draining", self._node.placement.addresses())
        if self._parting is None:
            if self._feed.matches.ended:
                self._feed.matches.confirm_endings(self._feed.caller.player)
            self._intake.feed(data, now)
            if self._intake.due:
                self._set_alarm()
        self._advance()

    def _signal(self, signal: Signal) -> None:
        if signal is Signal.CLOSED:
            self._hang_up()
            self.stop()
        elif signal is Signal.HTTP:
            self._transport = _NOWHERE
            self.exit()
        elif signal is Signal.END_OF_INPUT:
            self._input_ended = True
        elif signal is not Signal.GO_ON:
            self._congested = signal is Signal.CONGESTED

    def _advance(self) -> None:
        """Start as many waiting commands as may run now."""
        lines, slots, budget = self._intake.lines, self._replies.slots, LINES_A_TURN
        while lines and not self._parting and not self._congested and self._start(lines[-1]):
            self._intake.take()
            if not (budget := budget - 1):
                return self.actor_ref.cast(Signal.GO_ON)
        if not slots and (self._parting or (self._input_ended and self._intake.is_empty())):
            self._hang_up()
        return None

    def _start(self, line: bytes) -> bool:
        """Start a line's command, unless it has to wait for an earlier one."""
        slots, feed = self._replies.slots, self._feed
        if slots and (type(slots[0].command) is not cmd.Play or len(slots) >= MAX_OVERLAPPING):
            return False
        command: cmd.Command | None
        try:
            parsed = self._node.parser.parse(line, feed.caller.player != "", feed.latest)
            if parsed is None:
                return True
            cmdid, command = parsed
            refusal = None
        except ProtocolError as problem:
            cmdid, command, refusal = problem.cmdid, None, Refusal(problem.sentence, problem.code)
        if slots and not _may_overlap(command, slots):
            return False
        self._number += 1
        slot = Slot(self._number, cmdid, command, monotonic())
        slots.append(slot)
        if not self._timing:
            self._set_alarm()
        if self._meter is not None:
            refusal = self._meter.check(command, slot.started) or refusal
            if self._meter.flooding:
                self._parting = Evict("limit")
        if refusal is None and type(command) is cmd.Play:
            self._to_match(slot.number, command)
        elif refusal := refusal or self._run(slot, command):
            self._replies.refuse(slot, refusal)
        return True

    # Running commands.

    def _run(self, slot: Slot, command: cmd.Command | None) -> Refusal | None:
        node, feed = self._node, self._feed
        if refusal := feed.matches.check_room(command):
            return refusal
        match command:
            case cmd.MatchCommand():
                self._to_match(slot.number, command)
            case cmd.New(game):
                if (host := node.placement.for_new(game)) is None:
                    return NO_HOST if game in node.catalogue else no_such_game(game)
                self._spawn(host, slot.number, command)
            case cmd.Connect():
                feed.caller = replace(feed.caller, name=command.name)
                self._spawn(node.name, slot.number, command)
            case cmd.SetMode(mode):
                feed.caller = replace(feed.caller, mode=mode)
                live = [match for match, it in feed.matches.items() if not it.lost]
                self._to_matches(slot, [cmd.Retune(match) for match in live])
            case cmd.Bye():
                self._parting = BYE
                self._to_matches(slot, [cmd.Quit(match) for match in feed.matches])
            case _:
                self._spawn(node.placement.default, slot.number, command)
        return None

    def _to_match(self, number: int, command: cmd.MatchCommand) -> None:
        node = self._node
        self._spawn(node.placement.for_match(node.directory.owner(command.match)), number, command)

    def _to_matches(self, slot: Slot, parts: Sequence[cmd.MatchCommand]) -> None:
        """Run a command that is done when each of several matches has answered."""
        slot.parts = len(parts)
        for part in parts:
            self._to_match(slot.number, part)
        if not parts:
            self._replies.accept(slot)

    def _spawn(self, where: str, number: int, command: Any) -> None:
        """Start a pcomando on a node."""
        node, call = self._node, Call(self._feed.caller, number, command)
        node.tally.placed[where] += 1
        if where in node.post.links:
            node.post.send(where, Spawn(call))
        else:
            PComando(node, call).spawn()

    def _logged_in(self, login: LoggedIn) -> None:
        slot = self._replies.find(login.number)
        if slot is None:
            self._node.roster.log_out(login.caller)
            return
        caller = self._feed.caller = login.caller
        self._log_in_by = 0.0
        fields = {"name": caller.name, "id": caller.player, "token": login.token}
        payload = to_json(fields) if caller.mode == "json" else to_fields(fields)[1:]
        self._replies.accept(slot, payload=payload)
        if login.seats:
            # A slot with no reply of its own holds later commands back until the states are out.
            resuming = Slot(slot.number, "", None, slot.started)
            self._replies.slots.append(resuming)
            for match, owner in login.seats.items():
                self._feed.matches.expect(match, owner)
            self._to_matches(resuming, [cmd.Attach(match) for match in login.seats])

    # Time.

    def _check_time(self) -> None:
        now, feed = monotonic(), self._feed
        if self._intake.due and now >= self._intake.due:
            self._intake.give_up_waiting(now)
        for slot in list(self._replies.slots):
            if slot.reply is None and now >= slot.started + DEADLINE:
                self._time_out(slot)
        if feed.retry_at and now >= feed.retry_at:
            for attach in feed.attachments(now):
                self._to_match(0, attach)
        if self._log_in_by and now >= self._log_in_by:
            self._parting, self._log_in_by = self._parting or Evict("limit"), 0.0
        self._set_alarm()

    def _set_alarm(self) -> None:
        slots = self._replies.slots
        oldest = slots[0].started + DEADLINE if slots else 0.0
        self._timing = bool(slots)
        for when in (oldest, self._intake.due, self._feed.retry_at, self._log_in_by):
            if when:
                self.wake_at(when)

    def _time_out(self, slot: Slot) -> None:
        if slot.parts:
            self._feed.retry_soon()
            self._replies.accept(slot)
        elif isinstance(slot.command, (cmd.MatchCommand, *cmd.SEATING)):
            self._replies.refuse(slot, UNKNOWN)
        else:
            self._replies.refuse(slot, NOT_IN_TIME)

    # Parting.

    def _drop_if_slow(self) -> None:
        if self._transport.get_write_buffer_size() > self._node.limits.unsent_bytes:
            self._parting = Evict("slow")
            self._hang_up()

    def _hang_up(self) -> None:
        """Say why, then close our side. Closing both could reset the last lines away."""
        if self._hung_up or not self.alive:
            return
        self._replies.slots.clear()
        if self._parting and self._parting.reason:
            elsewhere = {"try": self._parting.elsewhere} if self._parting.elsewhere else {}
            self._feed.event("-", "closing", {"reason": self._parting.reason, **elsewhere})
        self._let_go()
        self._replies.flush()
        self._intake.discard()
        self._hung_up = monotonic()
        self.wake_at(self._hung_up + LINGER)
        transport = self._transport
        if self._input_ended or transport.is_closing() or not transport.can_write_eof():
            transport.close()
        else:
            transport.write_eof()

    def _after_hanging_up(self, message: object) -> None:
        if isinstance(message, Answer | Attached):
            self._node.roster.bounce(message)
        elif message is Signal.END_OF_INPUT:
            self._transport.close()
        elif message is Signal.CLOSED or monotonic() >= self._hung_up + LINGER:
            self.stop()
        else:
            self.wake_at(self._hung_up + LINGER)

    def _let_go(self) -> None:
        caller, matches = self._feed.caller, self._feed.matches
        replaced = self._parting is not None and self._parting.reason == "replaced"
        if self._input_ended or self._parting is BYE:  # After a reset, last lines may be lost.
            matches.confirm_endings(caller.player)
        matches.detach_all(caller.conn, replaced)
        self._node.roster.leave(caller)


class _Nowhere(asyncio.Transport):
    """Stands in for a transport that now belongs to the web server."""

    def abort(self) -> None:
        pass


_NOWHERE = _Nowhere()


def _may_overlap(command: cmd.Command | None, slots: list[Slot]) -> bool:
    return type(command) is cmd.Play and all(
        type(slot.command) is cmd.Play and slot.command.match != command.match for slot in slots
    )
