"""Makes a Snapshot of a MatchState, and rebuilds a MatchState from a log."""

from collections.abc import Iterator, Sequence

import msgspec
from msgspec.structs import replace

from tictac.engine import referee
from tictac.engine.events import Change, Closed, LogEntry, Snapshot
from tictac.engine.state import MatchState
from tictac.rules.added_names import is_added_game
from tictac.rules.game import AnyGame
from tictac.rules.refusal import Refusal

CHAPTER_EVENTS = 256
"""A new chapter opens after this many events, which bounds the time that recovery takes."""
CHAPTER_SECONDS = 0.008
"""One opens sooner if the events have taken this long to make, since replaying takes as long."""
SECONDS_A_BYTE = 1e-6
"""A larger snapshot has to save this much time for each of its bytes, which bounds the writing."""
SHORTEST_CHAPTER = 8
"""The fewest events in a chapter. A store keeps only so many chapters of a match's history."""

_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(MatchState).decode


class ReplayError(Exception):
    """The log does not fit the installed rules. The message is a clause, and has no secret."""


def snapshot(game: AnyGame, match: MatchState, chapter: int, at: int = 0) -> Snapshot:
    """The Snapshot that opens a chapter with this state of the match."""
    bare, state = _encode(replace(match, state=None)), bytes(game.encode(match.state))
    is_open, built_in = bool(game.open_information), is_added_game(game)
    return Snapshot(chapter, game.name, game.version, bare, state, is_open, at, built_in)


def without_state(opening: Snapshot) -> MatchState:
    """The match in a Snapshot, with None for the game's state."""
    return _decode(opening.match)


def chapter_seconds(opening: Snapshot) -> float:
    """For how long the events after this Snapshot may take, before the next one is due."""
    return max(CHAPTER_SECONDS, SECONDS_A_BYTE * (len(opening.match) + len(opening.state)))


def replay(game: AnyGame, events: Sequence[LogEntry]) -> Iterator[tuple[Change | None, MatchState]]:
    """Yield (None, the chapter's opening state), then each change with the state after it."""
    opening, *rest = events
    if not isinstance(opening, Snapshot):
        raise ReplayError("its log does not start with a snapshot")
    if opening.version != game.version:
        raise ReplayError(f"it follows version {opening.version} of the rules, not {game.version}")
    match = replace(_decode(opening.match), state=game.decode(opening.state))
    yield None, match
    for event in rest:
        if isinstance(event, Snapshot | Closed):
            return
        after = referee.apply(game, match, event)
        if isinstance(after, Refusal):
            # The reason may quote a secret move, so it stays out of the logs.
            raise ReplayError(f"the rules now refuse change {match.seq + 1} ({after.code})")
        match = after
        yield event, match


def rebuild(game: AnyGame, events: Sequence[LogEntry]) -> MatchState:
    """The state of the match at the end of a chapter."""
    *_, (_, match) = replay(game, events)
    return match
