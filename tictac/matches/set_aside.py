"""The matches that a node owns but does not run, because their rules or their logs fail."""

import asyncio
import logging
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import blake2b
from typing import Final

from msgspec.structs import replace

from tictac.cluster.messages import MatchCost
from tictac.engine.state import MatchState
from tictac.matches.audience import SeatConnection
from tictac.matches.context import MatchContext, MatchIndex
from tictac.matches.live import LiveMatch
from tictac.matches.loading import OVERRAN, Unloadable
from tictac.protocol.commands import New
from tictac.protocol.names import fold
from tictac.store.base import Chapter, StoreError
from tictac.system.tasks import TaskSet

log = logging.getLogger(__name__)

ATTEMPTS, PAUSE = 30, 2.0
"""How often to try to record a failure in the store, and the seconds between two tries."""
SETUP: Final = "new-"
"""Starts the ids under which a game with its options is set aside. No match id has a dash."""


def setup_id(new: New) -> str:
    """What stands for a match while it is being created: its game and options.

    If creating it hangs a node, its creator will send the same NEW to the next.
    """
    return _setup_id(new.game, tuple(sorted(new.options.items())))


@lru_cache(256)
def _setup_id(game: str, options: tuple[tuple[str, str], ...]) -> str:
    described = repr((game, list(options)))
    return SETUP + blake2b(described.encode(errors="replace"), digest_size=6).hexdigest()


class _KeptSeat(SeatConnection):
    """A seat in a match that is set aside. By it, a player who resumes is told of the match."""

    __slots__ = ()

    @property
    def holds_name(self) -> bool:
        return False  # No grace period runs, so it would hold the name for ever.


@dataclass
class SetAside:
    """Sets matches aside. If a match would stall the next node too, the store is told."""

    context: MatchContext
    index: MatchIndex
    tasks: TaskSet = field(default_factory=TaskSet)
    _seats: dict[str, list[_KeptSeat]] = field(default_factory=dict)

    def unloadable(self, chapter: Chapter, why: Unloadable) -> None:
        node, cause, match = self.context.router.name, why.cause, why.match
        entry = MatchCost(chapter.match, node, chapter.game, "set aside", cause=cause)
        if match is not None:
            names = [player.name for player in match.seats if player]
            entry = replace(entry, seq=match.seq, private=bool(match.code), players=names)
            self._keep_seats(match)
        self._add(entry, chapter.closed, record=cause == OVERRAN and not chapter.failure)

    def overrunning(self, live: LiveMatch, cause: str) -> None:
        self._keep_seats(live.match)
        self._add(live.describe(phase="set aside", cause=cause), closed=False, record=True)

    def overrunning_closed(self, live: LiveMatch, cause: str) -> None:
        log.warning("Match %s is shown without its rules: %s.", live.match.id, cause)
        self.record(live.match.id, cause)

    def remove(self, match: str) -> None:
        """Forget that a match is set aside on this node."""
        self.index.set_aside.pop(match, None)
        for seat in self._seats.pop(match, ()):
            self.index.seats.remove(match, seat)

    def record(self, match: str, cause: str) -> None:
        """Tell the store that no node must run the match's rules."""
        self.tasks.start(self._record(match, cause))

    async def refresh_setups(self) -> None:
        """Learn from the store which games, with which options, have hung or crashed a node."""
        failures, entries = await self.context.store.read_failures(SETUP), self.index.set_aside
        for key in [key for key in entries if key.startswith(SETUP) and key not in failures]:
            del entries[key]
        for key in sorted(failures.keys() - entries.keys()):
            entry = MatchCost(key, self.context.router.name, "", "set aside", cause=failures[key])
            self._add(entry, closed=False, record=False)

    def _add(self, entry: MatchCost, closed: bool, record: bool) -> None:
        log.warning("Match %s is set aside: %s.", entry.match, entry.cause)
        if not closed:  # A closed match has no owner. Whoever reads it finds the record.
            self.index.set_aside[entry.match] = entry
        if record:
            self.record(entry.match, entry.cause)

    def _keep_seats(self, match: MatchState) -> None:
        """Keep the players' seats, and stop the match's Clocks."""
        if match.clocks is not None:
            self.tasks.start(self.context.uptime.hold(match.id))
        people = [player for player in match.seats if player and not player.bot]
        seats = self._seats[match.id] = [_KeptSeat(it.id, fold(it.name), None) for it in people]
        for seat in seats:
            self.index.seats.add(match.id, seat)

    async def _record(self, match: str, cause: str) -> None:
        for _ in range(ATTEMPTS):
            try:
                return await self.context.store.note_failure(match, cause)
            except StoreError:  # The journal reports that.
                await asyncio.sleep(PAUSE)
        return None
