"""Appends one match's events to its log, and decides when the log needs a new snapshot."""

from typing import Final

from tictac.engine import effects, replay
from tictac.engine.events import Begun, Change, Joined, Played, Snapshot, TimedOut
from tictac.engine.state import MatchState
from tictac.matches.journal import Journal, Outgoing
from tictac.rules.game import AnyGame

CHEAP_STEP: Final = 0.00015
"""Seconds. A change that takes less is mostly the server's own work, which no replay repeats."""
FINAL_SHARE: Final = 0.25
"""A match ends with a snapshot if its last chapter has used this share of a chapter's time."""


class LogWriter:
    """Keeps a match's last chapter quick to replay: for a takeover, and to be looked at."""

    __slots__ = (
        "_allowance", "_chapter", "_events", "_journal", "_round_trips", "_seconds", "_state",
        "has_registered",
    )  # fmt: skip

    def __init__(
        self, journal: Journal, opening: Snapshot, events: int = 0, state: bytes | None = None
    ) -> None:
        """For a log whose last chapter has this opening, that many events, and this last state."""
        self._journal, self._chapter, self._events = journal, opening.chapter, events
        self._state = opening.state if state is None else state
        """The game's state, as it was last stored."""
        self._allowance, self._seconds = replay.chapter_seconds(opening), 0.0
        """The seconds that the chapter's events may take, and those that they have."""
        self._round_trips: bool | None = None
        self.has_registered = False
        """Whether the last chapter is known to have a Registered."""

    @property
    def chapter(self) -> int:
        """The number of the last chapter."""
        return self._chapter

    def took(self, seconds: float, events: int = 1) -> None:
        """Count the time that events took to make or to replay."""
        self._seconds += min(seconds, events * self._allowance / replay.SHORTEST_CHAPTER)

    def append(
        self, game: AnyGame, change: Change, match: MatchState, outgoing: list[Outgoing], at: int
    ) -> None:
        """Store the change that led to `match`. If a snapshot is due and fails, store nothing."""
        may_be_due = (
            self._seconds or self._events >= replay.CHAPTER_EVENTS or type(change) is not Played
        )
        if may_be_due and self._is_snapshot_due(game, change, match):
            return self.open_chapter(game, change, match, outgoing, at)
        try:
            state = bytes(game.encode(match.state))
        except Exception:  # A short match of such a game can still be replayed from its start.
            state = None
        stored = effects.with_effect(change, match, state, self._state, at)
        self._events += 1
        if state is not None:
            self._state = state
        return self._journal.append(match.id, stored, outgoing)

    def _is_snapshot_due(self, game: AnyGame, change: Change, match: MatchState) -> bool:
        finished = match.phase == "finished"
        if self._events >= replay.CHAPTER_EVENTS and not finished:
            return True
        worthwhile = self._seconds >= self._allowance * (FINAL_SHARE if finished else 1)
        return (worthwhile or _is_misread(change, match)) and self._survives_snapshots(game, match)

    def _survives_snapshots(self, game: AnyGame, match: MatchState) -> bool:
        if self._round_trips is None:  # It is tried only once.
            self._round_trips = survives_snapshots(game, match)
        return self._round_trips

    def open_chapter(
        self,
        game: AnyGame,
        change: Change | None,
        match: MatchState,
        outgoing: list[Outgoing],
        at: int,
    ) -> None:
        """Store the change, if there is one, and a snapshot of `match`."""
        opening = replay.snapshot(game, match, self._chapter + 1, at)
        if change is not None:
            stored = effects.with_effect(change, match, opening.state, self._state, at)
            self._journal.append(match.id, stored)
        self.begin(match.id, opening, outgoing)

    def begin(self, match: str, opening: Snapshot, outgoing: list[Outgoing]) -> None:
        """Store the snapshot that opens the next chapter."""
        self._journal.append(match, opening, outgoing)
        self._chapter, self._events, self._seconds = opening.chapter, 0, 0.0
        self.has_registered = False
        self._allowance, self._state = replay.chapter_seconds(opening), opening.state


def _is_misread(change: Change, match: MatchState) -> bool:
    """Whether the first release would replay the change wrongly, unless a snapshot spares it that.

    It takes some seats' timeout for everybody's, and leaves the creator in the first seat.
    """
    if match.terms is not None and match.terms.seat and isinstance(change, Joined | Begun):
        return match.phase == "playing"
    return type(change) is TimedOut and bool(change.seats) and match.clocks is None


def survives_snapshots(game: AnyGame, match: MatchState) -> bool:
    """Whether the state comes back whole from `encode` and `decode`.

    A short match of a game for which it does not can still be replayed from its start.
    """
    try:
        return bool(game.decode(game.encode(match.state)) == match.state)
    except Exception:
        return False
