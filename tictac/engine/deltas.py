"""Stores an encoded state by how it differs from the one before, since most of it stays."""

import zlib

from msgspec import Struct

SMALL = 192
"""Up to this many bytes are stored as they are, since shortening them costs more than it saves."""
_BLOCK, _REACH = 8192, 8192
"""Deflate looks back only 32 KiB. So each block is packed against the old bytes within reach of it.

These two are part of the stored format.
"""
_RAW = -15
"""Deflate with no header or checksum. The store has its own."""


class Delta(Struct, frozen=True, array_like=True, gc=False):
    """New bytes: the old ones' first `head`, then `middle`, then the old ones' last `tail`."""

    head: int
    tail: int
    middle: bytes | list[bytes]
    """As it is, or in packed blocks."""


def shorten(old: bytes, new: bytes) -> Delta:
    """The Delta from which `restore` makes `new`, given `old`."""
    head = _shared_start(old, new)
    tail = _shared_start(old[head:][::-1], new[head:][::-1])
    middle = new[head : len(new) - tail]
    if len(middle) <= SMALL:
        return Delta(head, tail, middle)
    blocks = []
    for start in range(0, len(middle), _BLOCK):
        packer = zlib.compressobj(6, zlib.DEFLATED, _RAW, 6, zdict=_around(old, head + start))
        blocks.append(packer.compress(middle[start : start + _BLOCK]) + packer.flush())
    return Delta(head, tail, blocks)


def restore(old: bytes, delta: Delta) -> bytes:
    """The bytes that `shorten` was given."""
    head, middle = delta.head, delta.middle
    if isinstance(middle, list):
        middle = b"".join(
            zlib.decompressobj(_RAW, _around(old, head + number * _BLOCK)).decompress(block)
            for number, block in enumerate(middle)
        )
    return old[:head] + middle + old[len(old) - delta.tail :]


def _around(old: bytes, start: int) -> bytes:
    return old[max(0, start - _REACH) : start + _BLOCK + _REACH]


def _shared_start(one: bytes, other: bytes) -> int:
    """How many bytes the two have in common at their start."""
    low, high = 0, min(len(one), len(other))
    while low < high:
        middle = (low + high + 1) // 2
        if one.startswith(other[low:middle], low):
            low = middle
        else:
            high = middle - 1
    return low
