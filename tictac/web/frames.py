"""Turns a psocket's lines into WebSocket frames (RFC 6455), with states compressed."""

from typing import Final

from tictac.web.compression import CompressorPool, StateCompressor

STATE_KEY: Final = b'"currentBoard":'
"""Only states are compressed. Their sizes then tell nothing of a token, or of what is said."""
_TEXT: Final = 0x81
_COMPRESSED_TEXT: Final = 0xC1


class FrameWriter:
    """One connection's frames."""

    def __init__(self, pool: CompressorPool, window_bits: int, remembers: bool) -> None:
        """`window_bits` is 0 unless the client has asked for compression."""
        self._compressor = StateCompressor(pool, window_bits, remembers) if window_bits else None

    def frames(self, lines: bytes) -> bytes:
        """A text frame for each line. Every line must end with CR LF."""
        parts: list[bytes] = []
        start = 0
        while (end := lines.find(b"\n", start)) > 0:
            line, kind, start = lines[start : end - 1], _TEXT, end + 1
            if self._compressor is not None and STATE_KEY in line:
                line, kind = self._compressor.compress(line), _COMPRESSED_TEXT
            parts.append(_header(kind, len(line)))
            parts.append(line)
        return b"".join(parts)

    def close(self) -> None:
        if self._compressor is not None:
            self._compressor.close()


def _header(kind: int, size: int) -> bytes:
    if size < 126:
        return (kind << 8 | size).to_bytes(2, "big")
    if size < 1 << 16:
        return (kind << 24 | 126 << 16 | size).to_bytes(4, "big")
    return bytes([kind, 127]) + size.to_bytes(8, "big")
