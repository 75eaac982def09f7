"""An open link to another node. The messages of one loop turn go out as one msgpack frame."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Final

import msgspec

from tictac.actors.runtime import Runtime
from tictac.cluster.frames import FrameStream
from tictac.cluster.handshake import NodeHello
from tictac.cluster.messages import LinkMessage, union_of

log = logging.getLogger(__name__)

MAX_UNSENT: Final = 64 << 20
"""The most bytes that may wait to be sent. A peer that falls further behind is disconnected."""

_encode: Final = msgspec.msgpack.Encoder().encode
_AnyMessage: Any = union_of(LinkMessage)
_decode: Callable[[bytes], list[LinkMessage]] = msgspec.msgpack.Decoder(list[_AnyMessage]).decode


def decode(frame: bytes) -> list[LinkMessage] | None:
    """A frame's messages, or None if it is anything else."""
    try:
        return _decode(frame)
    except (ValueError, RecursionError, msgspec.DecodeError):
        return None


@dataclass(eq=False)
class NodeLink:
    """A link to one node. Messages arrive in the order sent, or else the link goes down."""

    _runtime: Runtime
    stream: FrameStream
    hello: NodeHello
    _route: Callable[[LinkMessage], None]
    _outgoing: list[LinkMessage] = field(default_factory=list)
    _reads: int = 0
    _silent: int = 0

    def send(self, message: LinkMessage) -> None:
        if not self._outgoing:
            self._runtime.after_turn(self.flush)
        self._outgoing.append(message)

    def flush(self) -> None:
        messages, self._outgoing = self._outgoing, []
        if messages and not self.stream.closed:
            self._write(messages)
            if self.stream.transport.get_write_buffer_size() > MAX_UNSENT:
                self._fail("is not keeping up")

    def receive(self, frame: bytes) -> None:
        messages = decode(frame)
        if messages is None:
            self._fail("sent an unreadable frame")
            return
        for message in messages:
            try:
                self._route(message)
            except Exception:
                log.exception("A message from %s could not be handled.", self.hello.address)

    def send_heartbeat(self) -> None:
        """Show the peer that this node is alive, with a frame that holds no message."""
        self._write([])

    def silent_checks(self) -> int:
        """How many calls of this method in a row have found that nothing new has arrived.

        Counting checks rather than seconds keeps a node that was itself paused from declaring its
        peers down.
        """
        self._silent = self._silent + 1 if self._reads == self.stream.reads else 0
        self._reads = self.stream.reads
        return self._silent

    def _write(self, messages: list[LinkMessage]) -> None:
        """Write messages as one frame.

        If they can't be encoded or are too large, try each half, so that only a bad message is
        lost.
        """
        try:
            frame = _encode(messages)
        except (TypeError, ValueError, OverflowError) as error:
            cause = f"encoding it raises {type(error).__name__}"
        else:
            if len(frame) <= self.stream.max_frame:
                self.stream.write(frame)
                return
            cause = f"its {len(frame)} bytes are over the frame limit"
        if len(messages) > 1:
            self._write(messages[: len(messages) // 2])
            self._write(messages[len(messages) // 2 :])
        else:
            log.error("A message (%s) was dropped: %s.", type(messages[0]).__name__, cause)

    def _fail(self, cause: str) -> None:
        log.warning("%s %s, so its link is closed.", self.hello.address, cause)
        self.stream.abort()
