"""Who plays whom, and in which seats."""

import itertools
import math
import random
from collections.abc import Iterator, Sequence

FEW_MATCHES = 120

Fixture = tuple[str, ...]
"""Names in seat order."""


def round_robin(names: Sequence[str], seats: int, rounds: int, seed: int) -> list[Fixture]:
    """Every bot has every seat equally often, and with two seats meets every other in both."""
    chance, fixtures = random.Random(seed), []
    for _ in range(rounds):
        tables = list(_tables(sorted(names), seats, chance))
        chance.shuffle(tables)
        fixtures += tables
    return fixtures


def _tables(names: list[str], seats: int, chance: random.Random) -> Iterator[Fixture]:
    count = len(names)
    if math.comb(count, seats) * seats <= max(FEW_MATCHES, count * (count - 1)):
        for group in itertools.combinations(names, seats):
            order = chance.sample(group, seats)
            yield from (tuple(order[turn:] + order[:turn]) for turn in range(seats))
        return
    # Too many groups to play them all. Seat neighbours from shuffled circles instead.
    for _ in range(math.ceil((count - 1) / (seats - 1))):
        circle = chance.sample(names, count) * 2
        yield from (tuple(circle[first : first + seats]) for first in range(count))
