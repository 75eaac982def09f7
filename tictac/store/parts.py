"""How the SQLite and PostgreSQL stores turn a match's log into rows, and back. No I/O.

Each chapter is stored as numbered *parts*, and each match has one *head*, which says where its log
ends. A stored part is never changed. Its checksum also covers its match, chapter and number, so a
part that is altered, misplaced or missing is reported as damage, and never read as a shorter match.
"""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import msgspec

from tictac.engine.events import Closed, LogEntry, Snapshot, decode_events, encode_events
from tictac.store.base import Batch, Chapter, Sleeper

KEPT_CHAPTERS = 1000
"""Chapters kept for each match. Earlier ones are dropped, so an endless match can't fill a disk."""

LAST_CHAPTER = 2**31 - 1
"""The highest chapter number that fits PostgreSQL's `integer`."""

Logs: TypeAlias = dict[str, list[LogEntry]]
"""Events by match id, each list in the order in which the events happened."""

_decode_sleeper = msgspec.msgpack.Decoder(Sleeper).decode


class Head(NamedTuple):
    """Where a match's log ends: its last chapter, and how many parts that has."""

    match: str
    game: str
    chapter: int
    parts: int
    closed: bool


class Part(NamedTuple):
    """Some consecutive events of one chapter, encoded and with a checksum in front."""

    match: str
    chapter: int
    number: int
    events: bytes


def add_checksum(place: str, payload: bytes) -> bytes:
    """Put a checksum before the payload. It also covers `place`, which names the payload's row."""
    return zlib.crc32(payload, zlib.crc32(place.encode())).to_bytes(4) + payload


def strip_checksum(place: str, checked: object) -> bytes:
    """The payload that `add_checksum` was given for `place`. Raises ValueError if it is damaged."""
    if not isinstance(checked, bytes) or add_checksum(place, checked[4:]) != checked:
        raise ValueError("fails its checksum")
    return checked[4:]


def to_record(sleeper: Sleeper) -> bytes:
    """A sleeper as it is stored, with a checksum."""
    return add_checksum(f"sleeper {sleeper.match}", msgspec.msgpack.encode(sleeper))


def from_record(match: str, record: object) -> Sleeper | None:
    """The sleeper that `to_record` was given, or None if the record is damaged."""
    try:
        return _decode_sleeper(strip_checksum(f"sleeper {match}", record))
    except (ValueError, msgspec.DecodeError):
        return None


def from_records(rows: Iterable[Iterable[Any]]) -> list[Sleeper]:
    """The sleepers in these rows, each an id and a record. Damaged ones are left out."""
    return [sleeper for row in rows if (sleeper := from_record(*row))]


def to_logs(batch: Batch, logs: Logs) -> Logs:
    """Append each of the batch's events to its match's list in `logs`, and return `logs`."""
    for match, event in batch:
        if match in logs:
            logs[match].append(event)
        else:
            logs[match] = [event]
    return logs


def to_rows(logs: Logs, heads: Mapping[str, Head]) -> tuple[list[Head], list[Part]]:
    """The heads and parts to write in order to append `logs`. `heads` are the ones now stored."""
    new_heads, parts = [], []
    for match, events in logs.items():
        _, game, chapter, count, _ = heads.get(match) or (match, "", -1, 0, False)
        for run in _runs(events):
            if type(opening := run[0]) is Snapshot:
                game, chapter, count = opening.game, max(opening.chapter, chapter + 1), 0
            checked = add_checksum(f"{match} {chapter} {count}", encode_events(run))
            parts.append(Part(match, chapter, count, checked))
            count += 1
        new_heads.append(Head(match, game, chapter, count, type(events[-1]) is Closed))
    return new_heads, parts


def from_rows(head: Head, parts: Sequence[Part]) -> Chapter:
    """Join parts, in the order given, into a Chapter. If they are faulty, its `damage` says how."""
    try:
        return Chapter(head.match, _events(head, parts), head.closed)
    except ValueError as error:
        return Chapter(head.match, (), head.closed, damage=f"its stored log {error}")


def last_chapters(heads: Iterable[Head], parts: Iterable[Part]) -> list[Chapter]:
    """The last chapter of each match, from the parts of all those chapters in any order."""
    found: dict[str, list[Part]] = {}
    for part in parts:
        found.setdefault(part.match, []).append(part)
    return [from_rows(head, sorted(found.get(head.match, ()))) for head in heads]


def too_long(parts: Iterable[Part]) -> list[tuple[str, int]]:
    """The matches that these parts take past KEPT_CHAPTERS, each with the last chapter to drop."""
    return [
        (part.match, part.chapter - KEPT_CHAPTERS)
        for part in parts
        if part.chapter >= KEPT_CHAPTERS and part.number == 0
    ]


def _runs(events: list[LogEntry]) -> list[list[LogEntry]]:
    """Split the events before each Snapshot, so that every run lies within one chapter."""
    if len(events) == 1:
        return [events]
    runs: list[list[LogEntry]] = []
    for event in events:
        if type(event) is Snapshot or not runs:
            runs.append([event])
        else:
            runs[-1].append(event)
    return runs


def _events(head: Head, parts: Sequence[Part]) -> list[LogEntry]:
    last = parts[-1].chapter if parts else None
    if last is None or (last >= head.chapter and (last, len(parts)) != (head.chapter, head.parts)):
        raise ValueError("is incomplete")
    events: list[LogEntry] = []
    for number, part in enumerate(parts):
        payload = strip_checksum(f"{head.match} {part.chapter} {number}", part.events)
        try:
            events += decode_events(payload)
        except msgspec.DecodeError:
            raise ValueError("has an entry that this release can't read") from None
    if type(events[0]) is not Snapshot:
        raise ValueError("does not start with a snapshot")
    return events
