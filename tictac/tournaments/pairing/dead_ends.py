"""Keeps a small Swiss from a round after which a repeat can't be avoided."""

import itertools
from collections.abc import Iterator, Mapping
from typing import TypeAlias

Pair: TypeAlias = tuple[int, int]

MOST_TRIES = 20_000
"""The search gives up after looking at this many rounds."""


def without_dead_end(best: list[Pair], costs: Mapping[Pair, int], later_rounds: int) -> list[Pair]:
    """The cheapest round after which `later_rounds` more need no repeat, or else `best`.

    `costs` has the pairs that have yet to meet, each with its lower number first.
    """
    players, tries = sorted(itertools.chain(*best)), itertools.count()

    def leaves(fresh: set[Pair], rounds: int) -> bool:
        options = itertools.takewhile(lambda _: next(tries) < MOST_TRIES, _rounds(players, fresh))
        return not rounds or any(leaves(fresh.difference(it), rounds - 1) for it in options)

    by_cost = sorted(_rounds(players, set(costs)), key=lambda it: sum(map(costs.__getitem__, it)))
    wanted = min(later_rounds, len(costs) // len(best) - 1)
    return next((it for it in [best, *by_cost] if leaves(set(costs).difference(it), wanted)), best)


def _rounds(players: list[int], fresh: set[Pair]) -> Iterator[list[Pair]]:
    """Every way to pair all the players with those pairs."""
    if not players:
        yield []
    for other in players[1:]:
        if (players[0], other) in fresh:
            rest = [it for it in players[1:] if it != other]
            yield from ([(players[0], other), *it] for it in _rounds(rest, fresh))
