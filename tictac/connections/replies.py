"""Putting a connection's output in order, and writing it once a loop turn."""

import asyncio
from time import monotonic

from msgspec import Struct

from tictac.actors.runtime import Runtime
from tictac.protocol.commands import Command, SetMode
from tictac.protocol.text import escape
from tictac.rules.refusal import Refusal
from tictac.tally import Tally


class Slot(Struct, gc=False):
    """A command's place in the order of replies."""

    number: int
    cmdid: str
    command: Command | None
    started: float
    parts: int = 0
    """For a command that goes to several matches: how many have yet to answer."""
    reply: str | None = None
    after: str = ""
    """Updates that must not overtake the reply."""


class Replies:
    """Replies go out in the order of their commands, and a match's lines in the order sent."""

    __slots__ = ("_out", "_runtime", "_tally", "_transport", "_updates", "slots")

    def __init__(self, runtime: Runtime, transport: asyncio.WriteTransport, tally: Tally) -> None:
        self.slots: list[Slot] = []
        self._runtime = runtime
        self._transport = transport
        self._tally = tally
        self._out = ""
        self._updates = 0

    def find(self, number: int) -> Slot | None:
        """The command with this number, if it is still unanswered."""
        for slot in self.slots:
            if slot.number == number and slot.reply is None:
                return slot
        return None

    def accept(self, slot: Slot, match: str = "", payload: str = "") -> None:
        """Answer OK. A slot with no cmdid is the psocket's own, and gets no line."""
        if match and payload:
            self._answer(slot, f"OK {slot.cmdid} {match} {payload}\r\n")
        elif match or payload:
            self._answer(slot, f"OK {slot.cmdid} {match or payload}\r\n")
        else:
            self._answer(slot, f"OK {slot.cmdid}\r\n" if slot.cmdid else "")

    def refuse(self, slot: Slot, refusal: Refusal) -> None:
        self._tally.errors[type(slot.command), refusal.code] += 1
        self._answer(slot, f"ERROR {slot.cmdid} {refusal.code} {escape(refusal.reason)}\r\n")

    def update(self, match: str, payload: str, in_latest_mode: bool = True) -> None:
        """Send an UPD, after any reply about its match, and after the MOD for its mode."""
        self._updates += 1
        line = f"UPD u{self._updates} {match} {payload}\r\n"
        for slot in self.slots and reversed(self.slots):
            # Behind another match's reply, it could fall behind a later reply about its own.
            answered = slot.reply is not None and getattr(slot.command, "match", "") == match
            if answered or (in_latest_mode and type(slot.command) is SetMode):
                slot.after += line
                return
        self._write(line)

    def _answer(self, slot: Slot, reply: str) -> None:
        if reply:
            self._tally.fresh[type(slot.command)].append(monotonic() - slot.started)
        slot.reply = reply
        slots = self.slots
        while slots and (ready := slots[0].reply) is not None:
            self._write(ready + slots.pop(0).after)

    def _write(self, text: str) -> None:
        if self._out:
            self._out += text
        else:
            self._out = text
            self._runtime.flushes.append(self.flush)

    def flush(self) -> None:
        text, self._out = self._out, ""
        if text and not self._transport.is_closing():
            self._transport.write(text.encode())
