"""Takes sleeping matches from the store, and has them loaded on this node."""

import asyncio
import contextlib
import itertools
from collections import OrderedDict
from collections.abc import Iterable
from dataclasses import dataclass, field

from tictac.cluster.catalogue import Catalogue
from tictac.cluster.messages import OwnMatchesQuery
from tictac.cluster.placement import Placement
from tictac.matches.registry import MatchRegistry
from tictac.sessions.registry import SessionRegistry
from tictac.store.base import StoreError
from tictac.system.tasks import TaskSet, wait_at_most

BATCH = 32
"""The most matches that one write wakes. Commits wait for it."""
PATIENCE = 3.0
"""Seconds that a call waits for the store to wake its match."""
MAX_WANTED = 20_000
"""The most matches that may wait to be woken. Calls for others are refused."""


@dataclass
class Waker:
    """Wakes matches in batches. The store decides which node gets a match that several ask for."""

    matches: MatchRegistry
    sessions: SessionRegistry
    catalogue: Catalogue
    placement: Placement
    tasks: TaskSet = field(default_factory=TaskSet)
    _wanted: dict[str, asyncio.Event] = field(default_factory=dict)
    """The matches that the store has yet to answer for, in the order of asking."""
    _is_asking: bool = False
    _expected: OrderedDict[str, None] = field(default_factory=OrderedDict)

    @property
    def is_able(self) -> bool:
        """Whether this node may take matches now."""
        is_leaving = self.sessions.draining and self.matches.context.store.shared
        return self.matches.is_ready() and not is_leaving

    def host_for(self, game: str) -> str | None:
        """The node that should wake a match of this game, if any can."""
        router, games = self.matches.context.router, self.catalogue.by_node
        if not self.matches.context.store.shared:
            return router.name
        if self.is_able and game in games[router.name]:
            return router.name
        able = (it for it in sorted(router.links) if router.can_read(it, OwnMatchesQuery))
        hosts = (it for it in able if game in games[it] and it not in self.placement.draining)
        return next(hosts, None)

    def expect(self, matches: Iterable[str]) -> None:
        """Note sleepers that a login is about to ask for, so that they are woken without a read."""
        self._expected.update(dict.fromkeys(matches))
        while len(self._expected) > MAX_WANTED:
            self._expected.popitem(last=False)

    def is_expected(self, match: str) -> bool:
        return match in self._expected and self.is_able

    async def wake(self, *matches: str) -> bool:
        """Try to take these matches. Those that it gets count as running here when this returns.

        Returns False if the store can't be asked now, or has not answered in time.
        """
        if not self.is_able or len(self._wanted) >= MAX_WANTED:
            return False
        answers = [self._wanted.setdefault(match, asyncio.Event()) for match in matches]
        if not self._is_asking:
            self._is_asking = True
            self.tasks.start(self._ask_store())
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE):
                for answer in answers:
                    await answer.wait()
                return True
        return False

    async def before_answering(self, match: str) -> None:
        """Before a search is told whether a match is here, wait for it if it is being woken.

        A node of the first release can't wake what it searches for, so that is done for it.
        """
        context = self.matches.context
        if (answer := self._wanted.get(match)) is not None:
            await wait_at_most(PATIENCE, answer.wait())
        elif self.matches.index.asleep and context.router.check_upgraded(OwnMatchesQuery):
            await self.wake(match)

    async def _ask_store(self) -> None:
        try:
            while matches := list(itertools.islice(self._wanted, BATCH)):
                try:
                    await self._take(matches)
                except StoreError:  # The journal reports that.
                    pass
                finally:
                    for match in matches:
                        self._expected.pop(match, None)
                        self._wanted.pop(match).set()
        finally:
            self._is_asking = False

    async def _take(self, matches: list[str]) -> None:
        context = self.matches.context
        games = self.catalogue.by_node[context.router.name]

        async def take() -> None:
            self.matches.recovery.add(await context.store.wake(matches, games), woken=True)

        await context.uptime.refresh()
        if self.is_able:
            await context.journal.between_commits(take)
