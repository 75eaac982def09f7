"""Counters that the command path can afford. web/metrics.py turns them into Prometheus's form."""

from bisect import bisect_right
from collections import Counter, defaultdict

BUCKETS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0)


class Tally:
    """What this node's clients have asked, since it started."""

    def __init__(self) -> None:
        self.fresh: defaultdict[type, list[float]] = defaultdict(list)
        """The seconds that each reply took, by type of command, until `add_up` counts them."""
        self.replies: Counter[type] = Counter()
        self.errors: Counter[tuple[type, str]] = Counter()
        """Those of the replies that were errors, by type of command and code."""
        self.latencies = [0] * len(BUCKETS)
        """How many replies came within each of BUCKETS."""
        self.seconds = 0.0
        self.placed: defaultdict[str, int] = defaultdict(int)
        """Pcomandos, by the node that they were started on."""
        self.refused_connections = 0

    def add_up(self) -> None:
        """Count the fresh replies, which is cheaper in bulk. pstat's beat keeps them few."""
        for command, times in self.fresh.items():
            times.sort()
            self.replies[command] += len(times)
            self.seconds += sum(times)
            for bucket, bound in enumerate(BUCKETS):
                self.latencies[bucket] += bisect_right(times, bound)
        self.fresh.clear()

    def results(self) -> dict[tuple[type, str], int]:
        """The replies that are counted, by type of command and error code, or "" for OK."""
        accepted = self.replies.copy()
        for (command, _), count in self.errors.items():
            accepted[command] -= count
        return {(command, ""): count for command, count in accepted.items() if count} | self.errors
