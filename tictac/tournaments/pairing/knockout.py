"""The rounds of a knockout, and who goes on from each table."""

import itertools
from collections.abc import Mapping, Sequence

from tictac.tournaments.pairing.tables import Seating, table_sizes
from tictac.tournaments.stored import TableResult


def bracket(seeded: Sequence[int]) -> dict[int, Seating]:
    """The first round of two-seat tables, by table. The best seeds get the byes, and meet last."""
    order = [0]
    while len(order) < len(seeded):
        order = [it for seed in order for it in (seed, 2 * len(order) - 1 - seed)]
    pairs = zip(order[::2], order[1::2], strict=True)
    return {
        table: tuple(seeded[it] for it in pair if it < len(seeded))
        for table, pair in enumerate(pairs, 1)
    }


def next_in_bracket(survivors: Mapping[int, Seating]) -> dict[int, Seating]:
    """Those who went on from tables 1 and 2 meet at table 1, and so on."""
    tables: dict[int, Seating] = {}
    for table, players in sorted(survivors.items()):
        if players:
            tables[(table + 1) // 2] = tables.get((table + 1) // 2, ()) + players
    return tables


def spread(seeded: Sequence[int], seats: int, least: int) -> dict[int, Seating]:
    """A round of larger tables, over which the seeds are dealt to and fro. The best get byes."""
    sizes = table_sizes(len(seeded), seats, least)
    byes, groups = len(seeded) - sum(sizes), [list[int]() for _ in sizes]
    order = itertools.cycle([*range(len(sizes)), *reversed(range(len(sizes)))])
    for entry in seeded[byes:]:
        groups[next(it for it in order if len(groups[it]) < sizes[it])].append(entry)
    return dict(enumerate([*map(tuple, groups), *((it,) for it in seeded[:byes])], 1))


def verdict(players: Seating, result: TableResult) -> tuple[Seating, bool]:
    """Those whom a match has not put out, and whether they are tied."""
    if result.winners and (len(result.winners) < len(players) or len(players) == 1):
        return result.winners, False
    still_in = tuple(it for it in players if it not in result.left)
    return still_in, len(still_in) > 1
