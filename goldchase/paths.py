"""Finds routes across a map."""

import heapq
from collections.abc import Container

from goldchase.maps import GoldMap


def route(
    world: GoldMap,
    start: int,
    goals: Container[int],
    avoid: Container[int] = (),
    prefer: Container[int] = (),
) -> str | None:
    """The steps to the nearest goal, or None if no goal can be reached.

    In order of priority, the route crosses the fewest cells of `avoid`, is the shortest, and
    crosses the most cells of `prefer`.
    """
    came_from: dict[int, tuple[int, str]] = {}
    frontier = [(0, 0, 0, start, start, "")]
    while frontier:
        crossed, length, bonus, cell, previous, step = heapq.heappop(frontier)
        if cell in came_from:
            continue
        came_from[cell] = previous, step
        if cell in goals:
            return _retrace(came_from, start, cell)
        for step, to in world.neighbours(cell):
            if to not in came_from:
                cost = crossed + (to in avoid), length + 1, bonus - (to in prefer)
                heapq.heappush(frontier, (*cost, to, cell, step))
    return None


def _retrace(came_from: dict[int, tuple[int, str]], start: int, cell: int) -> str:
    steps = []
    while cell != start:
        cell, step = came_from[cell]
        steps.append(step)
    return "".join(reversed(steps))
