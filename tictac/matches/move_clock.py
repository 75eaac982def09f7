"""When each seat's time for its move began, in a match that keeps no Clocks in its log."""

from msgspec import Struct

from tictac.engine import timing
from tictac.engine.events import Change, Played, TimedOut
from tictac.engine.state import MatchState
from tictac.rules.game import AnyGame, Seat


class MoveClock(Struct, frozen=True, gc=False):
    """The time of the last restart, and that of each seat that has been to move for longer."""

    started: float
    earlier: dict[Seat, float] | None = None

    def start_of(self, seat: Seat) -> float:
        return self.earlier.get(seat, self.started) if self.earlier else self.started

    def after(
        self, game: AnyGame, change: Change, before: MatchState, match: MatchState, now: float
    ) -> "MoveClock":
        """The clock after a change that restarts it, except for those who are still to move."""
        if match.round is not None or not before.turn:
            return MoveClock(now)
        acted: tuple[Seat, ...] = ()
        if type(change) is Played:
            acted = (change.seat,)
        elif type(change) is TimedOut:
            acted = change.seats or before.turn
        ran = timing.on_the_clock(game, before)
        waiting = (seat for seat in match.turn if seat in ran and seat not in acted)
        return MoveClock(now, {seat: self.start_of(seat) for seat in waiting} or None)
