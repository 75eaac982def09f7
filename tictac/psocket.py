"""psocket: serves one client. It starts a pcomando for each command, and writes what comes back."""

import asyncio
from time import monotonic
from typing import Any

from msgspec.structs import replace

from tictac.actors.actor import LoopActor
from tictac.actors.alarms import Alarm
from tictac.connections.intake import Intake
from tictac.connections.replies import Replies, Slot, error, ok
from tictac.connections.roster import Evict, Reattach, Retry
from tictac.connections.stream import Signal
from tictac.connections.subscriptions import Subscriptions
from tictac.messages import Answer, Attached, Call, Caller, Lost, NodeDown, Spawn, Tie, Update
from tictac.pcomando import LoggedIn, PComando
from tictac.protocol import commands as cmd
from tictac.protocol.errors import ProtocolError
from tictac.protocol.text import to_event, to_fields, to_json
from tictac.queries import no_such_game
from tictac.rules.refusal import Refusal
from tictac.services import Services

DEADLINE = 4.5
"""Seconds within which every command is answered."""
MAX_OVERLAPPING = 128
LINES_A_TURN = 16
LINGER = 5.0
FIRST_RETRY, LAST_RETRY = 0.5, 8.0

NOT_IN_TIME = Refusal("The cluster did not answer in time. Try again.", "unavailable")
UNKNOWN = Refusal(
    "No answer came in time, so this may or may not have happened.", "unknown_outcome"
)
BYE = Evict("")


