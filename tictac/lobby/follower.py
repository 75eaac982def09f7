"""Keeps this node's copy of the lobby's first page current, by asking again when it changes."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from tictac.cluster.messages import LobbyPart, NodeMatches, NodePlayers, NotifyOnce, Query
from tictac.cluster.queries import ClusterQueries
from tictac.cluster.router import MessageRouter
from tictac.lobby.entries import player_rows
from tictac.lobby.page import LobbyPage
from tictac.matches.lobby import merge
from tictac.protocol.commands import ListMatches, ListPlayers
from tictac.system.environment import Now
from tictac.system.tasks import wait_at_most

PAGE = 100
"""How many matches, and how many players, the lobby shows."""
SPACING = 0.5
"""The least seconds between one page and the queries for the next."""
RECHECK = 3.0
"""Seconds between queries while a linked node can't notify, or has given no answer."""
PARTS: tuple[LobbyPart, ...] = ("matches", "players")

P = TypeVar("P")


@dataclass
class LobbyFollower:
    """Asks every node for its share of the page, and to say when that has changed.

    Invariant: a NotifyOnce goes ahead of each query on the same link. So a change is either in the
    answer or causes a note, and nothing is asked, and no timer is set, while nothing changes.
    """

    router: MessageRouter
    queries: ClusterQueries
    now: Now
    _stale: set[LobbyPart] = field(default_factory=set)
    _unsure: set[LobbyPart] = field(default_factory=set)
    """The parts that may change, or come back, with no note."""
    _noted: asyncio.Event = field(default_factory=asyncio.Event)
    _not_before: float = 0.0
    _matches: dict[str, NodeMatches] = field(default_factory=dict)
    _players: dict[str, NodePlayers] = field(default_factory=dict)

    def mark_stale(self, *parts: LobbyPart) -> None:
        """Have these parts, or by default both, asked for again."""
        self._stale.update(parts or PARTS)
        self._noted.set()

    async def follow(self, publish: Callable[[LobbyPage], None]) -> None:
        """Publish the page, and again whenever it may have changed, until cancelled."""
        self.mark_stale()
        while True:
            await asyncio.sleep(self._not_before - self.now())
            parts, self._stale, self._unsure = self._stale | self._unsure, set(), set()
            self._noted.clear()
            self._not_before = self.now() + SPACING  # In case this is cancelled while it asks.
            self._matches, self._players = await asyncio.gather(
                self._ask(parts, "matches", ListMatches(limit=PAGE), NodeMatches, self._matches),
                self._ask(parts, "players", ListPlayers(PAGE), NodePlayers, self._players),
            )
            self._not_before = self.now() + SPACING
            publish(self._page())
            if self._unsure:
                await wait_at_most(RECHECK, self._noted.wait())
            else:
                await self._noted.wait()

    async def _ask(
        self, due: set[LobbyPart], part: LobbyPart, query: Query, kind: type[P], known: dict[str, P]
    ) -> dict[str, P]:
        if part not in due:
            return known
        router = self.router
        nodes = [router.name, *router.links]
        notifying = [node for node in nodes if router.can_read(node, NotifyOnce)]
        for node in notifying:
            router.send(node, NotifyOnce(router.name, part))
        pages = await self.queries.ask_all(query, kind)
        if any(node not in notifying or node not in pages for node in nodes):
            self._unsure.add(part)
        return pages

    def _page(self) -> LobbyPage:
        return LobbyPage(
            {it.match: it for it in merge(self._matches.values())[:PAGE]},
            sum(page.total for page in self._matches.values()),
            {row["name"]: row for row in player_rows(self._players)[:PAGE]},
            sum(page.total for page in self._players.values()),
        )
