"""One connection: it pairs replies with commands, and notices when the server falls silent."""

import asyncio
import contextlib
import itertools
from collections.abc import Awaitable, Callable
from typing import Any, Protocol, TypeAlias

import msgspec

from tictac.client.errors import Refused
from tictac.client.quoting import free_text
from tictac.protocol.credentials import PASSWORD_DEADLINE
from tictac.protocol.forms import Reply
from tictac.system.network import Streams

Opener: TypeAlias = Callable[[], Awaitable[tuple[asyncio.StreamReader, asyncio.StreamWriter]]]
"""Makes a connection to a node, as `tictac.gateway.Door.connect` does."""

TICKS = 7
"""The `silence` timeout is counted in this many ticks.

Counting ticks rather than seconds leaves out time in which this process was paused.
"""
TICKS_BEFORE_PING = 3
"""An idle connection sends PNG after this many silent ticks."""
TICKS_FOR_PING = 5
"""How long that PNG may take. The server has been silent for some time already."""

_decode = msgspec.json.Decoder(dict[str, Any]).decode


class ConnectionLostError(Exception):
    """The connection ended before the reply came, so the command may or may not have run."""


class LineHandler(Protocol):
    """Receives replies and updates, in the order in which they arrive."""

    def replied(self, verb: str, match: str, data: dict[str, Any]) -> Reply: ...

    def updated(self, match: str, data: dict[str, Any]) -> None: ...


class ServerConnection:
    """One connection to a node.

    Once `closed` is set, `reason` says why, and `elsewhere` has any other nodes that the server
    suggested.
    """

    def __init__(self, streams: Streams, handler: LineHandler, silence: float) -> None:
        reader, self._writer = streams
        self.closed = asyncio.Event()
        self.reason = ""
        self.elsewhere: list[str] = []
        self.is_doubtful = False
        """Whether the server is unsure that the login which replaced this one is the later."""
        self._handler = handler
        self._numbers = itertools.count(1)
        self._waiting: dict[str, tuple[str, asyncio.Future[Reply]]] = {}
        self._loop = asyncio.get_running_loop()
        self.silence = silence
        self._quiet = 0
        self._hashing = ""
        """The id of the last command with a password, whose answer may take long."""
        self._timer = self._loop.call_later(silence / TICKS, self._tick)
        self._reading = asyncio.create_task(self._read(reader))

    def send(self, verb: str, *words: str) -> asyncio.Future[Reply]:
        """Write a command at once, and return a future for its reply, which may be ignored.

        The future may fail with Refused or ConnectionLostError.
        """
        future: asyncio.Future[Reply] = self._loop.create_future()
        if self.closed.is_set() or self._writer.is_closing():
            self.close("lost")
            _fail(future, ConnectionLostError())
            return future
        if not self._waiting:
            self._quiet = 0
        cmdid = str(next(self._numbers))
        self._waiting[cmdid] = verb, future
        has_password = any(word.startswith(("password=", "old=")) for word in words)
        if verb == "REG" or (has_password and verb != "MSG"):
            self._hashing = cmdid
        line = free_text(" ".join((verb, cmdid, *words)))
        self._writer.write(line.encode(errors="replace") + b"\n")
        return future

    def close(self, reason: str) -> None:
        if self.closed.is_set():
            return
        self.reason = reason
        self.closed.set()
        self._timer.cancel()
        self._reading.cancel()
        self._writer.transport.abort()
        waiting, self._waiting = self._waiting, {}
        for _, future in waiting.values():
            _fail(future, ConnectionLostError())

    def _tick(self) -> None:
        self._timer = self._loop.call_later(self.silence / TICKS, self._tick)
        self._quiet += 1
        allowance = (
            PASSWORD_DEADLINE / self.silence * TICKS if self._hashing in self._waiting else 0
        )
        if self._waiting and self._quiet >= TICKS + allowance:
            self.close("silent")
        elif not self._waiting and self._quiet >= TICKS_BEFORE_PING:
            self.send("PNG")
            self._quiet = TICKS - TICKS_FOR_PING

    async def _read(self, reader: asyncio.StreamReader) -> None:
        try:
            with contextlib.suppress(OSError, EOFError):
                while not self.closed.is_set():
                    self._on_line((await reader.readuntil()).decode().rstrip("\r\n"))
        except (ValueError, msgspec.DecodeError, asyncio.LimitOverrunError):
            self.close("garbled")
        finally:
            self.close("lost")

    def _on_line(self, line: str) -> None:
        self._quiet = 0
        kind, cmdid, rest = [*line.split(" ", 2), "", ""][:3]
        if kind == "UPD":
            self._update(*_split(rest))
        elif kind not in ("OK", "ERROR"):
            raise ValueError("This is not a tictac server.")
        elif self._waiting:
            # Replies come in order, so one whose id could not be read is for the oldest command.
            self._reply(kind, cmdid if cmdid in self._waiting else next(iter(self._waiting)), rest)

    def _reply(self, kind: str, cmdid: str, rest: str) -> None:
        verb, future = self._waiting[cmdid]
        if kind == "ERROR":
            code, _, reason = rest.partition(" ")
            _fail(future, Refused(code, reason))
        else:
            reply = self._handler.replied(verb, *_split(rest))
            if not future.done():
                future.set_result(reply)
        del self._waiting[cmdid]

    def _update(self, match: str, data: dict[str, Any]) -> None:
        if data.get("event") == "closing":
            self.elsewhere = msgspec.convert(data.get("try", []), list[str])
            self.is_doubtful = bool(data.get("doubtful"))
            self.close(str(data.get("reason")))
        elif data.get("event") == "loggedOut":
            self.close(str(data.get("cause")))
        elif data:
            self._handler.updated(match, data)


def _split(rest: str) -> tuple[str, dict[str, Any]]:
    """The match and the JSON of a line; either may be absent."""
    before, brace, after = rest.partition("{")
    match = before.strip()
    return "" if match == "-" else match, _decode(brace + after) if brace else {}


def _fail(future: asyncio.Future[Reply], error: Exception) -> None:
    if not future.done():
        future.set_exception(error)
        future.exception()  # Mark it as retrieved, so that asyncio logs nothing.
