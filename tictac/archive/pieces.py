"""Turns a chapter of a log into compressed pieces of a bounded size, and back. No I/O."""

import zlib
from collections.abc import Iterator, Sequence

import msgspec

from tictac.archive.requests import LogPiece
from tictac.engine.events import LogEntry, decode_events, encode_events
from tictac.store.base import Chapter

SLICE_BYTES = 1 << 16
"""Compressing this much takes a millisecond or two."""


def compress(events: Sequence[LogEntry]) -> Iterator[bytes]:
    """The events as one zlib stream. Each step is short, so that other work can run between two."""
    encoded, compressor = memoryview(encode_events(events)), zlib.compressobj()
    for start in range(0, len(encoded), SLICE_BYTES):
        yield compressor.compress(encoded[start : start + SLICE_BYTES])
    yield compressor.flush()


def cut(chapter: int, compressed: bytes, size: int) -> list[LogPiece]:
    starts = range(0, len(compressed), size)
    return [
        LogPiece(chapter, number, len(starts), compressed[start : start + size])
        for number, start in enumerate(starts)
    ]


def join(match: str, pieces: Sequence[LogPiece]) -> Chapter:
    """The chapter that the pieces were cut from. zlib's checksum shows whether they are whole."""
    try:
        events = decode_events(zlib.decompress(b"".join(piece.data for piece in pieces)))
    except (zlib.error, msgspec.DecodeError):
        events = []
    damage = "" if events else "its archived log can't be read"
    return Chapter(match, events, closed=True, damage=damage)
