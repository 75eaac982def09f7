"""Tables to snapshots, and logs back to tables."""

from collections.abc import Iterator, Sequence

import msgspec
from msgspec.structs import replace

from tictac.matches import referee
from tictac.matches.table import Table
from tictac.rules.game import AnyGame
from tictac.rules.refusal import Refusal
from tictac.store.events import Change, Closed, Event, Snapshot

CHAPTER_EVENTS = 256
"""A new chapter opens after this many events, which bounds the time that recovery takes."""

_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(Table).decode


class ReplayError(Exception):
    """The log does not fit the installed rules."""


def snapshot(game: AnyGame, table: Table, chapter: int) -> Snapshot:
    """The event that opens a chapter with this table."""
    bare = _encode(replace(table, state=None))
    return Snapshot(chapter, game.name, game.version, bare, game.encode(table.state))


def replay(game: AnyGame, events: Sequence[Event]) -> Iterator[tuple[Change | None, Table]]:
    """The table as a chapter opens, then each change with the table that it led to."""
    opening, *rest = events
    if not isinstance(opening, Snapshot):
        raise ReplayError("its log does not start with a snapshot")
    if opening.version != game.version:
        raise ReplayError(f"it follows version {opening.version} of the rules, not {game.version}")
    table = replace(_decode(opening.table), state=game.decode(opening.state))
    yield None, table
    for event in rest:
        if isinstance(event, Snapshot | Closed):
            return
        after = referee.apply(game, table, event)
        if isinstance(after, Refusal):
            # The reason may quote a secret move, so it stays out of the logs.
            raise ReplayError(f"the rules now refuse change {table.seq + 1} ({after.code})")
        table = after
        yield event, table


def rebuild(game: AnyGame, events: Sequence[Event]) -> Table:
    """The table at the end of a chapter."""
    *_, (_, table) = replay(game, events)
    return table
