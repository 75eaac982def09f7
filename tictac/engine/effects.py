"""Records what each change did to its match, and reads a chapter from those records alone.

No rule of the game runs here, so what is read is what the players saw, whatever the rules are now.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Final

from msgspec.structs import replace

from tictac.engine import deltas, replay, seating
from tictac.engine.events import (
    ChallengeDeclined,
    Change,
    Closed,
    Effect,
    Joined,
    Left,
    LogEntry,
    LoggedResult,
    Played,
    Registered,
    Snapshot,
    TimedOut,
    Unnumbered,
)
from tictac.engine.leaving import KEPT_LEAVERS
from tictac.engine.state import MatchState, Player

UNKNOWN: Final = "unknown"
"""The `reason` of a finished match whose result was not stored, and can no longer be replayed."""


@dataclass(frozen=True, slots=True)
class LoggedStep:
    """A match as its log records it, after a change or, with none, at the chapter's opening."""

    change: Change | None
    match: MatchState
    """Its `state` is None."""
    data: bytes | None
    """The game's state as it was encoded, if it was."""
    latest: bytes
    """The last state that was encoded, at this step or before it."""
    exact: bool = True
    """False from the first change that has no Effect. `match` is then partly a guess."""


def with_effect(
    change: Change, match: MatchState, data: bytes | None, earlier: bytes, at: int = 0
) -> Change:
    """The change as it is stored. `data` is the game's state, and `earlier` the last one stored."""
    state = deltas.shorten(earlier, data) if data and len(data) > deltas.SMALL else data
    if type(change) is Played and not (
        match.reason or match.clocks or match.offers or match.creator
    ):
        effect = Effect(state, match.seq, match.lap, match.turn, match.round)
        return Played(change.seat, change.move, change.key, effect, at)
    result = seats = None
    if match.reason:
        result = LoggedResult(match.winners, match.scores, match.reason, match.ending)
    if type(change) is Joined or not (type(change) is Played or isinstance(change, Unnumbered)):
        seats = tuple([it and replace(it, keys=(), moves=()) for it in match.seats])
    timed = match.clocks, match.offers, match.creator
    effect = Effect(state, match.seq, match.lap, match.turn, match.round, result, seats, *timed)
    if match.leavers and isinstance(change, Left | TimedOut):
        effect = replace(effect, leavers=tuple(it for it in match.leavers if it.seq == match.seq))
    return replace(change, effect=effect, at=at)


def steps(events: Sequence[LogEntry]) -> Iterator[LoggedStep]:
    """A chapter's opening, and then each of its changes."""
    opening, *rest = events
    assert isinstance(opening, Snapshot)
    match, earlier, exact = replay.without_state(opening), opening.state, True
    yield LoggedStep(None, match, earlier, earlier)
    for change in rest:
        if isinstance(change, Snapshot | Closed):
            return
        match, exact = after(match, change), exact and change.effect is not None
        state = change.effect.state if change.effect else None
        data = deltas.restore(earlier, state) if isinstance(state, deltas.Delta) else state
        earlier = earlier if data is None else data
        yield LoggedStep(change, match, data, earlier, exact)


def after(match: MatchState, change: Change) -> MatchState:
    """The match after a stored change, without the game's state."""
    return _apply(match, change, change.effect) if change.effect else _guess(match, change)


def is_finished(events: Sequence[LogEntry]) -> bool:
    """Whether a match's last chapter records its result."""
    last = next((it for it in reversed(events) if not isinstance(it, Closed)), None)
    if isinstance(last, Snapshot):
        return bool(last.match) and replay.without_state(last).phase == "finished"
    return last is not None and last.effect is not None and last.effect.result is not None


def agree(recorded: MatchState, replayed: MatchState) -> bool:
    """Whether two matches are the same, the game's own state apart."""
    return replace(replayed, state=recorded.state, departed=recorded.departed) == recorded


def with_unknown_result(match: MatchState) -> MatchState:
    """A match that is known to have ended, but not how."""
    scores = (0.0,) * len(match.seats)
    return replace(match, phase="finished", turn=(), round=None, scores=scores, reason=UNKNOWN)


def _guess(match: MatchState, change: Change) -> MatchState:
    """As much as a change with no Effect tells by itself: who sat down, and who played what."""
    seats, phase = list(match.seats), match.phase
    match change:
        case Joined(player, name, _, bot) if match.seat_of(player) is None:
            # Whether a leaver's seat was freed is not known, so it is the last to be given out.
            left = [seat for seat, it in enumerate(seats) if it in match.departed]
            seat = next(iter([seat for seat, it in enumerate(seats) if not it] + left), len(seats))
            seats[seat : seat + 1] = [Player(player, name, bot)]
        case Played(seat, move, key):
            phase = "playing"
            if seat < len(seats) and (holder := seats[seat]):
                seats[seat] = holder.with_move(key, move)
        case Left(seat) if seat < len(seats) and (holder := seats[seat]):
            match = replace(match, departed=(*match.departed[1 - KEPT_LEAVERS :], holder))
            if phase == "waiting" and seat:
                seats = [*seats[:seat], *seats[seat + 1 :], None]
        case Joined() | Left():
            pass
        case _:
            phase = "playing"
    phase = "playing" if all(seats) else phase
    return replace(
        match, state=None, seats=tuple(seats), seq=match.seq + 1, phase=phase, turn=(), round=None
    )


def _apply(match: MatchState, change: Change, effect: Effect) -> MatchState:
    seats, departed = list(match.seats), match.departed
    if isinstance(change, Played | Left) and (holder := seats[change.seat]):
        move = change.move if isinstance(change, Played) and effect.seq != match.seq else None
        seats[change.seat] = holder.with_move(change.key, move)
    if effect.seats is not None:
        held = {it.id: it for it in seats if it}
        seats = [it and replace(held.pop(it.id, it), role=it.role) for it in effect.seats]
        departed = (*departed, *held.values())[-KEPT_LEAVERS:]
    match = replace(
        match,
        state=None,
        seats=tuple(seats),
        departed=departed,
        seq=effect.seq,
        lap=effect.lap,
        turn=effect.turn,
        round=effect.round,
        phase="playing" if effect.lap else "waiting",
        clocks=effect.clocks,
        offers=effect.offers,
        creator=effect.creator,
    )
    for leaver in effect.leavers:
        match = match.with_leaver(leaver)
    if type(change) is ChallengeDeclined:
        match = seating.without_invited(match, change.name)
    elif type(change) is Registered:
        match = seating.with_account(match, change.seat)
    if (it := effect.result) is None:
        return match
    return replace(
        match,
        phase="finished",
        winners=it.winners,
        scores=it.scores,
        reason=it.reason,
        ending=it.ending,
    )
