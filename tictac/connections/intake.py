"""A connection's input: the lines that wait their turn."""

import asyncio

from tictac.protocol.lines import TIMING_MARK, LineReader

MAX_WAITING = 256
MAX_UNSENT_FOR_A_MARK = 1 << 16
UNTERMINATED_OPENING = b"CON 0 "
UNTERMINATED_WAIT = 0.2


class Intake:
    """Stops reading from a client that is far ahead of its replies.

    The original Erlang client never ends a line. It is known by its first read, and by the
    silence that follows; from then on each read is one line, until a line ending shows up.
    """

    __slots__ = ("_opened", "_paused", "_reader", "_transport", "_unterminated", "due", "lines")

    def __init__(self, transport: asyncio.Transport) -> None:
        self.lines: list[bytes] = []
        """The next line is last."""
        self.due = 0.0
        """If not 0: when silence will show that this is the client that ends no line."""
        self._transport = transport
        self._reader = LineReader()
        self._opened = False
        self._unterminated = False
        self._paused = False

    def feed(self, data: bytes, now: float) -> None:
        if not self._opened or self.due or self._unterminated:
            data = self._terminate(data, now)
        # Acknowledgements of updates are half of a typical client's lines, and need nothing.
        waiting, self.lines = self.lines, []
        for line in reversed(self._reader.feed(data)):
            if line[:3] != b"OK ":
                self.lines.append(line)
        if waiting:
            self.lines += waiting
        if self._reader.mark_wanted:
            self._send_mark()
        if len(self.lines) > MAX_WAITING and not self._paused:
            self._paused = True
            self._transport.pause_reading()

    def take(self) -> None:
        """The next line has been dealt with."""
        self.lines.pop()
        if self._paused and not self.lines and not self._transport.is_closing():
            self._paused = False
            self._transport.resume_reading()

    def is_empty(self) -> bool:
        return not self.lines and not self.due

    def give_up_waiting(self, now: float) -> None:
        """No line ending followed the opening, so none is coming."""
        self.due = 0.0
        self.feed(b"\n", now)
        self._unterminated = True

    def discard(self) -> None:
        """Drop what waits, and read on, so that the client's close is noticed."""
        if self.lines:
            del self.lines[1:]
            self.take()

    def _send_mark(self) -> None:
        self._reader.mark_wanted, transport = False, self._transport
        if not transport.is_closing() and transport.get_write_buffer_size() < MAX_UNSENT_FOR_A_MARK:
            transport.write(TIMING_MARK)

    def _terminate(self, data: bytes, now: float) -> bytes:
        ended = b"\n" in data or b"\r" in data
        suspect = not self._opened and not ended and data.startswith(UNTERMINATED_OPENING)
        self.due = now + UNTERMINATED_WAIT if suspect else 0.0
        self._opened = True
        self._unterminated = self._unterminated and not ended
        return data + b"\n" if self._unterminated else data
