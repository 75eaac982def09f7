"""Counters that are cheap enough for every command. web/metrics.py exports them."""

from bisect import bisect_right
from collections import Counter, defaultdict
from typing import Final

BUCKETS: Final = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0)
"""The upper bounds of the latency histogram, in seconds."""


class CommandCounters:
    """Counts this node's commands, replies and latencies since it started."""

    def __init__(self) -> None:
        self.fresh: defaultdict[str, list[float]] = defaultdict(list)
        """The seconds that each reply took, by verb, until `add_up` counts them."""
        self.replies: Counter[str] = Counter()
        self.errors: Counter[tuple[str, str]] = Counter()
        """The replies that were errors, by verb and error code."""
        self.latencies = [0] * len(BUCKETS)
        """How many replies came within each of BUCKETS."""
        self.seconds = 0.0
        self.placed: defaultdict[str, int] = defaultdict(int)
        """The pcomandos of this node's clients, by the node that they were started on."""
        self.subscriptions = 0
        """How many matches this node's clients are playing or watching now."""
        self.pcomandos = 0
        """The pcomandos that have run on this node, for the clients of any node."""

    def add_up(self) -> None:
        """Count the fresh replies, which is cheaper in bulk. pstat calls this twice a second."""
        for verb, times in self.fresh.items():
            times.sort()
            self.replies[verb] += len(times)
            self.seconds += sum(times)
            for bucket, bound in enumerate(BUCKETS):
                self.latencies[bucket] += bisect_right(times, bound)
        self.fresh.clear()

    def results(self) -> dict[tuple[str, str], int]:
        """The replies that have been added up, by verb and by error code or `ok`."""
        accepted = self.replies.copy()
        for (verb, _), count in self.errors.items():
            accepted[verb] -= count
        return {(verb, "ok"): count for verb, count in accepted.items() if count} | self.errors
