"""How the durable stores lay a log out in rows. No I/O.

A match has one head, which says where its log ends, and each chapter is a run of numbered parts.
Parts are only ever added. Each has a checksum that covers its place too, so a part that is
altered, misplaced or missing shows as damage and never as a shorter match.
"""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

import msgspec

from tictac.store.base import Batch, Chapter
from tictac.store.events import Closed, Event, Snapshot, decode_events, encode_events

KEPT_CHAPTERS = 1000
"""Earlier chapters are dropped, so that a match that never ends can't fill the disk."""

LAST_CHAPTER = 2**31 - 1

Logs: TypeAlias = dict[str, list[Event]]


class Head(NamedTuple):
    """Where a match's log ends: its last chapter, and how many parts that has."""

    match: str
    game: str
    chapter: int
    parts: int
    closed: bool


class Part(NamedTuple):
    """Some consecutive events of one chapter, sealed."""

    match: str
    chapter: int
    number: int
    events: bytes


def seal(place: str, payload: bytes) -> bytes:
    """The payload behind a checksum of itself and of where it belongs."""
    return zlib.crc32(payload, zlib.crc32(place.encode())).to_bytes(4) + payload


def unseal(place: str, sealed: object) -> bytes:
    """What was sealed for this place. Raises ValueError for anything else."""
    if not isinstance(sealed, bytes) or seal(place, sealed[4:]) != sealed:
        raise ValueError("fails its checksum")
    return sealed[4:]


def gather(batch: Batch, logs: Logs) -> Logs:
    """Add each of the batch's events to its match's log."""
    for match, event in batch:
        if match in logs:
            logs[match].append(event)
        else:
            logs[match] = [event]
    return logs


def cut(logs: Logs, heads: Mapping[str, Head]) -> tuple[list[Head], list[Part]]:
    """The new heads and parts that add these logs to matches that now end at `heads`."""
    moved, parts = [], []
    for match, events in logs.items():
        _, game, chapter, count, _ = heads.get(match) or (match, "", -1, 0, False)
        for run in _runs(events):
            if type(opening := run[0]) is Snapshot:
                game, chapter, count = opening.game, max(opening.chapter, chapter + 1), 0
            sealed = seal(f"{match} {chapter} {count}", encode_events(run))
            parts.append(Part(match, chapter, count, sealed))
            count += 1
        moved.append(Head(match, game, chapter, count, type(events[-1]) is Closed))
    return moved, parts


def bind(head: Head, parts: Sequence[Part]) -> Chapter:
    """The chapter that these parts make, in this order, or what is wrong with them."""
    try:
        return Chapter(head.match, _events(head, parts), head.closed)
    except ValueError as error:
        return Chapter(head.match, (), head.closed, damage=f"its stored log {error}")


def bind_last(heads: Iterable[Head], parts: Iterable[Part]) -> list[Chapter]:
    """The last chapter of each match, from the parts of all those chapters in any order."""
    found: dict[str, list[Part]] = {}
    for part in parts:
        found.setdefault(part.match, []).append(part)
    return [bind(head, sorted(found.get(head.match, ()))) for head in heads]


def outgrown(parts: Iterable[Part]) -> list[tuple[str, int]]:
    """The matches that these parts make too long, each with the last chapter that it must drop."""
    return [
        (part.match, part.chapter - KEPT_CHAPTERS)
        for part in parts
        if part.chapter >= KEPT_CHAPTERS and part.number == 0
    ]


def _runs(events: list[Event]) -> list[list[Event]]:
    if len(events) == 1:
        return [events]
    runs: list[list[Event]] = []
    for event in events:
        if type(event) is Snapshot or not runs:
            runs.append([event])
        else:
            runs[-1].append(event)
    return runs


def _end(parts: Sequence[Part]) -> tuple[int, int]:
    return parts[-1].chapter, len(parts)


def _events(head: Head, parts: Sequence[Part]) -> list[Event]:
    if not parts or (
        parts[-1].chapter >= head.chapter and _end(parts) != (head.chapter, head.parts)
    ):
        raise ValueError("is incomplete")
    events: list[Event] = []
    for number, part in enumerate(parts):
        payload = unseal(f"{head.match} {part.chapter} {number}", part.events)
        try:
            events += decode_events(payload)
        except msgspec.DecodeError:
            raise ValueError("has an entry that this release can't read") from None
    if type(events[0]) is not Snapshot:
        raise ValueError("does not start with a snapshot")
    return events
