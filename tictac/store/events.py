"""The entries of a match's log. These classes are the stored format: add, but never reorder.

A log is a run of chapters. Each opens with a Snapshot, so any chapter replays on its own, and
recovery reads only the last.
"""

from typing import TypeAlias

import msgspec
from msgspec import Struct


class _Entry(Struct, frozen=True, array_like=True, gc=False):
    pass


class Snapshot(_Entry, frozen=True, tag=0):
    """The whole match as a chapter opens. Chapter 0 records its creation."""

    chapter: int
    game: str
    version: int
    table: bytes
    state: bytes


class Joined(_Entry, frozen=True, tag=1):
    """Somebody took a seat. `bot` is a bot's level, and empty for a person."""

    player: str
    name: str
    options: dict[str, str] = {}
    bot: str = ""


class Begun(_Entry, frozen=True, tag=2):
    """The creator started the match before it was full."""


class Played(_Entry, frozen=True, tag=3):
    """A move was accepted, as its player typed it."""

    seat: int
    move: str
    key: str = ""


class Left(_Entry, frozen=True, tag=4):
    """A player resigned, or stayed away for the whole grace period."""

    seat: int
    reason: str
    key: str = ""


class TimedOut(_Entry, frozen=True, tag=5):
    """The clock ran out for everybody whose turn it was."""


class Closed(_Entry, frozen=True, tag=6):
    """The match is over and nobody waits to be told, so no node need run it again."""


Change: TypeAlias = Joined | Begun | Played | Left | TimedOut
Event: TypeAlias = Snapshot | Change | Closed

encode_events = msgspec.msgpack.Encoder().encode
decode_events = msgspec.msgpack.Decoder(list[Event]).decode
