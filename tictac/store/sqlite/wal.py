"""Tells a damaged write-ahead log from one whose last write was only cut short.

SQLite treats the first bad frame as the end of the log, and silently drops every commit after it.
That is right after a power cut, but in any other case it loses acknowledged moves. The layout is
described under "The Write-Ahead Log" in SQLite's documentation of its file format.
"""

import struct
from collections.abc import Iterator
from typing import BinaryIO

_HEADER = struct.Struct(">IIII8sII")
_FRAME = struct.Struct(">II8sII")
_WORD_ORDER = {0x377F0682: "<II", 0x377F0683: ">II"}


def hides_commits(wal: BinaryIO) -> bool:
    """Whether SQLite would drop a commit that had reached the disk."""
    header = wal.read(_HEADER.size)
    if not wal.read(1):
        return False
    magic, _, page_size, _, salt, *sums = _HEADER.unpack(header)
    order = _WORD_ORDER.get(magic)
    if order is None or _checksum(order, header[:24], [0, 0]) != sums:
        return True
    wal.seek(_HEADER.size)
    broken = after_commit = False
    for valid, commits in _frames(wal, order, page_size, salt, sums):
        # SQLite writes the frame after a commit only once that commit is synced. So a valid frame
        # here shows that the earlier bad frame was once whole on the disk.
        if broken and after_commit and valid:
            return True
        broken |= not valid
        after_commit = commits
    return False


def _frames(
    wal: BinaryIO, order: str, page_size: int, salt: bytes, sums: list[int]
) -> Iterator[tuple[bool, bool]]:
    """For each frame: whether its salt and checksum are valid, and whether it ends a commit."""
    size = _FRAME.size + page_size
    while len(frame := wal.read(size)) == size:
        _, commit_size, its_salt, *its_sums = _FRAME.unpack_from(frame)
        covered = frame[:8] + frame[_FRAME.size :]
        yield its_salt == salt and _checksum(order, covered, sums) == its_sums, commit_size > 0
        sums = its_sums


def _checksum(order: str, data: bytes, start: list[int]) -> list[int]:
    first, second = start
    for even, odd in struct.iter_unpack(order, data):
        first = (first + even + second) & 0xFFFFFFFF
        second = (second + odd + first) & 0xFFFFFFFF
    return [first, second]