class PSocket(LoopActor):
    """Runs a client's commands one at a time, except that moves in different matches overlap."""

    _latest = ""
    _number = 0
    _congested = False
    _input_ended = False
    _parting: Evict | None = None
    _hung_up = 0.0
    _retry_at = 0.0
    _retry_wait = FIRST_RETRY

    def __init__(self, node: Services, transport: asyncio.Transport) -> None:
        super().__init__(node.runtime)
        self._node = node
        self._transport = transport
        self._intake = Intake(transport)
        self._replies = Replies(node.runtime, transport)
        self._matches = Subscriptions(node)
        self._caller = Caller(node.name, node.roster.enter(self.actor_ref))

    def on_receive(self, message: Any) -> None:
        if self._hung_up:
            return self._after_hanging_up(message)
        match message:
            case Update():
                return self._update(message)
            case Answer():
                self._answer(message)
            case bytes():
                self._read(message)
            case Alarm():
                self._check_time()
            case Signal():
                self._signal(message)
            case LoggedIn():
                self._logged_in(message)
            case Attached():
                self._attached(message)
            case Evict():
                self._parting = self._parting or message
            case _:
                self._cluster_changed(message)
        return self._advance()

    def on_stop(self) -> None:
        self._let_go()
        self._transport.abort()

    def on_failure(self, *_: Any) -> None:
        self.on_stop()

    # From the client.

    def _read(self, data: bytes) -> None:
        self._matches.confirm_endings(self._caller.player)
        self._intake.feed(data, monotonic())
        if self._intake.due:
            self.wake_at(self._intake.due)

    def _signal(self, signal: Signal) -> None:
        if signal is Signal.CLOSED:
            self._hang_up()
            self.stop()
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
        slots = self._replies.slots
        if slots and (type(slots[0].command) is not cmd.Play or len(slots) >= MAX_OVERLAPPING):
            return False
        try:
            parsed = self._node.parser.parse(line, bool(self._caller.player), self._latest)
        except ProtocolError as problem:
            if not slots:
                self._replies.write(error(problem.cmdid, problem.code, problem.sentence))
            return not slots
        if parsed is None:
            return True
        cmdid, command = parsed
        if slots and not _may_overlap(command, slots):
            return False
        self._number += 1
        slot = Slot(self._number, cmdid, command, monotonic())
        slots.append(slot)
        if not self.alarm_tick or self._retry_at:
            self.wake_at(slot.started + DEADLINE)
        if refusal := self._run(slot, command):
            self._refuse(slot, refusal)
        return True

    def _run(self, slot: Slot, command: cmd.Command) -> Refusal | None:
        node = self._node
        if type(command) is not cmd.Play and (refusal := self._over_limit(command)):
            return refusal
        match command:
            case cmd.MatchCommand():
                self._to_match(slot.number, command)
            case cmd.New(game):
                if (host := node.placement.for_new(game)) is None:
                    return NOT_IN_TIME if game in node.catalogue else no_such_game(game)
                self._spawn(host, slot.number, command)
            case cmd.Connect():
                self._caller = replace(self._caller, name=command.name)
                self._spawn(node.name, slot.number, command)
            case cmd.SetMode(mode):
                self._caller = replace(self._caller, mode=mode)
                live = [match for match, it in self._matches.items() if not it.lost]
                self._to_matches(slot, [cmd.Retune(match) for match in live])
            case cmd.Bye():
                self._parting = BYE
                self._to_matches(slot, [cmd.Quit(match) for match in self._matches])
            case _:
                self._spawn(node.placement.default, slot.number, command)
        return None

    def _over_limit(self, command: cmd.Command) -> Refusal | None:
        matches, limits = self._matches, self._node.limits
        if isinstance(command, cmd.New | cmd.Accept):
            if len(matches) >= limits.matches and matches.count(seated=True) >= limits.matches:
                return Refusal(f"You may play {limits.matches} matches at once.", "limit")
        elif isinstance(command, cmd.Observe) and len(matches) >= limits.watching:
            if command.match in matches or matches.count(seated=False) < limits.watching:
                return None
            return Refusal(f"You may watch {limits.watching} matches at once.", "limit")
        return None

    def _to_match(self, number: int, command: Any) -> None:
        node = self._node
        self._spawn(node.placement.for_match(node.directory.owner(command.match)), number, command)

    def _to_matches(self, slot: Slot, parts: list[Any]) -> None:
        """Run a command that is done when each of several matches has answered."""
        slot.parts = len(parts)
        for part in parts:
            self._to_match(slot.number, part)
        if not parts:
            self._complete(slot)

    def _spawn(self, where: str, number: int, command: cmd.Command) -> None:
        """Start a pcomando on a node."""
        node, call = self._node, Call(self._caller, number, command)
        if where in node.post.links:
            node.post.send(where, Spawn(call))
        else:
            PComando(node).launch().cast(call)

    # To the client.

    def _answer(self, answer: Answer) -> None:
        slot = self._replies.find(answer.number)
        if slot is None or slot.parts:
            return self._unclaimed(answer, slot)
        if answer.error:
            return self._replies.answer(slot, error(slot.cmdid, answer.error, answer.payload))
        if answer.match:
            known = self._matches.get(answer.match)
            if known is not None and 0 <= answer.seq < known.seq:  # From a former owner.
                return self._refuse(slot, UNKNOWN)
            subscription = self._matches.tie(answer.match, answer.node, answer.tie)
            if subscription is not None and answer.seq >= 0:
                subscription.seq = answer.seq
            if type(slot.command) is not cmd.Play:
                self._arrived(slot.command, answer)
        return self._replies.answer(slot, ok(slot.cmdid, answer.match, answer.payload))

    def _arrived(self, command: cmd.Command | None, answer: Answer) -> None:
        if isinstance(command, cmd.New | cmd.Accept | cmd.Observe):
            self._latest = answer.match
        if isinstance(command, cmd.New):
            for listener in self._node.on_created:
                listener(command, answer.match, answer.code)

    def _unclaimed(self, answer: Answer, whole: Slot | None) -> None:
        """An answer to part of a command, to an attach, or to a command that has timed out."""
        known = self._matches.get(answer.match)
        if answer.error in ("no_such_match", "not_a_player") and known is not None and known.lost:
            self._matches.end(answer.match)
            if not self._parting:
                self._event(answer.match, "matchLost", {"reason": answer.error})
        elif answer.tie is Tie.GONE:
            self._matches.end(answer.match)
        elif answer.tie is not Tie.SAME:
            self._matches.expect(answer.match, answer.node, answer.tie)
            self._retry_soon()
        elif answer.error and whole is not None and known is not None:
            known.lost = True
            self._retry_soon()
        if whole is not None:
            whole.parts -= 1
            if not whole.parts:
                self._complete(whole)

    def _complete(self, slot: Slot) -> None:
        if self._parting is BYE:
            self._node.roster.log_out(self._caller)
        self._replies.answer(slot, ok(slot.cmdid) if slot.command else "")

    def _refuse(self, slot: Slot, refusal: Refusal) -> None:
        self._replies.answer(slot, error(slot.cmdid, refusal.code, refusal.reason))

    def _logged_in(self, login: LoggedIn) -> None:
        slot = self._replies.find(login.number)
        if slot is None:
            return self._node.roster.log_out(login.caller)
        caller = self._caller = login.caller
        fields = {"name": caller.name, "id": caller.player, "token": login.token}
        payload = to_json(fields) if caller.mode == "json" else to_fields(fields)[1:]
        self._replies.answer(slot, ok(slot.cmdid, payload=payload))
        if login.seats:
            # A slot with no reply of its own holds later commands back until the states are out.
            resuming = Slot(slot.number, "", None, slot.started)
            self._replies.slots.append(resuming)
            for match, owner in login.seats.items():
                self._matches.expect(match, owner)
            self._to_matches(resuming, [cmd.Attach(match) for match in login.seats])
        return None

    def _attached(self, attached: Attached) -> None:
        known = self._matches.get(attached.match)
        if known is None or attached.seq < known.seq:
            return
        self._matches.tie(attached.match, attached.node, attached.tie)
        if attached.mode != self._caller.mode:
            known.lost = True
            self._retry_soon()
        else:
            known.seq = attached.seq
            self._replies.update(attached.match, attached.payload, self._mode_change())

    def _update(self, update: Update) -> None:
        known = self._matches.get(update.match)
        if known is None or known.lost or 0 <= update.seq < known.seq:
            return
        if update.seq >= 0:
            known.seq = update.seq
        if update.final:
            self._matches.finish(update.match)
        behind = self._mode_change() if update.mode == self._caller.mode else None
        self._replies.update(update.match, update.payload, behind)
        if self._congested and self._transport.get_write_buffer_size() > self._node.limits.unsent:
            self._parting = Evict("slow")
            self._hang_up()

    def _mode_change(self) -> Slot | None:
        """The MOD under way, if any. Updates in the new mode wait for its reply."""
        slots = self._replies.slots
        return slots[0] if slots and type(slots[0].command) is cmd.SetMode else None

    def _event(self, match: str, name: str, fields: dict[str, Any]) -> None:
        self._replies.update(match, to_event(self._caller.mode, match, name, fields))

    # Faults and time.

    def _cluster_changed(self, message: NodeDown | Lost | Reattach | Retry) -> None:
        match message:
            case NodeDown(node):
                self._matches.lose_node(node)
            case Lost(_, match, node):
                if (known := self._matches.get(match)) is not None and known.node == node:
                    known.lost = True
            case Reattach(match, node):
                if (known := self._matches.get(match)) is None or known.lost or known.node != node:
                    self._matches.expect(match, node)
        if any(self._matches.lost()):
            self._retry_soon()

    def _retry_soon(self) -> None:
        self._retry_at, self._retry_wait = monotonic(), FIRST_RETRY
        self.wake_at(self._retry_at)

    def _check_time(self) -> None:
        now = monotonic()
        if self._intake.due and now >= self._intake.due:
            self._intake.give_up_waiting(now)
        for slot in list(self._replies.slots):
            if slot.reply is None and now >= slot.started + DEADLINE:
                self._time_out(slot)
        if self._retry_at and now >= self._retry_at:
            self._attach_lost(now)
        slots = self._replies.slots
        oldest = slots[0].started + DEADLINE if slots else 0.0
        for when in (oldest, self._intake.due, self._retry_at):
            if when:
                self.wake_at(when)

    def _time_out(self, slot: Slot) -> None:
        if slot.parts:
            self._retry_soon()
            self._complete(slot)
        else:
            had_effect = isinstance(slot.command, cmd.MatchCommand | cmd.New)
            self._refuse(slot, UNKNOWN if had_effect else NOT_IN_TIME)

    def _attach_lost(self, now: float) -> None:
        self._retry_at = 0.0
        for match, subscription in self._matches.lost():
            self._to_match(0, cmd.Attach(match, watching=not subscription.seated))
            self._retry_at = now + self._retry_wait
        self._retry_wait = min(2 * self._retry_wait, LAST_RETRY)

    # Parting.

    def _hang_up(self) -> None:
        """Say why, then close our side. Closing both could reset the last lines away."""
        if self._hung_up:
            return
        self._replies.slots.clear()
        if self._parting and self._parting.reason:
            elsewhere = {"try": self._parting.elsewhere} if self._parting.elsewhere else {}
            self._event("-", "closing", {"reason": self._parting.reason, **elsewhere})
        self._replies.flush()
        self._let_go()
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
        replaced = self._parting is not None and self._parting.reason == "replaced"
        if not replaced:
            self._matches.confirm_endings(self._caller.player)
        self._matches.detach_all(self._caller.conn, replaced)
        self._node.roster.leave(self._caller)


def _may_overlap(command: cmd.Command, slots: list[Slot]) -> bool:
    return type(command) is cmd.Play and all(
        type(slot.command) is cmd.Play and slot.command.match != command.match for slot in slots
    )
