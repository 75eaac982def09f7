"""Puts a connection's output in order, and writes it once in each turn of the loop."""

import asyncio
from dataclasses import dataclass, field
from typing import Final

from tictac.actors.runtime import Runtime
from tictac.protocol.commands import SetMode
from tictac.protocol.text import escape
from tictac.rules.refusal import Refusal
from tictac.sessions.counters import CommandCounters
from tictac.sessions.reply_slot import ReplySlot

EARLY_FLUSH: Final = 1 << 16
"""Once this many characters have collected, they are written before the turn ends."""


@dataclass(slots=True)
class OutputQueue:
    """Writes replies in the order of their commands, and each match's lines in the order sent."""

    _runtime: Runtime
    _transport: asyncio.WriteTransport
    _counters: CommandCounters
    slots: list[ReplySlot] = field(default_factory=list)
    """One for each command whose reply has not been written, oldest first."""
    check_backlog: bool = False
    """Whether so much has been written or held that the client may have fallen too far behind."""
    _out: str = ""
    _held: int = 0
    """The length of the updates that wait in slots."""
    _updates: int = 0

    def find(self, number: int) -> ReplySlot | None:
        """The command with this number, if it is still unanswered."""
        for slot in self.slots:
            if slot.number == number and slot.reply is None:
                return slot
        return None

    def accept(self, slot: ReplySlot, match: str = "", payload: str = "") -> None:
        """Answer OK. A slot with no cmdid is the psocket's own, and gets no line."""
        if match and payload:
            self._set_reply(slot, f"OK {slot.cmdid} {match} {payload}\r\n")
        elif match or payload:
            self._set_reply(slot, f"OK {slot.cmdid} {match or payload}\r\n")
        else:
            self._set_reply(slot, f"OK {slot.cmdid}\r\n" if slot.cmdid else "")

    def refuse(self, slot: ReplySlot, refusal: Refusal) -> None:
        self._counters.errors[slot.verb.word, refusal.code] += 1
        self._set_reply(slot, f"ERROR {slot.cmdid} {refusal.code} {escape(refusal.reason)}\r\n")

    def update(self, match: str, payload: str, in_latest_mode: bool = True) -> None:
        """Send an UPD, after any reply about its match, and after the MOD for its mode."""
        self._updates += 1
        line = f"UPD u{self._updates} {match} {payload}\r\n"
        for slot in reversed(self.slots) if self.slots else ():
            # Hold an update only behind a reply about its own match. Held behind another match's
            # reply, it could be written after a later reply with a newer state of its own match.
            answered = slot.reply is not None and slot.match == match
            if answered or (in_latest_mode and type(slot.command) is SetMode):
                slot.after = slot.after or []
                slot.after.append(line)
                self._held += len(line)
                self.check_backlog = True
                return
        self._write(line)

    def _set_reply(self, slot: ReplySlot, reply: str) -> None:
        if reply:
            self._counters.fresh[slot.verb.word].append(self._runtime.now() - slot.started)
        slot.reply = reply
        slots = self.slots
        while slots and (ready := slots[0].reply) is not None:
            self._write(ready)
            if (after := slots.pop(0).after) is not None:
                for line in after:
                    self._held -= len(line)
                    self._write(line)

    def _write(self, text: str) -> None:
        if self._out:
            self._out += text
        else:
            self._out = text
            self._runtime.flushes.append(self.flush)
        if len(self._out) > EARLY_FLUSH:
            self.flush()
            self.check_backlog = True

    def backlog(self) -> int:
        """About how many bytes of output are waiting, here and in the transport."""
        self.check_backlog = False
        return self._held + len(self._out) + self._transport.get_write_buffer_size()

    def flush(self) -> None:
        text, self._out = self._out, ""
        if text and not self._transport.is_closing():
            self._transport.write(text.encode())
