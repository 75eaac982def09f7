"""Compresses the states that go to WebSockets (RFC 7692). Observers of a match share the work.

A state mostly repeats the one before, which the receiver still has in its window.
"""

import zlib
from collections import OrderedDict, deque
from typing import Any, Final

LEVEL: Final = 3
MEMORY_LEVEL: Final = 6
RECENT_STATES: Final = 4
"""How many states are kept, to notice that one goes to several connections."""


class _RecentState:
    """A line from its third word on, which is the same for every observer of a match."""

    def __init__(self, number: int, text: bytes) -> None:
        self.number, self.text = number, text
        self.forms: dict[tuple[int, int, int], bytes] = {}
        """The text compressed, for each window size, earlier state and length of two words."""


class CompressorPool:
    """Keeps the compressors of the connections that were sent a state most recently.

    A compressor remembers the last states, which takes 170 KiB. A connection that loses its
    compressor gets a new one, which only makes its next frame larger.
    """

    def __init__(self, size: int) -> None:
        self.size = size
        self._compressors: OrderedDict[StateCompressor, Any] = OrderedDict()
        self._recent: deque[_RecentState] = deque(maxlen=RECENT_STATES)
        self._states = 0

    def __len__(self) -> int:
        return len(self._compressors)

    def take(self, owner: "StateCompressor", window_bits: int) -> Any:
        if (compressor := self._compressors.pop(owner, None)) is None:
            compressor = zlib.compressobj(LEVEL, zlib.DEFLATED, -window_bits, MEMORY_LEVEL)
            if len(self._compressors) >= self.size:
                self._compressors.popitem(last=False)
        self._compressors[owner] = compressor
        return compressor

    def release(self, owner: "StateCompressor") -> None:
        self._compressors.pop(owner, None)

    def repeated(self, line: bytes, start: int) -> _RecentState | None:
        """The state that the line has from `start` on, if another line has just had it too."""
        for it in self._recent:
            if len(it.text) == len(line) - start and line.endswith(it.text):
                return it
        self._states += 1
        self._recent.append(_RecentState(self._states, line[start:]))
        return None


class StateCompressor:
    """Compresses one connection's states. If its client `remembers`, each may refer to the last."""

    def __init__(self, pool: CompressorPool, window_bits: int, remembers: bool) -> None:
        self._pool, self._window_bits, self._remembers = pool, window_bits, remembers
        self._shared_number, self._shared_text = 0, b""
        """The state with which the client's window ends, if that state was a shared one."""

    def compress(self, line: bytes) -> bytes:
        start = line.find(b" ", line.find(b" ") + 1) + 1
        if (state := self._pool.repeated(line, start)) is not None:
            return _stored_block(line[:start]) + self._shared_form(state, start)
        self._shared_number, self._shared_text = 0, b""
        flush = zlib.Z_SYNC_FLUSH if self._remembers else zlib.Z_FULL_FLUSH
        return _deflate(self._pool.take(self, self._window_bits), line, flush)

    def close(self) -> None:
        self._pool.release(self)

    def _shared_form(self, state: _RecentState, start: int) -> bytes:
        self._pool.release(self)  # Its own compressor will not know of this state.
        bits = self._window_bits
        if (form := state.forms.get(key := (bits, self._shared_number, start))) is None:
            # The first two words differ between clients. No line has a line feed, so nothing
            # refers to the bytes that stand in for them.
            window = self._shared_text + b"\n" * start
            compressor = zlib.compressobj(LEVEL, zlib.DEFLATED, -bits, MEMORY_LEVEL, zdict=window)
            form = state.forms[key] = _deflate(compressor, state.text, zlib.Z_SYNC_FLUSH)
        if self._remembers:
            self._shared_number, self._shared_text = state.number, state.text
        return form


def _deflate(compressor: Any, text: bytes, flush: int) -> bytes:
    packed: bytes = compressor.compress(text) + compressor.flush(flush)
    return packed[:-4]  # The receiver puts the end of the flush back.


def _stored_block(text: bytes) -> bytes:
    """A few bytes as a block of deflate that is not compressed (RFC 1951, 3.2.4)."""
    return (len(text) << 8 | (len(text) ^ 0xFFFF) << 24).to_bytes(5, "little") + text
