"""An open link to another node: typed messages, one msgpack frame a loop turn."""

import logging
from collections.abc import Callable

import msgspec

from tictac.actors.runtime import Runtime
from tictac.cluster.handshake import Hello
from tictac.cluster.wire import Wire
from tictac.messages import Message

log = logging.getLogger(__name__)

MAX_UNSENT = 64 << 20

_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(list[Message]).decode


def decode(frame: bytes) -> list[Message] | None:
    """A frame's messages, or None if it is anything else."""
    try:
        messages: list[Message] = _decode(frame)
    except (ValueError, RecursionError, msgspec.DecodeError):
        return None
    return messages


class Link:
    """Messages arrive in the order sent, or the link goes down."""

    def __init__(
        self, runtime: Runtime, wire: Wire, hello: Hello, route: Callable[[Message], None]
    ) -> None:
        self.wire = wire
        self.hello = hello
        self._runtime = runtime
        self._route = route
        self._outgoing: list[Message] = []
        self._reads = 0
        self._silent = 0

    def send(self, message: Message) -> None:
        if not self._outgoing:
            self._runtime.after_turn(self.flush)
        self._outgoing.append(message)

    def flush(self) -> None:
        messages, self._outgoing = self._outgoing, []
        if messages and not self.wire.closed:
            self._write(messages)
            if self.wire.transport.get_write_buffer_size() > MAX_UNSENT:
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

    def silent_checks(self) -> int:
        """How many calls in a row have found nothing new.

        Counting checks rather than seconds keeps a node that was paused from blaming its peers.
        """
        self._silent = self._silent + 1 if self._reads == self.wire.reads else 0
        self._reads = self.wire.reads
        return self._silent

    def _write(self, messages: list[Message]) -> None:
        """Halve what won't make a frame, so that one bad message costs no others."""
        try:
            frame = _encode(messages)
        except (TypeError, ValueError, OverflowError) as error:
            cause = f"encoding it raises {type(error).__name__}"
        else:
            if len(frame) <= self.wire.max_frame:
                self.wire.write(frame)
                return
            cause = f"its {len(frame)} bytes are over the frame limit"
        if len(messages) > 1:
            self._write(messages[: len(messages) // 2])
            self._write(messages[len(messages) // 2 :])
        else:
            log.error("A message (%s) was dropped: %s.", type(messages[0]).__name__, cause)

    def _fail(self, cause: str) -> None:
        log.warning("%s %s, so its link is closed.", self.hello.address, cause)
        self.wire.abort()
