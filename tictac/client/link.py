"""One connection: it pairs replies with commands, and notices when the server falls silent."""

import asyncio
import contextlib
import itertools
from collections.abc import Awaitable, Callable
from typing import Any, Protocol, TypeAlias

import msgspec

from tictac.client.errors import Refused
from tictac.client.forms import Reply
from tictac.client.spelling import free_text

Opener: TypeAlias = Callable[[], Awaitable[tuple[asyncio.StreamReader, asyncio.StreamWriter]]]
"""Makes a connection to a node, as `tictac.gateway.Door.connect` does."""

TICKS = 7
"""Silence is counted in ticks, so that time in which this process stood still is not counted."""
TICKS_BEFORE_PING = 3

_decode = msgspec.json.Decoder(dict[str, Any]).decode


class LinkLost(Exception):
    """The connection ended before the reply came, so the command may or may not have run."""


class Listener(Protocol):
    """Hears replies and updates in the order in which they arrive."""

    def replied(self, verb: str, match: str, data: dict[str, Any]) -> Reply: ...

    def updated(self, match: str, data: dict[str, Any]) -> None: ...


class Link:
    """Once `closed` is set, `reason` says why, and `elsewhere` where the server said to go."""

    def __init__(
        self,
        reader: asyncio.StreamReader,
        writer: asyncio.StreamWriter,
        listener: Listener,
        silence: float,
    ) -> None:
        self.closed = asyncio.Event()
        self.reason = ""
        self.elsewhere: list[str] = []
        self._writer = writer
        self._listener = listener
        self._numbers = itertools.count(1)
        self._waiting: dict[str, tuple[str, asyncio.Future[Reply]]] = {}
        self._loop = asyncio.get_running_loop()
        self._tick_length = silence / TICKS
        self._quiet = 0
        self._timer = self._loop.call_later(self._tick_length, self._tick)
        self._reading = asyncio.create_task(self._read(reader))

    def send(self, verb: str, *words: str) -> asyncio.Future[Reply]:
        """Write a command at once. Its future may fail with Refused or LinkLost, or be ignored."""
        future: asyncio.Future[Reply] = self._loop.create_future()
        if self.closed.is_set() or self._writer.is_closing():
            self.close("lost")
            _fail(future, LinkLost())
            return future
        if not self._waiting:
            self._quiet = 0
        cmdid = str(next(self._numbers))
        self._waiting[cmdid] = verb, future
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
            _fail(future, LinkLost())

    def _tick(self) -> None:
        self._timer = self._loop.call_later(self._tick_length, self._tick)
        self._quiet += 1
        if self._waiting and self._quiet >= TICKS:
            self.close("silent")
        elif not self._waiting and self._quiet >= TICKS_BEFORE_PING:
            self.send("PNG")

    async def _read(self, reader: asyncio.StreamReader) -> None:
        try:
            with contextlib.suppress(OSError, EOFError):
                while not self.closed.is_set():
                    self._hear((await reader.readuntil()).decode().rstrip("\r\n"))
        except (ValueError, msgspec.DecodeError, asyncio.LimitOverrunError):
            self.close("garbled")
        finally:
            self.close("lost")

    def _hear(self, line: str) -> None:
        self._quiet = 0
        kind, cmdid, rest = [*line.split(" ", 2), "", ""][:3]
        if kind == "UPD":
            return self._update(*_split(rest))
        if kind not in ("OK", "ERROR"):
            raise ValueError("This is not a tictac server.")
        if cmdid not in self._waiting:
            # Replies come in order, so one whose id could not be read is for the oldest command.
            cmdid = next(iter(self._waiting), "")
        if not cmdid:
            return None
        verb, future = self._waiting[cmdid]
        if kind == "ERROR":
            code, _, reason = rest.partition(" ")
            _fail(future, Refused(code, reason))
        else:
            reply = self._listener.replied(verb, *_split(rest))
            if not future.done():
                future.set_result(reply)
        del self._waiting[cmdid]
        return None

    def _update(self, match: str, data: dict[str, Any]) -> None:
        if data.get("event") == "closing":
            self.elsewhere = msgspec.convert(data.get("try", []), list[str])
            self.close(str(data.get("reason")))
        elif data:
            self._listener.updated(match, data)


def _split(rest: str) -> tuple[str, dict[str, Any]]:
    """The match and the JSON of a line; either may be absent."""
    before, brace, after = rest.partition("{")
    match = before.strip()
    return "" if match == "-" else match, _decode(brace + after) if brace else {}


def _fail(future: asyncio.Future[Reply], error: Exception) -> None:
    if not future.done():
        future.set_exception(error)
        future.exception()  # Whoever sent the command need not care.
