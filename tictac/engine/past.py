"""The steps of a chapter as they were played, each with its state if today's rules can read it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec import Struct

from tictac.engine import effects, referee, replay, versions
from tictac.engine.effects import LoggedStep
from tictac.engine.events import Change, LogEntry, Snapshot
from tictac.engine.state import MatchState
from tictac.rules.game import AnyGame
from tictac.rules.refusal import Refusal


class Moment(Struct, frozen=True):
    """A match after a change or, with none, at the chapter's opening."""

    change: Change | None
    match: MatchState
    has_state: bool = False
    """Whether `match.state` is a state of today's game. If not, it is None."""


def moments(game: AnyGame | None, events: Sequence[LogEntry], last: int) -> Iterator[Moment]:
    """Each step of a chapter. `last` is the match's latest seq. No rule's exception gets out."""
    opening, moment = events[0], None
    assert isinstance(opening, Snapshot)
    for step in effects.steps(events):
        replayed = None
        if game is not None and game.version == opening.version:
            with suppress(Exception):
                replayed = _replayed(game, opening, moment, step.change)
        if step.exact or moment is None:
            moment = _recorded(game, opening.version, step, replayed)
        elif replayed is not None and (replayed.phase != "finished" or replayed.seq == last):
            moment = Moment(step.change, replayed, has_state=True)
        else:
            assert step.change is not None
            moment = Moment(step.change, effects.after(moment.match, step.change))
        yield moment


def _replayed(
    game: AnyGame, opening: Snapshot, before: Moment | None, change: Change | None
) -> MatchState | None:
    if before is None or change is None:
        return replay.rebuild(game, [opening])
    after = referee.apply(game, before.match, change) if before.has_state else None
    return None if isinstance(after, Refusal) else after


def _recorded(
    game: AnyGame | None, version: int, step: LoggedStep, replayed: MatchState | None
) -> Moment:
    if game is not None:
        with suppress(Exception):
            match, _ = versions.as_recorded(game, version, step, replayed)
            return Moment(step.change, match, has_state=True)
    return Moment(step.change, step.match)
