"""How long an engine may think."""

from typing import NamedTuple

from tictac.client import State

SHARE = 1 / 3
"""The most of the time left that an engine is told to use. Engines overrun, and machines stall."""
MOVES_AHEAD = 30
"""A bank is shared out as if this many moves were still to come."""
LONGEST = 60.0
"""The most seconds that an engine is told to use, however slow the match."""
UNTIMED, UNTIMED_LIMIT = 1.0, 600.0
"""The seconds to use, and those after which an engine has stalled, in a match with no clock."""


class MoveTime(NamedTuple):
    planned: float
    """The seconds that the engine is told to use."""
    limit: float
    """The seconds after which it has lost on time."""


def move_time(state: State) -> MoveTime:
    times = [MoveTime(state.clock.left * SHARE, state.clock.left)] if state.clock else []
    banks = [it for player, it in state.banks.items() if state.seat_numbers[player] == state.seat]
    if banks and (terms := state.terms):
        (bank,) = banks
        if bank.overtime:
            limit = bank.left + (bank.periods - 1) * terms.period
            times.append(MoveTime(bank.left * SHARE, limit))
        else:
            share = bank.left / MOVES_AHEAD + min(terms.increment / 2, bank.left * SHARE / 2)
            limit = bank.left + bank.periods * terms.period
            times.append(MoveTime(share + terms.period * SHARE, limit))
    if not times:
        return MoveTime(UNTIMED, UNTIMED_LIMIT)
    return MoveTime(min(LONGEST, *(it.planned for it in times)), min(it.limit for it in times))
