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
    """The stream makes no sense from here on."""


class Players(Struct, frozen=True):
    """Who is in the game, a bit a seat. Nobody means that it is over."""

    mask: int


class Changes(Struct, frozen=True):
    """The Map frame: the new value of each cell that changed, by offset."""

    cells: Mapping[int, int]


class Message(Struct, frozen=True):
    """Text for the player in one seat."""

    seat: int
    text: bytes


Frame: TypeAlias = Players | Changes | Message


def initialize(rows: int, cols: int, cells: bytes) -> bytes:
    """What a daemon is sent first."""
    return struct.pack("<ii", rows, cols) + cells


def encode(frame: Frame) -> bytes:
    match frame:
        case Players(mask):
            return bytes([_PLAYERS | mask])
        case Changes(cells):
            body = b"".join(_change.pack(*change) for change in sorted(cells.items()))
            return _head.pack(_MAP, len(cells)) + body
        case Message(seat, text):
            return _head.pack(_MESSAGE | 1 << seat, len(text)) + text
        case _:
            assert_never(frame)


def decode(data: bytes | bytearray) -> tuple[Frame, int] | None:
    """The frame that `data` starts with, and its size; None until all of it is there.

    A frame is under 100 kB. Whether its offsets and text are acceptable is not judged here.
    """
    if not data:
        return None
    tag = data[0]
    if tag & ~PLAYER_BITS == _PLAYERS:
        return Players(tag & PLAYER_BITS), 1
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
        return Changes(dict(_change.iter_unpack(body))), size
    return Message(_RECIPIENTS[tag], body), size


def seats_in(bits: int) -> list[int]:
    """The players in a cell or in a Player frame."""
    return [seat for seat in range(MAX_PLAYERS) if bits >> seat & 1]
