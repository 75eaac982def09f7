"""Two players who play one drawn match after another.

They speak the text protocol themselves, because `tictac.client` would cost more than the server.
"""

import asyncio
import secrets
from collections import Counter
from dataclasses import dataclass, field
from time import monotonic
from typing import cast

from tictac.bench.histogram import Histogram

CELLS = (1, 2, 3, 5, 4, 6, 8, 7, 9)
DRAW = b"board=XOX/XOO/OXX"
MAX_LINE = 1 << 16
PAUSE_AFTER_ERROR = 1.0


@dataclass
class Score:
    """What all pairs have seen. `sentences` has one example of each error."""

    latencies: Histogram = field(default_factory=Histogram)
    errors: Counter[str] = field(default_factory=Counter)
    sentences: dict[str, str] = field(default_factory=dict)

    def fail(self, code: str, sentence: str) -> None:
        self.errors[code] += 1
        self.sentences.setdefault(code, sentence)


class Seat(asyncio.Protocol):
    """One player's connection. `refusal` becomes the reason that it could not log in, or ""."""

    def __init__(self, pair: "Pair") -> None:
        self.refusal: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        self.closed = asyncio.Event()
        self.transport: asyncio.Transport | None = None
        self._pair = pair
        self._pending = b""
        self._farewell = "The server closed a connection."

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self.send(b"CON c bench-%s" % secrets.token_hex(6).encode())

    def connection_lost(self, exc: Exception | None) -> None:
        self.closed.set()
        if not self.refusal.done():
            self.refusal.set_result(self._farewell)
        else:
            self._pair.lose(self._farewell)

    def send(self, line: bytes) -> None:
        if self.transport is not None and not self.transport.is_closing():
            self.transport.write(line + b"\r\n")

    def data_received(self, data: bytes) -> None:
        *lines, self._pending = (self._pending[:MAX_LINE] + data).split(b"\r\n")
        for line in lines:
            kind, cmdid, word, rest, *_ = [*line.split(b" ", 3), b"", b"", b""]
            if rest.startswith(b"event=closing"):
                reason = _text(rest).removeprefix("event=closing ")
                self._farewell = f"The server closed a connection, with {reason}."
            elif not self.refusal.done():
                alien = "That is not a tictac server."
                self.refusal.set_result({b"OK": "", b"ERROR": _text(rest)}.get(kind, alien))
            elif kind == b"UPD":
                self._pair.updated(word, rest)
            elif kind == b"ERROR":
                self._pair.refused(_text(word), _text(rest))
            elif cmdid != b"m":
                self._pair.seated(self, word, rest)


class Pair:
    """A move's latency runs from when it was due until the opponent has it.

    Moves fall due on a fixed schedule, so a server that stalls can't hide that by slowing the load.
    With a pace of 0, each is due when the one before has arrived.
    """

    def __init__(self, score: Score, pace: float, public: bool) -> None:
        self.seats = (Seat(self), Seat(self))
        self.score = score
        self.asked = 0.0
        """If not 0: when the command that is still unanswered was sent."""
        self._pace = pace
        self._new = b"NEW n" if public else b"NEW n private=yes"
        self._match = b""
        self._moves = 0
        self._due = 0.0
        self._timer: asyncio.TimerHandle | None = None
        self._stopped = False

    def begin(self, first_move: float) -> None:
        self._due = first_move
        self._create()

    def stop(self) -> None:
        """Resign and free the names. The server then closes both connections."""
        self._stopped, self.asked = True, 0.0
        self._cancel()
        for seat in self.seats:
            seat.send(b"BYE m")

    def seated(self, seat: Seat, match: bytes, state: bytes) -> None:
        if seat is self.seats[0]:
            self._match, self._moves = match, 0
            code = [word for word in state.split() if word.startswith(b"code=")]
            self._ask(1, b" ".join([b"ACC a", match, *code]))

    def updated(self, match: bytes, payload: bytes) -> None:
        if self._stopped or match != self._match or not payload.startswith(b"event=stateChanged"):
            return
        now, self.asked = monotonic(), 0.0
        if self._moves:
            self.score.latencies.add(now - self._due)
            self._due += self._pace
        if self._moves == len(CELLS):
            if DRAW not in payload:
                self.score.fail("wrong_state", "A match did not end as it was played.")
            self._create()
        elif self._pace and self._due > now:
            self._timer = asyncio.get_running_loop().call_later(self._due - now, self._move)
        else:
            self._move()

    def refused(self, code: str, sentence: str) -> None:
        """Give the match up, and start another after a pause."""
        if self._stopped or (not self._match and not self.asked):
            return
        self.score.fail(code, sentence)
        if self._match:
            self.seats[0].send(b"PLA m %s resign" % self._match)
        self._match, self.asked = b"", 0.0
        self._cancel()
        self._timer = asyncio.get_running_loop().call_later(
            PAUSE_AFTER_ERROR, self.begin, monotonic() + PAUSE_AFTER_ERROR + self._pace
        )

    def lose(self, sentence: str) -> None:
        if not self._stopped:
            self.score.fail("disconnected", sentence)
            self.stop()

    def _create(self) -> None:
        self._match = b""
        self._ask(0, self._new)

    def _move(self) -> None:
        now = monotonic()
        self._due = min(self._due, now) if self._pace else now  # Timers may ring a little early.
        self._ask(self._moves % 2, b"PLA m %s %d" % (self._match, CELLS[self._moves]))
        self._moves += 1

    def _ask(self, seat: int, line: bytes) -> None:
        if not self._stopped:
            self.asked = monotonic()
            self.seats[seat].send(line)

    def _cancel(self) -> None:
        if self._timer is not None:
            self._timer.cancel()


def _text(data: bytes) -> str:
    return data.decode(errors="replace")
