"""Randomness as a value, so that rules stay pure and matches replay exactly."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Chance:
    """A source of one random draw, derived from a match's secret seed.

    The same Chance always gives the same answer, on every version of Python. Keep it in the state,
    and store `next()` in its place after each use.
    """

    seed: bytes = b""

    def next(self) -> "Chance":
        """The Chance for the next draw, which is independent of this one."""
        return Chance(self._digest(b"next"))

    def below(self, limit: int) -> int:
        """A whole number from 0 to `limit` - 1."""
        return int.from_bytes(self._digest(b"below")) % limit

    def choice(self, items: Sequence[T]) -> T:
        """One of the items."""
        return items[self.below(len(items))]

    def shuffled(self, items: Iterable[T]) -> tuple[T, ...]:
        """The items in a random order."""
        order = sorted(enumerate(items), key=lambda pair: self._digest(b"%d" % pair[0]))
        return tuple(item for _, item in order)

    def _digest(self, purpose: bytes) -> bytes:
        return blake2b(purpose + b":" + self.seed, digest_size=16).digest()
