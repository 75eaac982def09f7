"""Counts a board on which the dead stones are marked."""

from msgspec import Struct

from tictac import Seat
from tictac.games.go.points import Points, beside, connected
from tictac.games.go.rules import is_played_out
from tictac.games.go.seki import points_in_seki
from tictac.games.go.state import BLACK, PASS, WHITE, GoState


class GoCount(Struct, frozen=True):
    """The count of a board. Each pair has Black's value and then White's."""

    territory: tuple[Points, Points]
    prisoners: tuple[int, int]
    """The stones that each side has captured, and the dead ones that it takes off."""
    items: tuple[dict[str, float], dict[str, float]]
    """What each side's points are for."""

    @property
    def points(self) -> tuple[float, float]:
        return sum(self.items[BLACK].values()), sum(self.items[WHITE].values())

    @property
    def margin(self) -> float:
        black, white = self.points
        return abs(black - white)

    @property
    def leader(self) -> Seat | None:
        black, white = self.points
        return None if black == white else BLACK if black > white else WHITE

    @property
    def result(self) -> str:
        """As go players write it: `B+3.5`, `W+12`, or `0` for a tie."""
        return "0" if self.leader is None else f"{'BW'[self.leader]}+{self.margin:g}"


def count(state: GoState) -> GoCount:
    options, dead, (black, white) = state.options, state.dead, state.stones
    living = black & ~dead, white & ~dead
    territory = enclosed_by(living, state.board)
    prisoners = (
        state.prisoners[BLACK] + (white & dead).bit_count(),
        state.prisoners[WHITE] + (black & dead).bit_count(),
    )
    if options.rules == "territory":
        in_seki = points_in_seki(living, territory, dead, state.board)
        territory = territory[BLACK] & ~in_seki, territory[WHITE] & ~in_seki
    items: tuple[dict[str, float], dict[str, float]] = {}, {}
    for seat in (BLACK, WHITE):
        items[seat]["Territory"] = territory[seat].bit_count()
        if options.rules == "area":
            items[seat]["Stones"] = living[seat].bit_count()
            continue
        items[seat]["Prisoners"] = prisoners[seat]
        if is_played_out(state):
            # These are paid for, so that having to capture the dead stones costs no territory.
            late = (it for it in state.moves(state.resumed_at) if it.point != PASS)
            items[seat]["Stones since resuming"] = sum(it.seat == seat for it in late)
    if options.rules == "area" and options.handicap > 1:
        items[WHITE]["Handicap"] = options.handicap
    items[WHITE]["Komi"] = options.komi
    return GoCount(territory, prisoners, items)


def enclosed_by(living: tuple[Points, Points], board: Points) -> tuple[Points, Points]:
    """For each side, the other points from which only its own stones can be reached."""
    empty = board & ~(living[BLACK] | living[WHITE])
    black, white = (connected(beside(stones), empty) for stones in living)
    return black & ~white, white & ~black
