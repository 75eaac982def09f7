"""The original daemons' wire format, without I/O. Numbers are little-endian and signed."""

import struct
from collections.abc import Mapping
from typing import TypeAlias, assert_never

from msgspec import Struct

from goldchase.maps import MAX_PLAYERS

PLAYER_BITS = 0x1F
WALL, REAL_GOLD, FOOLS_GOLD = 0x20, 0x40, 0x80
MAX_TEXT = 249

_MAP, _MESSAGE, _PLAYERS = 0x00, 0x40, 0x80
_RECIPIENTS = {_MESSAGE | 1 << seat: seat for seat in range(MAX_PLAYERS)}
_head = struct.Struct("<Bh")
_change = struct.Struct("<hB")


class FrameError(ValueError):
    """The bytes are not a valid frame, so the rest of the stream can't be read."""


class PlayersFrame(Struct, frozen=True):
    """The Player frame: who is in the game, with one bit for each seat."""

    mask: int


class MapFrame(Struct, frozen=True):
    """The Map frame: the new value of each cell that changed, by offset."""

    cells: Mapping[int, int]


class MessageFrame(Struct, frozen=True):
    """The Message frame: text for the player in one seat."""

    seat: int
    text: bytes


Frame: TypeAlias = PlayersFrame | MapFrame | MessageFrame

GOODBYE = PlayersFrame(0)
"""The last frame that either side sends: a Player frame with no players, the byte 0x80."""


def initialize(rows: int, cols: int, cells: bytes) -> bytes:
    """The Initialize frame: the whole map, which is the first thing that a daemon is sent."""
    return struct.pack("<ii", rows, cols) + cells


def encode(frame: Frame) -> bytes:
    match frame:
        case PlayersFrame(mask):
            return bytes([_PLAYERS | mask])
        case MapFrame(cells):
            body = b"".join(_change.pack(*change) for change in sorted(cells.items()))
            return _head.pack(_MAP, len(cells)) + body
        case MessageFrame(seat, text):
            return _head.pack(_MESSAGE | 1 << seat, len(text)) + text
        case _:
            assert_never(frame)


def decode(data: bytes | bytearray) -> tuple[Frame, int] | None:
    """The frame that `data` starts with, and its size; None until all of it is there.

    A frame is under 100 kB. The caller must check its offsets and its text.
    """
    if not data:
        return None
    tag = data[0]
    if tag & ~PLAYER_BITS == _PLAYERS:
        return PlayersFrame(tag & PLAYER_BITS), 1
    if tag != _MAP and tag not in _RECIPIENTS:
        raise FrameError(f"No frame starts with {tag:#04x}.")
    if len(data) < _head.size:
        return None
    count = _head.unpack_from(data)[1]
    if count < 0:
        raise FrameError(f"A frame can't have a length of {count}.")
    size = _head.size + count * (_change.size if tag == _MAP else 1)
    if len(data) < size:
        return None
    body = bytes(data[_head.size : size])
    if tag == _MAP:
        return MapFrame(dict(_change.iter_unpack(body))), size
    return MessageFrame(_RECIPIENTS[tag], body), size
