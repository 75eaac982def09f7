"""Puts slow matches to sleep once nothing has happened in them for a while."""

import asyncio
import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass

from tictac.engine import seating, timing
from tictac.matches import timer
from tictac.matches.actor import MatchActor
from tictac.matches.context import MatchContext, MatchIndex
from tictac.matches.live import LiveMatch
from tictac.protocol.names import fold
from tictac.sleep import summary
from tictac.store.base import Sleeper

IDLE = 3.0
"""Seconds without a message after which a match may sleep."""
MOST_IDLE = 1000
"""Beyond this many matches that may soon sleep, the oldest do so without waiting."""
NEAR = 5.0
"""A match stays awake for a deadline within this many seconds, which others might learn late."""
BATCH = 32
"""The most matches that one write puts to sleep. Commits wait for it."""


@dataclass
class IdleMatches:
    """Moves matches from memory to the store.

    A match first stops handling messages, and leaves memory only once the store has it as a
    sleeper. So its seats can always be found in one place or the other, and whatever has arrived
    for it meanwhile wakes it again.
    """

    context: MatchContext
    index: MatchIndex
    on_asleep: Callable[[list[Sleeper]], None]

    async def sweep(self, idle: float | None = None) -> None:
        """Put to sleep those that may, and have been left alone for IDLE seconds or for `idle`."""
        journal, now = self.context.journal, self.context.runtime.now()
        before = now - (IDLE if idle is None else idle)
        if not self._is_ripe(before, now):
            return
        # A summary must show only what is committed. Unlike `settled`, this ends if we are fenced.
        await journal.between_commits(lambda: asyncio.sleep(0))
        while journal.is_ready() and (ripe := self._take_ripe(before, now)):
            await self._put_to_sleep([it for it in ripe if may_sleep(it.live) and self._stop(it)])

    def _is_ripe(self, before: float, committed: float) -> bool:
        touched = next(iter(self.index.slow.values()), math.inf)
        return touched <= (committed if len(self.index.slow) > MOST_IDLE else before)

    def _take_ripe(self, before: float, committed: float) -> list[MatchActor]:
        """Take matches off the list. One that stays awake rejoins it with its next message."""
        ripe = []
        for match in list(itertools.islice(self.index.slow, BATCH)):
            if self._is_ripe(before, committed):
                del self.index.slow[match]
                ripe.append(self.index.running[match].actor)
        return ripe

    def _stop(self, actor: MatchActor) -> bool:
        stopped = actor.suspend()
        self.index.slow.pop(actor.live.match.id, None)
        return stopped

    async def _put_to_sleep(self, actors: list[MatchActor]) -> None:
        sleepers = [_as_sleeper(actor.live) for actor in actors]

        async def store() -> None:
            await self.context.store.sleep(sleepers)
            self.index.asleep += len(sleepers)
            self.on_asleep(sleepers)
            for actor in actors:
                if not actor.abandoned:
                    actor.abandon()

        if actors:
            await self.context.journal.between_commits(store)
        else:
            await asyncio.sleep(0)


def may_sleep(live: LiveMatch) -> bool:
    """Whether nothing can happen in a slow match before a command comes or its deadline does."""
    match = live.match
    if match.grace < math.inf or live.is_provisional:
        return False
    if match.phase == "finished":  # Whoever is connected has been sent the result.
        return bool(live.audience.players) and not live.awaits_delivery
    is_listed = not (match.code or seating.awaited(match))
    is_on_offer = is_listed and match.has_room(live.game.late_join)
    awaits_bot = match.clocks and any(match.player(it).bot for it in match.clocks.running)
    deadline = live.timer.clock_deadline(live.match)
    is_near = deadline is not None and deadline < live.context.runtime.now() + NEAR
    return not (live.audience.is_attended() or is_on_offer or awaits_bot or is_near)


def _as_sleeper(live: LiveMatch) -> Sleeper:
    match, due = live.match, timing.due(live.match)
    if match.phase == "finished":
        due = live.closes_at or live.context.uptime.now() + int(1000 * timer.KEEP_RESULT)
    seats = {it.player: it.name for it in live.audience.players.values()}
    invited = tuple(map(fold, seating.awaited(match)))
    shown, accounts = summary.encode(summary.summarise(live)), tuple(sorted(match.accounts()))
    return Sleeper(match.id, due, seats, invited, shown, accounts)
