"""A bot's move at each level: from GNU Go where it answers in time, and otherwise from our own."""

import time
from random import Random
from typing import NamedTuple

from tictac import Chance, Seat
from tictac.games.go.bot.agreement import counting_move, without_walls
from tictac.games.go.bot.gnugo import gnugo_dead_stones, gnugo_move
from tictac.games.go.bot.ownership import guess_ownership
from tictac.games.go.bot.search import search_move
from tictac.games.go.points import NAMES, Points
from tictac.games.go.rules import is_played_out
from tictac.games.go.state import GoState


class GoLevel(NamedTuple):
    gnugo_levels: tuple[int, ...]
    """GNU Go answers at each in turn, for as long as there is time."""
    noise: float
    """By about how many points our own search misjudges a move."""


LEVELS = {
    "easy": GoLevel((), 2.0),
    "medium": GoLevel((1,), 1.2),
    "hard": GoLevel((1, 5), 0.7),
    "strong": GoLevel((1, 5, 10), 0.4),
}
ENGINE_SHARE = 0.75
"""How much of the time GNU Go gets. The rest is for our own search, should it not answer."""
ENGINE_SECONDS_A_POINT = 0.001
"""With less time than this for each point of the board, GNU Go is not even asked."""
OWN_SHARE = 0.9
"""When our own search stops, which leaves time for the step that it is in."""
FEWEST_COUNTING_PLAYOUTS, COUNTING_PLAYOUTS = 12, 200
CERTAINTY = 0.5
MOST_VERDICTS = 256

_verdicts: dict[tuple[int, tuple[Points, Points]], Points] = {}
"""The dead stones of recent boards. A bot marks one group a move, and must not change its mind."""


def choose_move(
    state: GoState, seat: Seat, level: str, seconds: float, chance: Chance, gnugo: str | None
) -> str:
    """A bot's move, in play or in counting. `gnugo` is the program's path, if it is to be used."""
    until = time.monotonic() + seconds * OWN_SHARE
    if seconds < ENGINE_SECONDS_A_POINT * state.board.bit_count():
        gnugo = None
    if state.stage != "play":
        return counting_move(state, seat, _dead_stones(state, gnugo, seconds, until))
    (gnugo_levels, noise), seed = LEVELS[level], 1 + chance.below(2**30)
    cleans_up = should_clean_up(state)
    point = None
    if gnugo and gnugo_levels:
        point = gnugo_move(gnugo, state, gnugo_levels, cleans_up, seed, seconds * ENGINE_SHARE)
    if point is None:
        point = search_move(state, noise, cleans_up, Random(seed), until)
    return NAMES.get(point, "pass")


def should_clean_up(state: GoState) -> bool:
    """After a dispute a bot captures the dead stones, wherever that costs it no points."""
    return is_played_out(state) or (bool(state.resumptions) and state.options.rules == "area")


def guess_dead_stones(state: GoState, until: float) -> Points:
    """The dead stones by our own playouts, which stop at that time of `monotonic`."""
    guess = guess_ownership(state, Random(0), COUNTING_PLAYOUTS, until, FEWEST_COUNTING_PLAYOUTS)
    return guess.dead(state, CERTAINTY)


def _dead_stones(state: GoState, gnugo: str | None, seconds: float, until: float) -> Points:
    board = state.options.size, state.stones
    if board not in _verdicts:
        dead = gnugo_dead_stones(gnugo, state, seconds * ENGINE_SHARE) if gnugo else None
        if dead is None:
            dead = guess_dead_stones(state, until)
        if len(_verdicts) >= MOST_VERDICTS:
            del _verdicts[next(iter(_verdicts))]
        _verdicts[board] = without_walls(state, dead)
    return _verdicts[board]
