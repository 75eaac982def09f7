"""Chooses a move without an engine, by the ground that it gains and the stones that it saves."""

import time
from collections.abc import Iterator
from random import Random

from tictac.games.go.bot.ownership import OwnershipGuess, guess_ownership, is_eye
from tictac.games.go.bot.tactics import LadderReading, liberties, ways_out
from tictac.games.go.counting import enclosed_by
from tictac.games.go.points import STRIDE, Point, Points, beside, diagonal, each, parts
from tictac.games.go.rules import playable
from tictac.games.go.state import PASS, GoState
from tictac.games.go.stones import place

PLAYOUTS = 200
FEWEST_PLAYOUTS = 6
"""Fewer than these say too little to call any stone dead."""
FEWEST_MOVES = 80
"""How many moves are looked at, however late it is. They take a few milliseconds."""
CERTAINTY = 0.8
STAKE_WEIGHT = 0.5
"""With fewer playouts than the board has points, a stake is mostly noise, and counts for less."""
REACH = 3
"""How many steps away a stone claims ground."""
LINE_VALUES = {0: -4.0, 1: -2.0, 2: 3.0, 3: 2.0}
"""What a stone in open space gains by its distance from the edge."""


def search_move(
    state: GoState, noise: float, cleans_up: bool, random: Random, until: float
) -> Point:
    """The best move, once each value is blurred by about `noise` points. It passes if none helps.

    With `cleans_up`, it does not pass until it has captured the dead stones.
    """
    halfway = (time.monotonic() + until) / 2
    judge = _MoveJudge(state, guess_ownership(state, random, PLAYOUTS, halfway), cleans_up)
    best, best_value = PASS, float("-inf")
    for tried, point in enumerate(judge.candidates(random)):
        value = judge.value(point)
        if value is not None and (value := value + random.gauss(0, noise)) > best_value:
            best, best_value = point, value
        if best != PASS and tried >= FEWEST_MOVES and time.monotonic() >= until:
            break
    return best


class _MoveJudge:
    """Values the moves of one position, in points."""

    def __init__(self, state: GoState, guess: OwnershipGuess, cleans_up: bool) -> None:
        self._state, self._guess, self._board = state, guess, state.board
        own, other = state.stones[state.mover], state.stones[1 - state.mover]
        self._own, self._other = own, other
        self._empty = self._board ^ own ^ other
        self._stake_weight = STAKE_WEIGHT * min(1, len(guess.endings) / state.board.bit_count())
        is_informed = len(guess.endings) >= FEWEST_PLAYOUTS
        dead = guess.dead(state, CERTAINTY) if is_informed else 0
        self._to_clear = dead & other if cleans_up else 0
        self._dead = dead ^ self._to_clear
        self._ground = self._ground_of(own, other)
        self._threatened = [
            (group, ways_out(group, own, other, self._board))
            for group in parts(own & ~self._dead)
            if LadderReading(group, self._board).falls(own, other)
        ]
        self._targets = [
            (group, free)
            for group in parts(other & ~self._dead)
            if (free := beside(group) & self._empty).bit_count() <= 2
        ]
        self._settled, self._vital = 0, 0
        for side, enclosed in enumerate(enclosed_by(self._living(own, other), self._board)):
            for region in parts(enclosed):
                self._note_region(region, side)

    def candidates(self, random: Random) -> Iterator[Point]:
        """The moves that may be worth making, those in a fight first."""
        fights = self._vital | beside(self._to_clear)
        for _, moves in (*self._threatened, *self._targets):
            fights |= moves
        allowed = playable(self._state)
        yield from each(allowed & fights)
        quiet = list(each(allowed & ~fights & ~self._settled))
        yield from random.sample(quiet, len(quiet))

    def value(self, point: Point) -> float | None:
        """What a move is worth, or None if it is worse than a pass."""
        stone = 1 << point
        after = place(stone, self._own, self._other, self._board)
        if after is None or is_eye(stone, self._own, self._other, self._board):
            return None
        own, other = after
        if self._vital & stone:
            return 12.0
        captured = self._other & ~other & ~self._dead
        if LadderReading(stone, self._board).falls(own, other):
            return 1.0 if captured and not beside(stone) & own else None  # That takes a ko.
        fight = _worth(captured) + self._fight_value(stone, own, other)
        if not fight and stone & self._settled & ~beside(self._to_clear):
            return None
        ground = self._ground_of(own, other) - self._ground
        stake = self._stake_weight * self._guess.stake(point)
        return fight + ground / 2 + stake + self._shape_value(point, own, other)

    def _note_region(self, region: Points, side: int) -> None:
        """Leave territory alone, but for the point that decides whether it makes two eyes."""
        if region.bit_count() > self._board.bit_count() // 2:
            return
        self._settled |= region
        owner = self._state.mover ^ side
        if 3 <= region.bit_count() <= 6 and self._guess.share(owner, region) < CERTAINTY:
            middle = max(each(region), key=lambda it: (beside(1 << it) & region).bit_count())
            if not region & self._dead and len(self._guess.endings) >= FEWEST_PLAYOUTS:
                self._vital |= 1 << middle

    def _fight_value(self, stone: Points, own: Points, other: Points) -> float:
        value = 0.0
        for group, moves in self._threatened:
            if stone & moves and not LadderReading(group, self._board).falls(own, other):
                value += _worth(group)
        for group, moves in self._targets:
            is_atari = stone & moves and group & other
            if is_atari and not LadderReading(group, self._board).escapes(other, own):
                value += 0.8 * _worth(group)
        return value

    def _shape_value(self, point: Point, own: Points, other: Points) -> float:
        stone, last = 1 << point, self._state.options.size - 1
        near = beside(stone) | diagonal(stone)
        if not near & (own | other):
            lines = [min(it, last - it) for it in divmod(point, STRIDE)]
            return LINE_VALUES.get(min(lines), 0.0) + 2 * (min(lines) >= 2 and max(lines) <= 3)
        free = liberties(stone, own, self._board ^ own ^ other, 4).bit_count()
        is_contact = bool(beside(stone) & other and near & self._own)
        return min(free, 4) - 4 + 2.0 * is_contact

    def _living(self, own: Points, other: Points) -> tuple[Points, Points]:
        return own & ~self._dead, other & ~self._dead

    def _ground_of(self, own: Points, other: Points) -> int:
        """How many more points are nearest to the mover's stones than to the other side's."""
        own, other = self._living(own, other)
        unclaimed = self._board & ~(own | other)
        for _ in range(REACH):
            ours, theirs = beside(own) & unclaimed, beside(other) & unclaimed
            own, other = own | ours & ~theirs, other | theirs & ~ours
            unclaimed &= ~(ours | theirs)
        return own.bit_count() - other.bit_count()


def _worth(stones: Points) -> float:
    """What capturing or saving these stones is worth."""
    return 8.0 + 3 * stones.bit_count() if stones else 0.0
