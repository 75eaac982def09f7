"""Finds a short list of a failed run's faults that still makes it fail in the same way."""

from collections.abc import Callable
from dataclasses import replace

from sim.plan import Scenario

MOST_TRIES = 150


def shrink(scenario: Scenario, still_fails: Callable[[Scenario], bool]) -> Scenario:
    """Leave out ever smaller stretches of faults, the latest first, for as long as that works."""
    size, tries = max(1, len(scenario.faults) // 2), 0
    while scenario.faults and tries < MOST_TRIES:
        count = len(scenario.faults)
        for start in reversed(range(0, count, size)):
            faults = scenario.faults
            shorter = replace(scenario, faults=faults[:start] + faults[start + size :])
            if (tries := tries + 1) <= MOST_TRIES and still_fails(shorter):
                scenario = shorter
        if size == 1 and len(scenario.faults) == count:
            break
        size = max(1, size // 2)
    return scenario
