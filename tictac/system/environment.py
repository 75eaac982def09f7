"""Time, the network and randomness, as values that a node or a client is given.

Their code gets these in no other way, and the linter checks that. A test can therefore replace
all three, and run a whole cluster repeatably from one seed. Waiting goes through the event loop.
"""

import random
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias

from tictac.system.network import Network

RandomSource: TypeAlias = random.Random
Now: TypeAlias = Callable[[], float]
"""Gives the time in seconds, on a clock that never goes back."""


@dataclass(frozen=True, slots=True)
class TimeSource:
    """The clocks that a node or a client reads. By default, the real ones."""

    now: Now = time.monotonic
    wall_ns: Callable[[], int] = time.time_ns
    """Nanoseconds since 1970. Machines disagree on it, and it may jump."""
    cpu: Callable[[], float] = time.thread_time
    """The seconds for which this thread has computed."""

    def wall_ms(self) -> int:
        return self.wall_ns() // 1_000_000


@dataclass(frozen=True, slots=True)
class Environment:
    """Time, network and randomness. By default the real ones, with randomness fit for secrets."""

    time: TimeSource = field(default_factory=TimeSource)
    network: Network = field(default_factory=Network)
    random: RandomSource = field(default_factory=random.SystemRandom)


REAL = Environment()
