"""Latencies, counted in bounded memory."""

import math
from collections import Counter
from collections.abc import Sequence

STEP = math.log(1.01)
SHORTEST = 1e-6


class Histogram:
    """Counts latencies in buckets. Values round up, by at most 1%, so no percentile is too low."""

    def __init__(self) -> None:
        self._counts: Counter[int] = Counter()

    def __len__(self) -> int:
        return self._counts.total()

    def add(self, seconds: float) -> None:
        self._counts[math.ceil(math.log(max(seconds, SHORTEST)) / STEP)] += 1

    def percentile(self, share: float) -> float:
        """The seconds within which this share of the values lie, or 0 if there are none."""
        wanted = share * len(self)
        for step in sorted(self._counts):
            wanted -= self._counts[step]
            if wanted <= 0:
                return math.exp(step * STEP)
        return 0.0

    def bins(self, bounds: Sequence[float]) -> list[int]:
        """How many values are in each bin. `bounds` are upper limits; a last bin has the rest."""
        bins = [0] * (len(bounds) + 1)
        for step, count in self._counts.items():
            bins[sum(math.exp(step * STEP) > bound for bound in bounds)] += count
        return bins
