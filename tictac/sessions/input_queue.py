"""A connection's input: the lines that are waiting to be run."""

import asyncio
from dataclasses import dataclass, field
from typing import Final

from tictac.protocol.lines import LineReader
from tictac.system.environment import Now

MAX_WAITING: Final = 256
"""Reading pauses while more than this many lines are waiting."""
MAX_UNSENT_FOR_TELNET: Final = 1 << 16
"""telnet's commands are not answered while this many bytes are waiting to go out."""
UNTERMINATED_OPENING: Final = b"CON 0 "
UNTERMINATED_WAIT: Final = 0.2
"""Seconds to wait for a line ending after UNTERMINATED_OPENING."""


@dataclass(slots=True)
class InputQueue:
    """Splits input into lines and queues them. Stops reading if the client is too far ahead.

    The original Erlang client sends no line endings. It is recognised by a first read that starts
    with UNTERMINATED_OPENING and is followed by silence. From then on each read counts as one line,
    until a line ending arrives.
    """

    _transport: asyncio.Transport
    _now: Now
    lines: list[bytes] = field(default_factory=list)
    """The waiting lines in reverse order, so that the next one is last."""
    due: float = 0.0
    """If not 0, the time at which to conclude that this client sends no line endings."""
    _reader: LineReader = field(default_factory=LineReader)
    _opened: bool = False
    _unterminated: bool = False
    _paused: bool = False

    def feed(self, data: bytes) -> None:
        if not self._opened or self.due or self._unterminated:
            data = self._terminate(data)
        # Drop acknowledgements of updates. They are half of a typical client's lines.
        waiting, self.lines = self.lines, []
        for line in reversed(self._reader.feed(data)):
            if not line.startswith(b"OK "):
                self.lines.append(line)
        if waiting:
            self.lines += waiting
        if self._reader.answers:
            self._answer_telnet()
        if len(self.lines) > MAX_WAITING and not self._paused:
            self._paused = True
            self._transport.pause_reading()

    def take(self) -> None:
        """Remove the next line, which has been started, and resume reading if it was the last."""
        self.lines.pop()
        if self._paused and not self.lines and not self._transport.is_closing():
            self._paused = False
            self._transport.resume_reading()

    def is_empty(self) -> bool:
        return not self.lines and not self.due

    def give_up_waiting(self) -> None:
        """No line ending followed the first read, so treat each read as one line."""
        self.due = 0.0
        self.feed(b"\n")
        self._unterminated = True

    def discard(self) -> None:
        """Drop the waiting lines, and resume reading, so that the client's close is noticed."""
        if self.lines:
            del self.lines[1:]
            self.take()

    def _answer_telnet(self) -> None:
        reader, transport = self._reader, self._transport
        if not transport.is_closing() and transport.get_write_buffer_size() < MAX_UNSENT_FOR_TELNET:
            transport.write(reader.answers)
        reader.answers = b""

    def _terminate(self, data: bytes) -> bytes:
        ended = b"\n" in data or b"\r" in data
        suspect = not self._opened and not ended and data.startswith(UNTERMINATED_OPENING)
        self.due = self._now() + UNTERMINATED_WAIT if suspect else 0.0
        self._opened = True
        self._unterminated = self._unterminated and not ended
        return data + b"\n" if self._unterminated else data
