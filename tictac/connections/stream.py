"""From a transport's callbacks to a psocket's mailbox."""

import asyncio
from collections.abc import Callable
from enum import Enum, auto
from typing import Any, cast

from tictac.actors.actor import Ref


class Signal(Enum):
    """What a psocket hears of its connection, beside the bytes."""

    END_OF_INPUT = auto()
    CONGESTED = auto()
    CLEAR = auto()
    CLOSED = auto()
    GO_ON = auto()


class Stream(asyncio.Protocol):
    """Starts a psocket when the connection is made, and feeds it."""

    __slots__ = ("_psocket", "_start")

    def __init__(self, start: Callable[[asyncio.Transport], Ref[Any]]) -> None:
        self._start = start

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._psocket = self._start(cast(asyncio.Transport, transport))
        del self._start

    def data_received(self, data: bytes) -> None:
        self._psocket.cast(data)

    def eof_received(self) -> bool:
        self._psocket.cast(Signal.END_OF_INPUT)
        return True

    def pause_writing(self) -> None:
        self._psocket.cast(Signal.CONGESTED)

    def resume_writing(self) -> None:
        self._psocket.cast(Signal.CLEAR)

    def connection_lost(self, exc: Exception | None) -> None:
        self._psocket.cast(Signal.CLOSED)
