"""Finding the way across a map."""

import heapq
from collections.abc import Container

from goldchase.maps import Map


def route(
    world: Map,
    start: int,
    goals: Container[int],
    avoid: Container[int] = (),
    prefer: Container[int] = (),
) -> str | None:
    """The steps to the nearest goal, or None if there is no way.

    The way crosses as few cells of `avoid` as it can, then is as short as it can be, and then
    crosses as many of `prefer` as it can.
    """
    came: dict[int, tuple[int, str]] = {}
    frontier = [(0, 0, 0, start, start, "")]
    while frontier:
        crossed, length, bonus, cell, previous, step = heapq.heappop(frontier)
        if cell in came:
            continue
        came[cell] = previous, step
        if cell in goals:
            return _retrace(came, start, cell)
        for step, to in world.neighbours(cell):
            if to not in came:
                cost = crossed + (to in avoid), length + 1, bonus - (to in prefer)
                heapq.heappush(frontier, (*cost, to, cell, step))
    return None


def _retrace(came: dict[int, tuple[int, str]], start: int, cell: int) -> str:
    steps = []
    while cell != start:
        cell, step = came[cell]
        steps.append(step)
    return "".join(reversed(steps))
