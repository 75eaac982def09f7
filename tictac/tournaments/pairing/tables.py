"""What the formats share: how many sit at each table, and in which order."""

import math
from collections.abc import Mapping, Sequence
from typing import TypeAlias

Seating: TypeAlias = tuple[int, ...]
"""The entrants at one table, in seat order. A bye has one."""


def table_sizes(players: int, seats: int, least: int) -> list[int]:
    """As few tables as will do, of nearly one size. Players who are left over get byes."""
    count = math.ceil(players / seats)
    if players < count * least:
        return [seats] * (players // seats)
    return [players // count + (table < players % count) for table in range(count)]


def balanced(players: Sequence[int], seats: Mapping[int, Mapping[int, int]]) -> Seating:
    """The rotation of the players that gives them the seats which they have had the least."""
    rotations = [(*players[turn:], *players[:turn]) for turn in range(len(players))]
    return min(rotations, key=lambda it: sum(seats[e].get(seat, 0) for seat, e in enumerate(it)))
