"""Guesses who will own each point, by playing the position out at random many times."""

import time
from dataclasses import dataclass
from functools import cached_property
from random import Random

from tictac import Seat
from tictac.games.go.bot.tactics import liberties
from tictac.games.go.counting import enclosed_by
from tictac.games.go.points import Point, Points, beside, connected, each, parts
from tictac.games.go.seki import is_false_eye
from tictac.games.go.state import BLACK, WHITE, GoState
from tictac.games.go.stones import place

MOST_SACRIFICED = 3
"""A playout puts no larger group of its own into atari. That keeps a seki standing."""


@dataclass(frozen=True)
class OwnershipGuess:
    endings: list[tuple[Points, Points]]
    """Black's area and White's at the end of each playout."""

    def share(self, seat: Seat, points: Points) -> float:
        """How often this side ended up with these points, from 0 to 1."""
        owned = sum((areas[seat] & points).bit_count() for areas in self.endings)
        return owned / (points.bit_count() * len(self.endings))

    def stake(self, point: Point) -> float:
        """The covariance of Black's owning this point and Black's lead, in points.

        It is high where the fate of a large group is open.
        """
        leads = self._leads
        owned = [leads[at] for at, (black, _) in enumerate(self.endings) if black >> point & 1]
        return (sum(owned) - len(owned) * sum(leads) / len(leads)) / len(leads)

    @cached_property
    def _leads(self) -> list[int]:
        return [black.bit_count() - white.bit_count() for black, white in self.endings]

    def dead(self, state: GoState, certainty: float) -> Points:
        """The stones that the other side took more often than this."""
        return sum(
            group
            for seat in (BLACK, WHITE)
            for group in parts(state.stones[seat])
            if self.share(1 - seat, group) > certainty
        )


def guess_ownership(
    state: GoState, random: Random, most: int, until: float, fewest: int = 1
) -> OwnershipGuess:
    """Make from `fewest` to `most` playouts. `until` is a time of `time.monotonic`."""
    endings = []
    for number in range(most):
        black, white = stones = _play_out(state, number % 2, random)
        territory = enclosed_by(stones, state.board)
        endings.append((black | territory[BLACK], white | territory[WHITE]))
        if len(endings) >= fewest and time.monotonic() >= until:
            break
    return OwnershipGuess(endings)


def is_eye(stone: Points, own: Points, other: Points, board: Points) -> bool:
    return not beside(stone) & (board ^ own) and not is_false_eye(stone, other, board)


def _play_out(state: GoState, seat: Seat, random: Random) -> tuple[Points, Points]:
    board, own, other = state.board, state.stones[seat], state.stones[1 - seat]
    free = [1 << point for point in each(board ^ own ^ other)]
    random.shuffle(free)
    last, ko, passes = 0, 0, 0
    for _ in range(2 * board.bit_count()):
        urgent = _urgent(last, own, other, board) if last else []
        start = random.randrange(len(free))
        for stone in urgent + free[start:] + free[:start]:
            if stone != ko and (after := _sound_move(stone, own, other, board)):
                captured, (own, other) = other ^ after[1], after
                free.remove(stone)
                if captured:
                    free += [1 << point for point in each(captured)]
                last, ko, passes = stone, captured if not beside(stone) & own else 0, 0
                break
        else:
            last, ko, passes = 0, 0, passes + 1
            if passes == 2:
                break
        own, other, seat = other, own, 1 - seat
    return (own, other) if seat == BLACK else (other, own)


def _urgent(last: Points, own: Points, other: Points, board: Points) -> list[Points]:
    """The moves that capture the last stone, or that run from an atari which it gave."""
    empty = board ^ own ^ other
    found = [liberties(last, other, empty, 2)]
    touched = beside(last) & own
    while touched:
        found.append(liberties(touched & -touched, own, empty, 2))
        touched &= touched - 1
    return [it for it in found if it.bit_count() == 1]


def _sound_move(
    stone: Points, own: Points, other: Points, board: Points
) -> tuple[Points, Points] | None:
    if is_eye(stone, own, other, board) or (after := place(stone, own, other, board)) is None:
        return None
    own, rest = after
    if rest == other and liberties(stone, own, board ^ own ^ rest, 2).bit_count() < 2:
        return None if connected(stone, own).bit_count() > MOST_SACRIFICED else after
    return after
