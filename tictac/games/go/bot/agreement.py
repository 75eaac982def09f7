"""What a bot does in counting, once it has decided which stones are dead."""

from tictac import Seat
from tictac.games.go.counting import enclosed_by
from tictac.games.go.points import NAMES, Points, first, parts
from tictac.games.go.rules import toggles_left
from tictac.games.go.state import BLACK, WHITE, GoState

MOST_TRIES = 2
"""How often a bot toggles one group. A person may have clicked it at the same moment as the bot."""


def counting_move(state: GoState, seat: Seat, dead: Points) -> str:
    """Mark the next group that is wrong, or accept, or resume if the other side insists."""
    for group in (*parts(state.stones[BLACK]), *parts(state.stones[WHITE])):
        if not group & (state.dead ^ dead):
            continue
        togglers = [who for who, point in state.toggles if group >> point & 1]
        is_in_favour = bool(group & state.dead) != bool(group & state.stones[seat])
        if is_in_favour and togglers:
            continue  # The other side has given this group up.
        if togglers.count(seat) >= MOST_TRIES or not toggles_left(state, seat):
            return "resume"
        return f"dead {NAMES[first(group)]}"
    return "accept"


def without_walls(state: GoState, dead: Points) -> Points:
    """These stones, but for the groups that close off their own side's territory.

    GNU Go plays on before it judges, and may lose such a stone as it closes the border further in.
    """

    def enclosed(dead: Points) -> tuple[Points, Points]:
        return enclosed_by((state.stones[BLACK] & ~dead, state.stones[WHITE] & ~dead), state.board)

    for side in (BLACK, WHITE):
        for group in parts(dead & state.stones[side] & ~enclosed(dead)[1 - side]):
            if enclosed(dead ^ group)[side] & ~enclosed(dead)[side]:
                dead ^= group
    return dead
