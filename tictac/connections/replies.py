"""Putting a connection's output in order, and writing it once a loop turn."""

import asyncio

from tictac.actors.runtime import Runtime
from tictac.protocol.commands import Command
from tictac.protocol.text import escape


class Slot:
    """A command's place in the order of replies."""

    __slots__ = ("after", "cmdid", "command", "number", "parts", "reply", "started")

    def __init__(self, number: int, cmdid: str, command: Command | None, started: float) -> None:
        self.number = number
        self.cmdid = cmdid
        self.command = command
        self.started = started
        self.parts = 0
        """For a command that goes to several matches: how many have yet to answer."""
        self.reply: str | None = None
        self.after = ""
        """Updates that must not overtake the reply."""


class Replies:
    """Replies go out in the order of their commands, and no update overtakes an earlier reply."""

    __slots__ = ("_out", "_runtime", "_transport", "_updates", "slots")

    def __init__(self, runtime: Runtime, transport: asyncio.WriteTransport) -> None:
        self.slots: list[Slot] = []
        self._runtime = runtime
        self._transport = transport
        self._out = ""
        self._updates = 0

    def find(self, number: int) -> Slot | None:
        """The command with this number, if it is still unanswered."""
        for slot in self.slots:
            if slot.number == number and slot.reply is None:
                return slot
        return None

    def answer(self, slot: Slot, reply: str) -> None:
        """Give a command its reply, line ending included."""
        slot.reply = reply
        slots = self.slots
        while slots and (ready := slots[0].reply) is not None:
            self.write(ready + slots.pop(0).after)

    def update(self, match: str, payload: str, behind: Slot | None = None) -> None:
        """Send an UPD, after every reply that has been given and after `behind`."""
        self._updates += 1
        line = f"UPD u{self._updates} {match} {payload}\r\n"
        for slot in reversed(self.slots):
            if slot.reply is not None or slot is behind:
                slot.after += line
                return
        self.write(line)

    def write(self, text: str) -> None:
        if not self._out:
            self._runtime.after_turn(self.flush)
        self._out += text

    def flush(self) -> None:
        text, self._out = self._out, ""
        if text and not self._transport.is_closing():
            self._transport.write(text.encode())


def ok(cmdid: str, match: str = "", payload: str = "") -> str:
    if match and payload:
        return f"OK {cmdid} {match} {payload}\r\n"
    return f"OK {cmdid} {match or payload}\r\n" if match or payload else f"OK {cmdid}\r\n"


def error(cmdid: str, code: str, sentence: str) -> str:
    return f"ERROR {cmdid} {code} {escape(sentence)}\r\n"
