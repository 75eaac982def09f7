"""Which matches a node runs: recovering them, taking them over, losing them, handing them on."""

import asyncio
import contextlib
import logging
from collections.abc import Callable, Collection
from time import monotonic

from tictac.connections.roster import Retry
from tictac.messages import Adopted, AllDetached, NodeDown
from tictac.services import Services
from tictac.store.base import StoreError

log = logging.getLogger(__name__)

TO_SETTLE = 5.0
"""Seconds that a stopping node waits for its store."""
TO_BE_RELIEVED = 2.5
"""Seconds that it waits for others to take its matches, since it still passes commands on."""
ROLL_CALL = 2.0
"""Seconds between looks for matches that no node can take."""


class Custody:
    """The store alone decides who owns a match. This acts on its word, and spreads it."""

    def __init__(
        self, node: Services, games: Collection[str], give_up: Callable[[str], None]
    ) -> None:
        self._node = node
        self._games = games
        self._give_up = give_up
        self._journal = node.house.venue.journal
        self._unclaimed: set[str] = set()
        node.post.on(AllDetached, lambda news: node.roster.tell_all(NodeDown(news.node)))
        node.post.on(Adopted, self._adopted_elsewhere)

    async def start(self) -> None:
        """Run the matches that the store has kept for this node, and begin to write."""
        await self._claim()
        writing = self._journal.run(self._claim, self._abandon_all)
        self._writer = asyncio.create_task(writing)
        self._writer.add_done_callback(self._writer_ended)
        self._watcher = asyncio.create_task(self._report_stranded())

    async def settle(self) -> None:
        """Let no match change any more, and tell people of all that did."""
        self._journal.stop_accepting()
        if not self._writer.done():
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._journal.settled(), TO_SETTLE)

    async def hand_over(self) -> None:
        """Give every match up, so that the others need not wait for the lease of a shared store."""
        node = self._node
        await self.settle()
        await self.stop()
        self._unclaimed = set(node.house.venue.running)
        self._abandon_all()
        try:
            await node.store.release()
        except StoreError as error:
            log.warning("Other nodes must wait for this one's lease to end. %s", error)
            return
        await until(lambda: not (self._unclaimed and self._heirs()), TO_BE_RELIEVED)
        node.house.vacated = not self._unclaimed
        if self._unclaimed:
            log.warning("Matches left in the store for another node: %d.", len(self._unclaimed))

    async def stop(self) -> None:
        """This may cut a commit or a claim short, so no batch may ever follow it."""
        self._writer.cancel()
        self._watcher.cancel()
        await asyncio.wait([self._writer, self._watcher])

    def part_from(self, other: str) -> None:
        """Every match forgets the clients of a node that has gone down.

        Replies that wait for a commit may still reach it over its next link. They would make it
        think that those clients are attached, so a correction follows them.
        """
        node = self._node
        node.house.tell_all(NodeDown(other))
        self._journal.then(lambda: node.post.send(other, AllDetached(node.name)))

    def _abandon_all(self) -> None:
        """A match can't tell all by itself: a change that nobody heard of may have let some go."""
        self._node.house.abandon_all()
        self._node.post.broadcast(AllDetached(self._node.name))

    def _heirs(self) -> set[str]:
        return self._node.post.links.keys() - self._node.draining

    async def _claim(self) -> None:
        node = self._node
        if node.state != "up":
            return
        if chapters := await node.store.claim(self._games, 1 + len(self._heirs())):
            holders = await node.house.adopt(chapters)
            matches = [chapter.match for chapter in chapters]
            aside = len(node.house.set_aside.intersection(matches))
            log.info("Matches loaded: %d. Set aside: %d.", len(matches) - aside, aside)
            node.names.announce([node.name, *node.post.links], holders)
            for other in node.post.links:
                node.post.send(other, Adopted(node.name, matches))
            node.roster.tell_all(Retry())

    async def _report_stranded(self) -> None:
        """A shared store gives no node a match of a game that it lacks, so nobody else would."""
        node = self._node
        reported: dict[str, int] = {}
        while node.store.shared:
            await asyncio.sleep(ROLL_CALL)
            try:
                orphans = await node.store.orphans()
            except StoreError:  # The journal reports that.
                continue
            installed = node.catalogue.by_node
            for name in (node.name, *self._heirs()):
                orphans = {game: n for game, n in orphans.items() if game not in installed[name]}
            for game, count in orphans.items() - reported.items():
                log.warning("Matches that wait for a node with the game %s: %d.", game, count)
            reported = orphans

    def _adopted_elsewhere(self, adopted: Adopted) -> None:
        node = self._node
        for match in adopted.matches:
            node.directory.remember(match, adopted.node)
        self._unclaimed.difference_update(adopted.matches)
        # A node that can't reach the database learns only here that it has been fenced. Under a
        # good lease the news must be old: the match has come back since.
        lapsed = monotonic() >= node.store.valid_until
        if lapsed and not node.house.venue.running.keys().isdisjoint(adopted.matches):
            node.store.forfeit()
            self._abandon_all()
        node.roster.tell_all(Retry())

    def _writer_ended(self, writer: asyncio.Task[None]) -> None:
        if not writer.cancelled():
            log.error("The journal crashed.", exc_info=writer.exception())
            self._give_up("Matches can no longer be saved; the log says why.")


async def until(condition: Callable[[], bool], seconds: float) -> None:
    """Wait for a condition, but no longer than that."""
    deadline = monotonic() + seconds
    while not condition() and monotonic() < deadline:
        await asyncio.sleep(0.02)
