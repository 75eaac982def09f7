"""From the bytes that telnet clients send to lines, however packets split them."""

import re
from enum import Enum, auto

MAX_LINE = 4096

_IAC, _SB, _SE, _WILL, _DO, _TIMING_MARK = 255, 250, 240, 251, 253, 6
TIMING_MARK = bytes([_IAC, _WILL, _TIMING_MARK])
_BOM = b"\xef\xbb\xbf"
_special = re.compile(rb"[\x00\x08\x7f\xef\xff]").search
_pieces = re.compile(rb"[\r\n\x00\x08\x7f]|[^\r\n\x00\x08\x7f]+").findall


class _Telnet(Enum):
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

    __slots__ = ("_negotiated", "_pending", "_skipping", "_telnet", "mark_wanted")

    def __init__(self) -> None:
        self.mark_wanted = False
        """After Ctrl-C, telnet asks for a TIMING_MARK (RFC 860), and shows nothing until then."""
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
        for piece in _pieces(self._drop_negotiation(data)):
            if line := self._take(piece):
                lines.append(line)
        return lines

    def _take(self, piece: bytes) -> bytes:
        if piece in (b"\r", b"\n"):
            line, self._pending, self._skipping = self._pending, b"", False
            return line.removeprefix(_BOM)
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

    def _drop_negotiation(self, data: bytes) -> bytes:
        if not self._negotiated and _IAC not in data:
            return data
        kept = bytearray()
        for byte in data:
            kept += self._negotiate(byte)
            self._negotiated = 0 if self._telnet is _Telnet.DATA else self._negotiated + 1
            if self._negotiated > MAX_LINE:  # Junk opened a subnegotiation that will never end.
                self._telnet, self._negotiated = _Telnet.DATA, 0
        return bytes(kept)

    def _negotiate(self, byte: int) -> bytes:
        """Step through RFC 854's commands, and return whatever is data."""
        state, self._telnet = self._telnet, _Telnet.DATA
        if state is _Telnet.DATA:
            if byte != _IAC:
                return bytes([byte])
            self._telnet = _Telnet.COMMAND
        elif state is _Telnet.COMMAND:
            if byte == _IAC:
                return b"\xff"
            if byte < 236:  # No command has this number, so it is text, if not UTF-8.
                return bytes([_IAC, byte])
            if byte == _SB:
                self._telnet = _Telnet.SUBNEGOTIATION
            elif byte >= _WILL:
                self._telnet = _Telnet.WANTED_OPTION if byte == _DO else _Telnet.OPTION
        elif state is _Telnet.WANTED_OPTION:
            self.mark_wanted |= byte == _TIMING_MARK
        elif state is _Telnet.SUBNEGOTIATION:
            self._telnet = _Telnet.SUBNEGOTIATION_COMMAND if byte == _IAC else state
        elif state is _Telnet.SUBNEGOTIATION_COMMAND and byte != _SE:
            self._telnet = _Telnet.SUBNEGOTIATION
        return b""


def _without_last_character(text: bytes) -> bytes:
    """A byte that is not UTF-8, as a Latin-1 terminal sends, counts as one character."""
    last = text[-4:].decode(errors="surrogateescape")[-1:]
    return text.removesuffix(last.encode(errors="surrogateescape"))
