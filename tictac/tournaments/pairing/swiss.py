"""One round of a Swiss tournament.

Two-seat tables are a maximum-weight matching. In falling order of importance, it gives the bye to
one who has had the fewest, repeats the fewest pairings, keeps apart those who are both owed the
same seat twice over, pairs equal scores, evens seats out, and sets the upper half of a score group
against its lower half.
"""

import itertools
from collections.abc import Iterator, Sequence

from msgspec import Struct

from tictac.tournaments.pairing.dead_ends import without_dead_end
from tictac.tournaments.pairing.tables import Seating, balanced, table_sizes

NEAR = 12
"""At first, a player is tried only against this many neighbours in rank, and as many more."""
SMALL_FIELD = 10
"""With no more players than this, a round is chosen so that the later ones need no repeat."""
LOOK_AHEAD = 32
"""At a table of more than two, a seat is filled from among this many of the next in rank."""
_SEAT, _SCORE, _SAME_SEAT, _REPEAT, _BASE = 1 << 24, 1 << 36, 1 << 72, 1 << 84, 1 << 110


class SwissPlayer(Struct, frozen=True, array_like=True):
    """An entrant who is to be paired, with how often they have met others and had each seat."""

    entry: int
    points: float
    byes: int
    met: dict[int, int]
    seats: dict[int, int]

    @property
    def balance(self) -> int:
        return self.seats.get(0, 0) - self.seats.get(1, 0)


class SwissRequest(Struct, frozen=True, tag=True):
    """`players` are in seeded order."""

    players: list[SwissPlayer]
    seats: int
    least: int
    later_rounds: int = 0


def pair(request: SwissRequest) -> list[Seating]:
    """The tables, leaders first, and then the byes."""
    ranked = sorted(request.players, key=lambda it: -it.points)
    groups = _match(ranked, request.later_rounds) if request.seats == 2 else _fill(ranked, request)
    seats = {it.entry: it.seats for it in ranked}
    # Where seats make no difference, the higher ranked is first at every other table.
    tables = [balanced(it[::-1] if at % 2 else it, seats) for at, it in enumerate(groups)]
    seated = set(itertools.chain(*tables))
    return tables + [(it.entry,) for it in ranked if it.entry not in seated]


def _match(ranked: Sequence[SwissPlayer], later_rounds: int) -> list[list[int]]:
    """Try near neighbours first, which is far quicker, and everybody if that breaks a rule."""
    import rustworkx

    count, near, targets = len(ranked), NEAR, list(_targets(ranked))
    fewest = min(it.byes for it in ranked)
    while True:
        costs = {
            (a, b): _cost(ranked[a], ranked[b], abs(b - targets[a]))
            for a in range(count)
            for b in _candidates(a, targets[a], near, count)
        }
        for a, it in enumerate(ranked if count % 2 else ()):
            if it.byes == fewest:
                costs[a, count] = _SCORE * round(2 * it.points + 1) ** 2 + _SEAT * (count - a)
        graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
        graph.add_nodes_from(range(count + count % 2))
        graph.add_edges_from([(a, b, _BASE - cost) for (a, b), cost in costs.items()])
        found = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
        pairs = sorted((min(it), max(it)) for it in found)
        is_good = 2 * len(pairs) >= count and all(costs[it] < _REPEAT for it in pairs)
        if is_good and later_rounds and count <= SMALL_FIELD:
            pairs = without_dead_end(
                pairs, {it: cost for it, cost in costs.items() if cost < _REPEAT}, later_rounds
            )
        if is_good or near >= count:
            return [[ranked[a].entry, ranked[b].entry] for a, b in pairs if b < count]
        near *= 4


def _targets(ranked: Sequence[SwissPlayer]) -> Iterator[int]:
    """For each player, the rank that is half of their score group further down."""
    for _, group in itertools.groupby(enumerate(ranked), key=lambda it: it[1].points):
        ranks = [rank for rank, _ in group]
        yield from (min(rank + max(1, len(ranks) // 2), ranks[-1] + 1) for rank in ranks)


def _candidates(rank: int, target: int, near: int, count: int) -> list[int]:
    around = range(max(rank + 1, target - near // 2), min(count, target + near // 2))
    return sorted({*range(rank + 1, min(count, rank + 1 + near)), *around})


def _cost(higher: SwissPlayer, lower: SwissPlayer, off_target: int) -> int:
    alike = min(abs(higher.balance), abs(lower.balance)) * (higher.balance * lower.balance > 0)
    return (
        _REPEAT * higher.met.get(lower.entry, 0) ** 2
        + _SAME_SEAT * (alike > 1)
        + _SCORE * round(2 * (higher.points - lower.points)) ** 2
        + _SEAT * alike
        + off_target
    )


def _fill(ranked: Sequence[SwissPlayer], request: SwissRequest) -> list[list[int]]:
    """Fill tables from the top, each seat with the nearest who has met the others the least."""
    sizes = table_sizes(len(ranked), request.seats, request.least)
    lowest_first = ranked[::-1]
    byes = sorted(lowest_first, key=lambda it: it.byes)[: len(ranked) - sum(sizes)]
    waiting, groups = [it for it in ranked if it not in byes], []
    for size in sizes:
        group: list[int] = []
        for _ in range(size):
            meetings = [sum(it.met.get(e, 0) for e in group) for it in waiting[:LOOK_AHEAD]]
            group.append(waiting.pop(meetings.index(min(meetings))).entry)
        groups.append(group)
    return groups
