"""What an operator can ask about a node's matches: list them, end one, or start one again."""

import asyncio
import heapq
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from msgspec.structs import replace

from tictac.cluster.messages import CostQuery, MatchCost, MatchCosts, MatchOrder, OrderOutcome
from tictac.engine.events import Closed
from tictac.matches import loading
from tictac.matches.actor import Abort
from tictac.matches.registry import MatchRegistry
from tictac.matches.set_aside import SETUP
from tictac.protocol.names import is_match_id
from tictac.store.base import StoreError
from tictac.system.tasks import until

log = logging.getLogger(__name__)

ENDING = "ending"
"""The phase of a set-aside match whose ending has yet to be committed."""
LOAD_SECONDS = 2.5
"""How long to wait to see whether a match that is started again can be loaded."""
STORE_AWAY = OrderOutcome("That match's node can't reach its store just now; try again.")


@dataclass
class MatchOperations:
    """Answers this node's part of `tictac matches`, `end` and `retry`."""

    matches: MatchRegistry
    wake: Callable[[str], Awaitable[object]]
    """Takes a match from the store, if it sleeps there."""

    def costs(self, query: CostQuery) -> MatchCosts:
        """The matches that are set aside, and then the others, costliest first."""
        index, waiting = self.matches.index, self.matches.recovery.waiting
        actors = (it.actor for it in index.running.values())
        costliest = heapq.nlargest(query.limit, actors, key=lambda actor: actor.seconds)
        entries = [*index.set_aside.values(), *(it.live.describe(it.seconds) for it in costliest)]
        node = self.matches.context.router.name
        for stored in list(waiting.values())[: query.limit]:
            chapter = stored.chapter
            entries.append(MatchCost(chapter.match, node, chapter.game, "loading"))
        total = len(index.set_aside) + len(index.running) + len(waiting)
        return MatchCosts(entries[: query.limit], total)

    async def obey(self, order: MatchOrder) -> OrderOutcome | None:
        """Carry an order out, or return None if its match is not on this node."""
        matches, match = self.matches, order.match
        if not self._has(match) and is_match_id(match):
            await self.wake(match)
            await until(lambda: match not in matches.recovery.waiting, LOAD_SECONDS)
        if not self._has(match):
            return None
        if not matches.is_ready():
            return STORE_AWAY
        if (entry := matches.index.set_aside.get(match)) and entry.phase == ENDING:
            return OrderOutcome(f"Match {match} is being ended.")
        try:
            if match.startswith(SETUP):
                await matches.context.store.note_failure(match, "")
                await matches.set_aside.refresh_setups()
                return OrderOutcome()
            if order.action == "retry":
                return OrderOutcome(await self._retry(match))
            running = matches.index.running.get(match)
            if running is not None and running.actor.live.match.phase == "finished":
                return OrderOutcome(f"Match {match} is over already.", "finished")
            return OrderOutcome(await self._end(match))
        except StoreError as failure:
            return OrderOutcome(str(failure), "unknown_outcome")

    def _has(self, match: str) -> bool:
        return self.matches.is_running(match) or self.matches.is_set_aside(match)

    async def _end(self, match: str) -> str:
        index, journal = self.matches.index, self.matches.context.journal
        if match in index.running:
            actor = index.running[match].actor
            actor.actor_ref.cast(abort := Abort(asyncio.Event()))
            await abort.done.wait()
            if not (actor.live.match.reason or actor.abandoned):
                actor.set_aside("its rules failed to end it")
        elif match not in index.set_aside:
            return f"Match {match} is still being loaded; try again."
        entry = index.set_aside.get(match)
        if entry and entry.phase != ENDING:  # Its rules can't be trusted to end it, so discard it.
            index.set_aside[match] = replace(entry, phase=ENDING)
            journal.append(match, loading.DISCARDED)
            journal.append(match, Closed())
            journal.then(lambda: self.matches.set_aside.remove(match))
        await journal.settled()
        if entry:
            await self.matches.context.store.note_failure(match, "")
        elif not actor.live.match.reason:
            return f"Match {match} has moved to another node; try again."
        log.info("Match %s was ended by an operator.", match)
        return ""

    async def _retry(self, match: str) -> str:
        matches, context = self.matches, self.matches.context
        if (entry := matches.index.set_aside.get(match)) is None:
            return f"Match {match} is not set aside."
        await context.journal.settled()
        await context.store.note_failure(match, "")
        chapter = await context.store.read(match)
        if chapter is None or chapter.closed or matches.index.set_aside.get(match) is not entry:
            return f"Match {match} is no longer this node's to start."
        matches.set_aside.remove(match)
        matches.recovery.loader.slow_migrations.clear()
        matches.recovery.add([chapter])
        await until(lambda: match not in matches.recovery.waiting, LOAD_SECONDS)
        again = matches.index.set_aside.get(match)
        return f"Match {match} is set aside again: {again.cause}." if again else ""
