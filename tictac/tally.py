"""Counters that the command path can afford. web/metrics.py turns them into Prometheus's form."""

from bisect import bisect_left
from collections import defaultdict

BUCKETS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0)


class Tally:
    """What this node's clients have asked, since it started."""

    def __init__(self) -> None:
        self.results: defaultdict[tuple[type, str], int] = defaultdict(int)
        """By type of command and error code, which is empty for OK."""
        self.latencies = [0] * (len(BUCKETS) + 1)
        self.seconds = 0.0
        self.placed: defaultdict[str, int] = defaultdict(int)
        """Pcomandos, by the node that they were started on."""
        self.refused_connections = 0

    def answered(self, command: type, code: str, seconds: float) -> None:
        self.results[command, code] += 1
        self.latencies[bisect_left(BUCKETS, seconds)] += 1
        self.seconds += seconds
