"""The schedule of a round robin, as a function of its entrants and of when each one entered."""

import itertools
import math
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from tictac.tournaments.pairing.tables import Seating

FEW_MATCHES = 120


class RoundRobinRequest(Struct, frozen=True, tag=True):
    """`field` has each entry with its first round, in seeded order."""

    field: list[tuple[int, int]]
    seats: int
    cycles: int
    lots: int


def count_matches(players: int, seats: int, cycles: int) -> int:
    """How many matches a round robin has, if nobody enters late."""
    if seats == 2:
        return cycles * math.comb(players, 2)
    if _plays_every_group(players, seats):
        return cycles * math.comb(players, seats) * seats
    return cycles * math.ceil((players - 1) / (seats - 1)) * players


def schedule(request: RoundRobinRequest) -> list[list[Seating]]:
    """The rounds, in each of which nobody plays twice. A late entry changes no earlier round."""
    rounds: list[list[Seating]] = []
    for first in sorted({since for _, since in request.field}):
        players = [entry for entry, since in request.field if since <= first]
        kept, later = rounds[: first - 1], rounds[first - 1 :]
        kept += [[] for _ in range(first - 1 - len(kept))]
        if request.seats == 2:
            rounds = kept + list(_pairs_owed(players, request.cycles, kept))
        else:
            new = {entry for entry, since in request.field if since == first}
            added = (it for it in _groups(players, request) if not new.isdisjoint(it))
            rounds = kept + _into_rounds(itertools.chain(*later, added))
    return rounds


def _pairs_owed(
    players: Sequence[int], cycles: int, played: list[list[Seating]]
) -> Iterator[list[Seating]]:
    """The circle's rounds, less the meetings that have been. Seats swap at each new meeting."""
    met: Counter[Seating] = Counter(itertools.chain(*played))
    for cycle in range(cycles):
        for tables in _circle(players):
            owed: list[Seating] = [
                (b, a) if met[a, b] > met[b, a] else (a, b)
                for a, b in tables
                if met[a, b] + met[b, a] <= cycle
            ]
            met.update(owed)
            if owed:
                yield owed


def _circle(players: Sequence[int]) -> Iterator[list[Seating]]:
    """Every pair once. Each player has the first seat as often as the second, or within one."""
    size = len(players) - 1 + len(players) % 2
    for turn in range(size):
        tables: list[Seating] = []
        if size < len(players):
            pair = players[turn], players[-1]
            tables.append(pair[::-1] if turn % 2 else pair)
        for step in range(1, (size + 1) // 2):
            pair = players[(turn + step) % size], players[(turn - step) % size]
            tables.append(pair if step % 2 else pair[::-1])
        yield tables


def _plays_every_group(players: int, seats: int) -> bool:
    return math.comb(players, seats) * seats <= max(FEW_MATCHES, players * (players - 1))


def _groups(players: Sequence[int], request: RoundRobinRequest) -> Iterator[Seating]:
    """Tables of more than two, at which everybody has every seat equally often."""
    draw, count, seats = random.Random(request.lots), len(players), request.seats
    for _ in range(request.cycles):
        tables: list[Seating] = []
        if _plays_every_group(count, seats):
            for group in itertools.combinations(players, seats):
                order = draw.sample(group, seats)
                tables += [(*order[turn:], *order[:turn]) for turn in range(seats)]
        else:
            # Shuffle the players into a circle, and make a table of each run of neighbours.
            for _ in range(math.ceil((count - 1) / (seats - 1))):
                circle = draw.sample(players, count) * 2
                tables += [tuple(circle[first : first + seats]) for first in range(count)]
        yield from draw.sample(tables, len(tables))


def _into_rounds(tables: Iterable[Seating]) -> list[list[Seating]]:
    """Put each table in the first round in which all of its players are free."""
    rounds: list[list[Seating]] = []
    taken: Counter[int] = Counter()  # Each player's rounds, as the bits of a number.
    for table in tables:
        used = 0
        for entry in table:
            used |= taken[entry]
        free = ~used & (used + 1)
        if free.bit_length() > len(rounds):
            rounds.append([])
        rounds[free.bit_length() - 1].append(table)
        for entry in table:
            taken[entry] |= free
    return rounds
