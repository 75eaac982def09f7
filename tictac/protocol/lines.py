"""Turns a client's bytes into lines, handling telnet's commands and the backspace key."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import Final

MAX_LINE: Final = 4096
"""The longest line, in bytes."""

_IAC, _SB, _SE, _WILL, _DO, _TIMING_MARK = 255, 250, 240, 251, 253, 6
_INTERRUPT, _ARE_YOU_THERE, _ERASE_CHARACTER, _ERASE_LINE = 244, 246, 247, 248
TIMING_MARK: Final = bytes([_IAC, _WILL, _TIMING_MARK])
"""After Ctrl-C, telnet asks for this (RFC 860), and shows no output until it arrives."""
STILL_HERE: Final = b"# Yes, the server is here.\r\n"
_BOM: Final = b"\xef\xbb\xbf"
_LEFT_OVER: Final = b"\x03\x04\x15\x1d\xf2\xff"
"""What telnet may leave before a line: Ctrl-C, D, U or ], or half of a Synch behind a proxy."""
_special: Final = re.compile(rb"[\x00\x03\x04\x08\x15\x1d\x7f\xef\xf2\xff]").search
_pieces: Final = re.compile(rb"[\r\n\x00\x08\x7f]|[^\r\n\x00\x08\x7f]+").findall


class _Telnet(Enum):
    """Where the reader is within a telnet command."""

    DATA = auto()
    COMMAND = auto()
    OPTION = auto()
    WANTED_OPTION = auto()
    SUBNEGOTIATION = auto()
    SUBNEGOTIATION_COMMAND = auto()


class LineReader:
    """Yields non-empty lines without their endings.

    A line that is too long comes out once, as its first MAX_LINE + 1 bytes.
    """

    __slots__ = ("_negotiated", "_pending", "_skipping", "_telnet", "answers")

    def __init__(self) -> None:
        self.answers = b""
        """The answers that telnet's commands have asked for, each once. The caller empties it."""
        self._pending = b""
        self._skipping = False
        self._telnet = _Telnet.DATA
        self._negotiated = 0

    def feed(self, data: bytes) -> list[bytes]:
        """The lines that these bytes complete."""
        if (
            data[-1:] == b"\n"
            and len(data) <= MAX_LINE
            and not (self._pending or self._skipping or self._negotiated or _special(data))
            and all(lines := data.splitlines())
        ):
            return lines
        lines = []
        for piece in self._split(data):
            if line := self._take(piece):
                lines.append(line)
        return lines

    def _take(self, piece: bytes | None) -> bytes:
        if piece is None:
            self._pending, self._skipping = b"", False
            return b""
        if piece in (b"\r", b"\n"):
            line, self._pending, self._skipping = self._pending, b"", False
            return line.lstrip(_LEFT_OVER).removeprefix(_BOM)
        if self._skipping or piece == b"\x00":
            return b""
        if piece in (b"\x08", b"\x7f"):
            self._pending = _without_last_character(self._pending)
            return b""
        self._pending += piece
        if len(self._pending) <= MAX_LINE:
            return b""
        line, self._pending, self._skipping = self._pending[: MAX_LINE + 1], b"", True
        return line

    def _split(self, data: bytes) -> Iterator[bytes | None]:
        """Runs of text and single controls, without telnet's commands. None erases the line."""
        if not self._negotiated and _IAC not in data:
            yield from _pieces(data)
            return
        kept = bytearray()
        for byte in data:
            if (text := self._negotiate(byte)) is None:
                yield from (*_pieces(bytes(kept)), None)
                kept.clear()
            else:
                kept += text
            self._negotiated = 0 if self._telnet is _Telnet.DATA else self._negotiated + 1
            if self._negotiated > MAX_LINE:  # Junk opened a subnegotiation that will never end.
                self._telnet, self._negotiated = _Telnet.DATA, 0
        yield from _pieces(bytes(kept))

    def _negotiate(self, byte: int) -> bytes | None:
        """Step through RFC 854's commands. Returns whatever is data, or None to erase the line."""
        state, self._telnet = self._telnet, _Telnet.DATA
        if state is _Telnet.DATA:
            if byte != _IAC:
                return bytes([byte])
            self._telnet = _Telnet.COMMAND
        elif state is _Telnet.COMMAND:
            return self._command(byte)
        elif state is _Telnet.WANTED_OPTION and byte == _TIMING_MARK:
            self._owe(TIMING_MARK)
        elif state is _Telnet.SUBNEGOTIATION:
            self._telnet = _Telnet.SUBNEGOTIATION_COMMAND if byte == _IAC else state
        elif state is _Telnet.SUBNEGOTIATION_COMMAND and byte != _SE:
            self._telnet = _Telnet.SUBNEGOTIATION
        return b""

    def _command(self, byte: int) -> bytes | None:
        if byte == _IAC:
            return b"\xff"
        if byte < 236:  # No command has this number, so keep both bytes as data.
            return bytes([_IAC, byte])
        if byte in (_INTERRUPT, _ERASE_LINE):
            return None
        if byte == _ERASE_CHARACTER:
            return b"\x08"
        if byte == _ARE_YOU_THERE:
            self._owe(STILL_HERE)
        elif byte == _SB:
            self._telnet = _Telnet.SUBNEGOTIATION
        elif byte >= _WILL:
            self._telnet = _Telnet.WANTED_OPTION if byte == _DO else _Telnet.OPTION
        return b""

    def _owe(self, answer: bytes) -> None:
        if answer not in self.answers:
            self.answers += answer


def _without_last_character(text: bytes) -> bytes:
    """Apply a backspace. A byte that is not UTF-8, such as a Latin-1 letter, is one character."""
    last = text[-4:].decode(errors="surrogateescape")[-1:]
    return text.removesuffix(last.encode(errors="surrogateescape"))
