"""Draws the shape of a cluster and its faults from a seed. Pure."""

from dataclasses import dataclass, replace
from random import Random
from typing import Literal, TypeAlias, get_args

FaultKind: TypeAlias = Literal[
    "kill",
    "power cut",
    "pause",
    "drain",
    "partition",
    "partial partition",
    "one-way partition",
    "clients cut off",
    "delay",
    "split",
    "reset",
    "clock jump",
    "clock drift",
    "commits fail",
    "commits stall",
    "answers lost",
    "store cut off",
    "store outage",
    "full disk",
    "client vanishes",
    "client resends",
    "client moves",
    "all crash",
]
KINDS: tuple[FaultKind, ...] = get_args(FaultKind)[:-1]
"""The kinds that any run may draw. Only runs with tournaments have the last."""
People: TypeAlias = Literal["guests", "club", "tournaments"]
"""Guests make no records. A club's people register, and may hold tournaments as well."""

PEOPLE = ("ana", "bob", "cy", "dee", "eve", "fay", "gus", "hal")
USUAL_FAULTS = 60
FIRST_FAULT = 4.0
GAPS = (0.3, 1.0, 2.0)
"""A run's mean seconds between the starts of two faults is one of these."""
LENGTHS = ((0.05, 1.0), (1.0, 4.0), (1.0, 4.0), (4.0, 15.0))
"""Ranges of seconds for a fault: unnoticed, about as long as the timeouts, and well beyond them."""
CLUBS = 0.5
QUICK = 0.25
"""The share of faults that follow the one before at once, to catch the recovery from it."""
ALL_CRASH, AT_DIRECTOR, SLOWER = 0.02, 0.3, 1.5
"""With tournaments: the shares of nodes' faults that become a crash of all, or move to the first
node, which directs; and by how much the faults are spread out, so that they last some rounds."""


@dataclass(frozen=True)
class SeededFault:
    """`seed` decides whatever else the fault needs, so that leaving others out doesn't alter it."""

    number: int
    at: float
    kind: FaultKind
    seconds: float
    target: str
    other: str
    """Another node than `target`."""
    seed: int

    def __str__(self) -> str:
        target = {
            "partial partition": f"{self.target} and {self.other}",
            "one-way partition": f"{self.target} to {self.other}",
            "store outage": "all",
            "all crash": "all",
        }.get(self.kind, self.target)
        return f"#{self.number} at {self.at:.2f} s: {self.kind}, {target}, {self.seconds:.2f} s"


@dataclass(frozen=True)
class Scenario:
    seed: int
    nodes: str
    """One letter for each."""
    shared: bool
    faults: tuple[SeededFault, ...]
    people: People = "guests"

    def __str__(self) -> str:
        store = "a shared store" if self.shared else "a store each"
        people = "a club" if self.people == "club" else self.people
        nodes = f"{len(self.nodes)} nodes, {store}"
        return f"seed {self.seed}: {nodes}, {people}, {len(self.faults)} faults"


def draw(seed: int, count: int, people: People | None = None) -> Scenario:
    """Each run favours some kinds of fault, since the rarer failures need several of one kind."""
    chance = Random(f"plan {seed}")
    nodes, shared, gap = "abcde"[: chance.randint(3, 5)], chance.random() < 0.6, chance.choice(GAPS)
    weights = [chance.choice((0, 1, 1, 4)) for _ in KINDS]
    weights[0] += 1
    at, faults = FIRST_FAULT, []
    for number in range(1, count + 1):
        at += chance.expovariate(1 / (0.1 if chance.random() < QUICK else gap))
        [kind] = chance.choices(KINDS, weights)
        target, other = chance.sample(nodes, 2)
        if kind.startswith("client "):
            target = chance.choice(PEOPLE)
        seconds = chance.uniform(*chance.choice(LENGTHS))
        faults.append(SeededFault(number, at, kind, seconds, target, other, chance.getrandbits(32)))
    if people == "tournaments":
        faults = [_for_tournaments(it, chance) for it in faults]
    people = people or ("club" if Random(f"club {seed}").random() < CLUBS else "guests")
    return Scenario(seed, nodes, shared, tuple(faults), people)


def _for_tournaments(fault: SeededFault, chance: Random) -> SeededFault:
    fault, luck = replace(fault, at=fault.at * SLOWER), chance.random()
    if fault.target in PEOPLE or luck > ALL_CRASH + AT_DIRECTOR:
        return fault
    if luck < ALL_CRASH:
        return replace(fault, kind="all crash")
    return replace(fault, target="a", other=fault.target if fault.other == "a" else fault.other)
