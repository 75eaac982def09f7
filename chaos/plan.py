"""Which faults strike, where and for how long. The seed decides all of it. Pure."""

import itertools
import random
from collections.abc import Iterator
from dataclasses import dataclass

NODES = ("a", "b", "c")

OF_A_PROCESS = {"kill": ("",), "pause": ("",), "drain": ("command", "sigterm")}
OF_THE_LINKS = {"partition": ("silent", "reset", "one link")}
OF_THE_DATABASE = {"database restart": ("crash", "clean"), "cut off": ("",)}

SHORT, LONG = (0.1, 2.0), (4.0, 8.0)
"""Seconds: too few for anybody to notice, or about as many as it takes to lose a lease."""


@dataclass(frozen=True)
class Fault:
    """Begins `delay` seconds into its round, and is undone `seconds` later."""

    kind: str
    node: str
    seconds: float
    how: str = ""
    delay: float = 0.0

    def __str__(self) -> str:
        node = "" if self.kind == "database restart" else f" {self.node}"
        return f"{self.kind}{node}{f' ({self.how})' if self.how else ''} {self.seconds:.1f} s"


Round = tuple[Fault, ...]
"""Faults that overlap. Play must resume after each round."""


def plan(seed: int, faults: int, database: bool) -> list[Round]:
    """That many faults, in rounds of one to three. Every kind comes once before any comes again."""
    chance = random.Random(seed)
    rounds: list[Round] = []
    for fault in itertools.islice(_deal(chance, database), faults):
        last = rounds[-1] if rounds else ()
        if (
            0 < len(last) < 3
            and chance.random() < 0.5
            and not any(_clash(fault, it) for it in last)
        ):
            rounds[-1] += (fault,)
        else:
            rounds.append((fault,))
    return rounds


def _deal(chance: random.Random, database: bool) -> Iterator[Fault]:
    kinds = OF_A_PROCESS | OF_THE_LINKS | (OF_THE_DATABASE if database else {})
    while True:
        for kind in chance.sample(list(kinds), len(kinds)):
            seconds = chance.uniform(*chance.choice([SHORT, LONG]))
            how = chance.choice(kinds[kind])
            yield Fault(kind, chance.choice(NODES), seconds, how, delay=chance.uniform(0, 1))


def _clash(one: Fault, other: Fault) -> bool:
    """Whether undoing one would undo the other."""
    if one.kind in OF_A_PROCESS and other.kind in OF_A_PROCESS:
        return one.node == other.node
    return one.kind == other.kind
