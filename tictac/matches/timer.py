"""When a running match's waits end, on this node's own clock."""

import math
from typing import Final

from tictac.engine import timing
from tictac.engine.events import Change, TimedOut
from tictac.engine.state import MatchState
from tictac.matches import kept_clocks
from tictac.matches.context import MatchContext
from tictac.matches.move_clock import MoveClock
from tictac.rules.game import AnyGame, Seat

KEEP_RESULT: Final = 14 * 24 * 3600.0
"""Seconds for which a finished match with no grace period waits to tell a player its result."""


class MatchTimer:
    """Reads a match's Clocks if it has any, and otherwise the plain move clock kept here."""

    __slots__ = ("_context", "move_clock")

    def __init__(self, context: MatchContext, move_clock: MoveClock) -> None:
        self._context = context
        self.move_clock = move_clock

    def restart(self) -> None:
        self.move_clock = MoveClock(self._context.runtime.now())

    def grace_deadline(self, match: MatchState, since: float) -> float:
        """When the match stops waiting for a player who has been away since then."""
        over = match.grace == math.inf and match.phase == "finished"
        return self._deadline(since, KEEP_RESULT if over else match.grace)

    def clock_deadline(self, match: MatchState) -> float | None:
        """When a clock first runs out for somebody, or the waiting match expires."""
        if match.clocks is not None:
            left = kept_clocks.until_due(match, self._context.uptime)
            return None if left is None else self._context.runtime.now() + left
        if match.clock and match.phase == "playing":
            clock = self.move_clock
            if clock.earlier is None or not match.turn:
                return self._deadline(clock.started, match.clock)
            return self._deadline(min(map(clock.start_of, match.turn)), match.clock)
        return None

    def timeout(self, game: AnyGame, match: MatchState) -> Change:
        """The change for those whose time is up."""
        if match.clocks is not None:
            return kept_clocks.timeout(match)
        left = self.move_times(match, self.move_clock)
        awaited = timing.on_the_clock(game, match)
        least = min((left[seat] for seat in awaited), default=0.0)
        seats = tuple(seat for seat in awaited if left[seat] == least)
        return TimedOut(() if seats == match.turn else seats)

    def move_times(self, match: MatchState, clock: MoveClock) -> dict[Seat, float]:
        """The seconds on the plain move clock of each seat that is to move."""
        now = self._context.runtime.now()
        ends = {seat: self._deadline(clock.start_of(seat), match.clock) for seat in match.turn}
        return {seat: max(0.0, end - now) for seat, end in ends.items()}

    def time_left(self, match: MatchState, seat: Seat) -> float:
        """The most seconds that a seat which is to move could take."""
        if match.clocks is None:
            return match.clock or math.inf
        kept = kept_clocks.as_of_now(match, self._context.uptime)
        return kept_clocks.time_left(match, kept).get(seat, math.inf) / 1000

    def _deadline(self, start: float, seconds: float) -> float:
        """When a wait ends. Time in which this node or its store was stalled does not count."""
        context = self._context
        return max(start, context.runtime.alarms.awake_since, context.journal.ready_since) + seconds
