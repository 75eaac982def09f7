"""Plans the faults of a run: which, on what node and for how long. The seed decides all. Pure."""

import itertools
import random
from collections.abc import Iterator
from dataclasses import dataclass

NODES = ("a", "b", "c")

# Each kind of fault, with the values that `PlannedFault.how` can have for it.
PROCESS_FAULTS = {"kill": ("",), "pause": ("",), "drain": ("command", "sigterm")}
LINK_FAULTS = {"partition": ("silent", "reset", "one link")}
DATABASE_FAULTS = {"database restart": ("crash", "clean"), "cut off": ("",)}

SHORT, LONG = (0.1, 2.0), (4.0, 8.0)
"""Ranges of a fault's duration, in seconds: within a node's lease, or well beyond it."""


@dataclass(frozen=True)
class PlannedFault:
    """One fault. It begins `delay` seconds into its round, and is undone `seconds` later."""

    kind: str
    node: str
    seconds: float
    how: str = ""
    delay: float = 0.0

    def __str__(self) -> str:
        node = "" if self.kind == "database restart" else f" {self.node}"
        return f"{self.kind}{node}{f' ({self.how})' if self.how else ''} {self.seconds:.1f} s"


FaultRound = tuple[PlannedFault, ...]
"""Faults that are injected together. Play must resume after each round."""


def plan(seed: int, faults: int, database: bool) -> list[FaultRound]:
    """Plan `faults` faults, in rounds of one to three. Every kind comes once before any repeats."""
    chance = random.Random(seed)
    rounds: list[FaultRound] = []
    for fault in itertools.islice(_random_faults(chance, database), faults):
        last = rounds[-1] if rounds else ()
        overlap = 0 < len(last) < 3 and chance.random() < 0.5
        if overlap and not any(_conflict(fault, other) for other in last):
            rounds[-1] += (fault,)
        else:
            rounds.append((fault,))
    return rounds


def _random_faults(chance: random.Random, database: bool) -> Iterator[PlannedFault]:
    kinds = PROCESS_FAULTS | LINK_FAULTS | (DATABASE_FAULTS if database else {})
    while True:
        for kind in chance.sample(list(kinds), len(kinds)):
            seconds = chance.uniform(*chance.choice([SHORT, LONG]))
            how = chance.choice(kinds[kind])
            yield PlannedFault(kind, chance.choice(NODES), seconds, how, delay=chance.uniform(0, 1))


def _conflict(one: PlannedFault, other: PlannedFault) -> bool:
    """Whether two faults can't share a round, because undoing one could undo the other."""
    if one.kind in PROCESS_FAULTS and other.kind in PROCESS_FAULTS:
        return one.node == other.node
    return one.kind == other.kind
