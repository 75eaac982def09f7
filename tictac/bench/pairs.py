"""Two simulated players, who play the same drawn match over and over.

They speak the text protocol directly, because `tictac.client` would use more CPU than the server.
"""

import asyncio
import re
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

_is_for_members = re.compile(rb" club\.guests=no club\.signup=\w+$").search


@dataclass
class LoadStats:
    """The latencies and errors of all pairs. `examples` has one sentence for each error code."""

    latencies: Histogram = field(default_factory=Histogram)
    errors: Counter[str] = field(default_factory=Counter)
    examples: dict[str, str] = field(default_factory=dict)

    def fail(self, code: str, sentence: str) -> None:
        self.errors[code] += 1
        self.examples.setdefault(code, sentence)


class LoadConnection(asyncio.Protocol):
    """One player's connection. `refusal` resolves to why its login failed, or to "" on success."""

    def __init__(self, pair: "Pair") -> None:
        self.refusal: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        self.closed = asyncio.Event()
        self.transport: asyncio.Transport | None = None
        self._pair = pair
        self._pending = b""
        self._close_reason = "The server closed a connection."

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self.send(b"CON c bench-%s" % secrets.token_hex(6).encode())

    def connection_lost(self, exc: Exception | None) -> None:
        self.closed.set()
        if not self.refusal.done():
            self.refusal.set_result(self._close_reason)
        else:
            self._pair.on_disconnect(self._close_reason)

    def send(self, line: bytes) -> None:
        if self.transport is not None and not self.transport.is_closing():
            self.transport.write(line + b"\r\n")

    def data_received(self, data: bytes) -> None:
        *lines, self._pending = (self._pending[:MAX_LINE] + data).split(b"\r\n")
        for line in lines:
            kind, cmdid, word, rest, *_ = [*line.split(b" ", 3), b"", b"", b""]
            if rest.startswith(b"event=closing"):
                reason = _text(rest).removeprefix("event=closing ")
                self._close_reason = f"The server closed a connection, with {reason}."
            elif not self.refusal.done() and _is_for_members(line):
                self.refusal.set_result(
                    "That server is for members, and a run's players are guests."
                )
            elif not self.refusal.done():
                unknown = "That is not a tictac server."
                self.refusal.set_result({b"OK": "", b"ERROR": _text(rest)}.get(kind, unknown))
            elif kind == b"UPD":
                self._pair.on_update(word, rest)
            elif kind == b"ERROR":
                self._pair.on_error(_text(word), _text(rest))
            elif cmdid != b"m":
                self._pair.on_reply(self, word, rest)


class Pair:
    """Two players who play each other, and time their moves.

    A move's latency runs from when it was due until the opponent receives it. Moves fall due on a
    fixed schedule, so a server that stalls can't hide the stall by slowing the load. With a pace of
    0, each move is due when the one before has arrived.
    """

    def __init__(self, stats: LoadStats, pace: float, public: bool) -> None:
        self.connections = (LoadConnection(self), LoadConnection(self))
        self.stats = stats
        self.sent_at = 0.0
        """When the command that is still unanswered was sent, or 0 if there is none."""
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
        """Send BYE, which resigns and frees the names. The server then closes both connections."""
        self._stopped, self.sent_at = True, 0.0
        self._cancel()
        for connection in self.connections:
            connection.send(b"BYE m")

    def on_reply(self, connection: LoadConnection, match: bytes, state: bytes) -> None:
        """Handle the OK to NEW or ACC. Once the first player has made a match, the second joins."""
        if connection is self.connections[0]:
            self._match, self._moves = match, 0
            code = [word for word in state.split() if word.startswith(b"code=")]
            self._request(1, b" ".join([b"ACC a", match, *code]))

    def on_update(self, match: bytes, payload: bytes) -> None:
        if self._stopped or match != self._match or not payload.startswith(b"event=stateChanged"):
            return
        now, self.sent_at = monotonic(), 0.0
        if self._moves:
            self.stats.latencies.add(now - self._due)
            self._due += self._pace
        if self._moves == len(CELLS):
            if DRAW not in payload:
                self.stats.fail("wrong_state", "A match did not end as it was played.")
            self._create()
        elif self._pace and self._due > now:
            self._timer = asyncio.get_running_loop().call_later(self._due - now, self._move)
        else:
            self._move()

    def on_error(self, code: str, sentence: str) -> None:
        """Give the match up, and start another after a pause."""
        if self._stopped or (not self._match and not self.sent_at):
            return
        self.stats.fail(code, sentence)
        if self._match:
            self.connections[0].send(b"PLA m %s resign" % self._match)
        self._match, self.sent_at = b"", 0.0
        self._cancel()
        self._timer = asyncio.get_running_loop().call_later(
            PAUSE_AFTER_ERROR, self.begin, monotonic() + PAUSE_AFTER_ERROR + self._pace
        )

    def on_disconnect(self, sentence: str) -> None:
        if not self._stopped:
            self.stats.fail("disconnected", sentence)
            self.stop()

    def _create(self) -> None:
        self._match = b""
        self._request(0, self._new)

    def _move(self) -> None:
        now = monotonic()
        self._due = min(self._due, now) if self._pace else now  # Timers may fire a little early.
        self._request(self._moves % 2, b"PLA m %s %d" % (self._match, CELLS[self._moves]))
        self._moves += 1

    def _request(self, player: int, line: bytes) -> None:
        if not self._stopped:
            self.sent_at = monotonic()
            self.connections[player].send(line)

    def _cancel(self) -> None:
        if self._timer is not None:
            self._timer.cancel()


def _text(data: bytes) -> str:
    return data.decode(errors="replace")
