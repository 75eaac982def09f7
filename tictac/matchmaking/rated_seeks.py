"""Whom rated quick match pairs: the closest ratings, within a gap that widens as they wait."""

import math
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field

FIRST_GAP, GAP_A_SECOND = 200, 20
"""The largest difference of ratings that is paired at once, and how fast that grows."""
ANYBODY_AFTER = 20.0
"""After this many seconds, any rating will do."""
REPORT_EVERY = 1.0
"""A waiting match reports to its matchmaker this often, while its creator is connected."""
STALE_AFTER = 3 * REPORT_EVERY
MAX_POOLS, MAX_IN_POOL = 10_000, 200
"""Each report is compared with its whole pool. Close ratings pair off, so pools stay small."""


def allowed_gap(waited: float) -> float:
    return math.inf if waited >= ANYBODY_AFTER else FIRST_GAP + GAP_A_SECOND * waited


@dataclass
class RatedSeek:
    """One player who asks for a rated match, or those who wait together in one."""

    rating: int
    """That of the first player."""
    since: float
    """When the first player asked, by the matchmaker's clock."""
    players: dict[str, str]
    """Folded names, by id."""
    blocked: set[str] = field(default_factory=set)
    node: str = ""
    """The owner of the match."""
    reported: float = 0.0

    def suits(self, other: "RatedSeek", now: float) -> bool:
        """Whether the two may play together. The one that has waited longer sets the gap."""
        return (
            abs(self.rating - other.rating) <= allowed_gap(now - min(self.since, other.since))
            and self.players.keys().isdisjoint(other.players)
            and self.blocked.isdisjoint(other.players.values())
            and other.blocked.isdisjoint(self.players.values())
        )


class RatedPools(dict[Hashable, dict[str, RatedSeek]]):
    """The rated quick matches that have room, by id, for each game and clock."""

    def keep(self, pool: Hashable, match: str, entry: RatedSeek | None) -> None:
        """Remember a match or, with no entry, forget it. Over a bound, the least recent goes."""
        entries = self.pop(pool, {})
        entries.pop(match, None)
        if entry is not None:
            entries[match] = entry
        if len(entries) > MAX_IN_POOL:
            del entries[next(iter(entries))]
        if entries:
            self[pool] = entries
        if len(self) > MAX_POOLS:
            del self[next(iter(self))]


def best_first(waiting: Mapping[str, RatedSeek], seek: RatedSeek, now: float) -> Iterator[str]:
    """The waiting matches that suit a seek: the fullest first, and of those the closest."""
    suited = [
        (-len(it.players), abs(it.rating - seek.rating), it.since, match)
        for match, it in waiting.items()
        if it.suits(seek, now)
    ]
    return (it[-1] for it in sorted(suited))


def should_move(waiting: Mapping[str, RatedSeek], match: str, now: float) -> bool:
    """Whether an older match now suits this one's players. Only the later of two ever moves."""
    seek = waiting[match]
    return any(
        (it.since, other) < (seek.since, match)
        and now - it.reported <= STALE_AFTER
        and it.suits(seek, now)
        for other, it in waiting.items()
    )
