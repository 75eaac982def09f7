"""Reads out whether a group that is short of liberties can be captured, as in a ladder."""

from dataclasses import dataclass

from tictac.games.go.points import Points, beside, connected, each
from tictac.games.go.stones import place

MOST_STEPS = 150
"""How many moves one reading tries. A group that is still there after that has escaped."""


def liberties(group: Points, stones: Points, empty: Points, enough: int) -> Points:
    """The liberties of the group that holds these stones. It stops once it has found `enough`."""
    while (found := (around := beside(group)) & empty).bit_count() < enough:
        more = group | around & stones
        if more == group:
            break
        group = more
    return found


def ways_out(stone: Points, own: Points, other: Points, board: Points) -> Points:
    """The moves that might help a group: its liberties, and captures of its neighbours."""
    empty, around = board ^ own ^ other, beside(connected(stone, own))
    moves = around & empty
    for point in each(around & other):
        if (last := liberties(1 << point, other, empty, 2)).bit_count() == 1:
            moves |= last
    return moves


@dataclass(slots=True)
class LadderReading:
    """One reading of the fate of the group that holds `stone`. `own` are that side's stones."""

    stone: Points
    board: Points
    _steps: int = 0

    def falls(self, own: Points, other: Points) -> bool:
        """Whether it is captured if the other side moves first."""
        free = liberties(self.stone, own, self.board ^ own ^ other, 3)
        if free.bit_count() != 2:
            return free.bit_count() < 2
        for point in each(free):
            after = place(1 << point, other, own, self.board)
            if after is not None and not self.escapes(after[1], after[0]):
                return True
        return False

    def escapes(self, own: Points, other: Points) -> bool:
        """Whether it gets away if its own side moves first."""
        self._steps += 1
        if self._steps > MOST_STEPS:
            return True
        if liberties(self.stone, own, self.board ^ own ^ other, 2).bit_count() > 1:
            return True
        for point in each(ways_out(self.stone, own, other, self.board)):
            after = place(1 << point, own, other, self.board)
            if after is not None and not self.falls(*after):
                return True
        return False
