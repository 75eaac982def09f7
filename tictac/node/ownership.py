"""Which matches a node runs: recovering them, taking them over, and giving them up."""

import asyncio
import contextlib
import logging
from collections.abc import Callable
from dataclasses import dataclass, field

from tictac.cluster.catalogue import Catalogue
from tictac.cluster.locator import MatchLocator
from tictac.cluster.messages import AllDetached, MatchesTakenOver, NodeDown
from tictac.cluster.placement import Placement
from tictac.cluster.router import MessageRouter
from tictac.matches.journal import Journal
from tictac.matches.registry import MatchRegistry
from tictac.sessions.registry import RetryAttach, SessionRegistry
from tictac.store.base import Chapter, FencedError, Store, StoreError
from tictac.system.tasks import TaskSet, until, wait_at_most

log = logging.getLogger(__name__)

SETTLE_SECONDS = 5.0
"""Seconds that a stopping node waits for its store."""
LOAD_SECONDS = 3.0
"""Seconds that a starting node waits for its matches to load. It then serves while they do."""
HANDOVER_SECONDS = 2.5
"""Seconds that a draining node waits for others to take its matches.

It goes on forwarding commands meanwhile.
"""
ORPHAN_CHECK_SECONDS = 2.0
"""Seconds between checks for orphans: matches without an owner, whose game no node has."""


@dataclass
class MatchOwnership:
    """Starts and stops matches as this node gains and loses them, and tells the other nodes.

    Only the store decides who owns a match. store/base.py explains leases and fencing.
    """

    store: Store
    journal: Journal
    matches: MatchRegistry
    router: MessageRouter
    locator: MatchLocator
    placement: Placement
    catalogue: Catalogue
    sessions: SessionRegistry
    give_up: Callable[[str], None]
    _unclaimed: set[str] = field(default_factory=set)
    """The matches that this node has released, and that no other has taken yet."""
    _claimed: list[Chapter] = field(default_factory=list)
    """Matches that have been claimed, and that wait until their last owner's uptime is read."""
    _tasks: TaskSet = field(default_factory=TaskSet)

    async def start(self) -> None:
        """Run the matches that the store has kept for this node, and start the journal."""
        await self.matches.set_aside.refresh_setups()
        # Nothing has renewed the lease yet, so a slow start can lose it. The journal takes another.
        with contextlib.suppress(FencedError):
            while await self._claim():
                pass
        self._writer = self._tasks.start(self.journal.run(self._claim, self._abandon_all))
        self._writer.add_done_callback(self._writer_ended)
        self._tasks.start(self._report_orphans())
        await until(lambda: not self.matches.recovery.waiting, LOAD_SECONDS)

    async def settle(self) -> None:
        """Refuse further changes, and wait until the earlier ones are committed and sent out."""
        self.journal.stop_accepting()
        if not self._writer.done():
            await wait_at_most(SETTLE_SECONDS, self.journal.settled())

    async def hand_over(self) -> None:
        """Release every match, so that other nodes need not wait for this one's lease to expire."""
        await self.settle()
        await self.stop()
        self._unclaimed = {*self.matches.index.running, *self.matches.recovery.waiting}
        self._abandon_all()
        try:
            await self.store.release()
        except StoreError as error:
            log.warning("Other nodes must wait for this one's lease to end. %s", error)
            return
        await until(lambda: not (self._unclaimed and self._successors()), HANDOVER_SECONDS)
        self.matches.handed_over = not self._unclaimed
        if self._unclaimed:
            log.warning("Matches left in the store for another node: %d.", len(self._unclaimed))

    async def stop(self) -> None:
        """Stop the journal. That may interrupt a commit or a claim, so no commit may follow."""
        await self._tasks.close()
        await self.matches.context.uptime.stop()

    def node_down(self, other: str) -> None:
        """Make every match forget the clients of a node that has gone down.

        Replies that are waiting for a commit may still reach that node over its next link, and make
        it think that those clients are attached. AllDetached is queued behind them to correct that.
        """
        self.matches.tell_all(NodeDown(other))
        self.journal.then(lambda: self.router.send(other, AllDetached(self.router.name)))

    def _abandon_all(self) -> None:
        """Stop every match, and tell every node to attach its clients again.

        The matches' own SubscriptionLost messages are not enough: a change that was never committed
        may have removed clients from an audience without their knowing.
        """
        self._claimed = []
        self.matches.abandon_all()
        self.router.broadcast(AllDetached(self.router.name))

    def _successors(self) -> set[str]:
        """The nodes that could take this node's matches over."""
        return self.router.links.keys() - self.placement.draining

    async def _claim(self) -> bool:
        """Take over matches that have no owner, and return whether there were any.

        They are loaded later, so that the journal can go on committing.
        """
        if self.sessions.draining:
            return False
        games = self.catalogue.by_node[self.router.name]
        self._claimed += await self.store.claim(games, 1 + len(self._successors()))
        if self._claimed:
            await self.matches.context.uptime.refresh()
        chapters, self._claimed = self._claimed, []
        if chapters:
            self.matches.recovery.add(chapters)
            matches = [chapter.match for chapter in chapters]
            for other in self.router.links:
                self.router.send(other, MatchesTakenOver(self.router.name, matches))
            self._attach_clients(self.router.name, matches)
        return bool(chapters)

    def _attach_clients(self, owner: str, matches: list[str]) -> None:
        for match in matches:
            self.locator.remember(match, owner)
        self.sessions.tell_all(RetryAttach(frozenset(matches)))

    async def _report_orphans(self) -> None:
        """Log the matches that wait for a node with their game.

        A shared store offers a node only matches of its own games, so nothing else would notice
        them. Also learn of the setups that have stopped other nodes.
        """
        reported: dict[str, int] = {}
        while self.store.shared:
            await asyncio.sleep(ORPHAN_CHECK_SECONDS)
            try:
                await self.matches.set_aside.refresh_setups()
                orphans = await self.store.orphans()
            except StoreError:  # The journal reports that.
                continue
            installed = self.catalogue.by_node
            for name in (self.router.name, *self._successors()):
                orphans = {game: n for game, n in orphans.items() if game not in installed[name]}
            for game, count in orphans.items() - reported.items():
                log.warning("Matches that wait for a node with the game %s: %d.", game, count)
            reported = orphans

    def taken_over_elsewhere(self, news: MatchesTakenOver) -> None:
        self._unclaimed.difference_update(news.matches)
        # A node that can't reach the database learns only from this message that it has been
        # fenced. If its lease is still valid, the message is old, and the match has come back
        # since.
        if self.journal.lease_lapsed and any(map(self.matches.is_running, news.matches)):
            self.store.forfeit()
            self._abandon_all()
        self._attach_clients(news.node, news.matches)

    def _writer_ended(self, writer: asyncio.Task[None]) -> None:
        if not writer.cancelled():
            log.error("The journal crashed.", exc_info=writer.exception())
            self.give_up("Matches can no longer be saved; the log says why.")
