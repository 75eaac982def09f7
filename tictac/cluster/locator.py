"""Finds a match's owner, the node that runs it. No other module decides where a match is."""

from collections import OrderedDict
from collections.abc import Awaitable, Callable, Container
from dataclasses import dataclass, field
from typing import Final, Protocol

import msgspec

from tictac.cluster.messages import NO_SUCH_MATCH, STORE_AWAY, Locate, Located, set_aside_refusal
from tictac.cluster.placement import Placement
from tictac.cluster.queries import ClusterQueries
from tictac.cluster.router import MessageRouter
from tictac.engine import replay
from tictac.engine.effects import is_finished
from tictac.protocol.names import START_ID_LENGTH, is_match_id
from tictac.rules.refusal import Refusal
from tictac.store.base import Chapter, Store, StoreError

MAX_REMEMBERED: Final = 100_000
"""The most moved matches whose owners are remembered."""
MAX_HOPS: Final = 2
"""How often a call may be forwarded after a search, in case its match keeps moving."""
SLOW_TRIES: Final = 3
"""How often a search begins, in case a slow match falls asleep in the middle of it."""

OUT_OF_REACH: Final = Refusal(
    "That match's node can't be reached just now. Try again.", "unavailable"
)


class LocalMatches(Protocol):
    """What the locator needs to know of this node's MatchRegistry."""

    def is_set_aside(self, match: str) -> bool: ...

    def cause_of(self, match: str) -> str: ...

    def is_running(self, match: str) -> bool: ...

    def is_ready(self) -> bool: ...


class Sleepers(Protocol):
    """What the locator needs of this node's Waker."""

    def host_for(self, game: str) -> str | None: ...

    def is_expected(self, match: str) -> bool: ...

    async def wake(self, *matches: str) -> bool: ...

    async def before_answering(self, match: str) -> None: ...


@dataclass(slots=True)
class MatchLocator:
    """Guesses an owner at once, or finds it by asking the store and every node.

    A match's id begins with the start id of the node that created it: a random word that a node
    picks each time it starts. That node is the first guess. The owners of matches that have moved
    are remembered. Any guess may be out of date. A match that sleeps has no owner, so a search
    wakes it. The archive is asked last, about a match that no store has.
    """

    router: MessageRouter
    queries: ClusterQueries
    placement: Placement
    store: Store
    local: LocalMatches
    games: Container[str]
    """The games that some reachable node has."""
    sleepers: Sleepers
    find_archived: Callable[[str, int], Awaitable[str | Chapter | Refusal | None]] | None = None
    """Like `find`, for a match that only the archive may have. node/club/archive.py sets it."""
    _starts: dict[str, str] = field(default_factory=dict)
    _moved: OrderedDict[str, str] = field(default_factory=OrderedDict)

    def guess(self, match: str) -> str | None:
        return self._moved.get(match) or self._starts.get(match[:START_ID_LENGTH])

    def has_lead(self, match: str, last_owner: str) -> bool:
        """Whether a node that may be running the match is up."""
        return self.router.reaches(last_owner) or self.router.reaches(self.guess(match) or "")

    def next_hop(self, match: str, forwarded: bool, hops: int) -> str | None:
        """Where to send a call whose match is not running here, or None if `find` must decide."""
        node = None if forwarded else self.guess(match)
        if forwarded and not hops and self.store.shared and not self.local.is_ready():
            # This node can't use the shared store, even to read a closed match. Another node can.
            node = self.placement.default
        return node if node in self.router.links else None

    async def find(self, match: str, hops: int, tries: int = SLOW_TRIES) -> str | Chapter | Refusal:
        """The owner's name, or a finished match's last chapter, or why there is neither."""
        if not is_match_id(match):
            return NO_SUCH_MATCH
        if self.local.is_set_aside(match):
            return set_aside_refusal(self.local.cause_of(match))
        if self.sleepers.is_expected(match) and (woken := await self._wake_here(match)):
            return woken
        try:
            stored, store_away = await self.store.read(match), False
        except StoreError:  # Another node may be running the match even so.
            stored, store_away = None, True
        if stored is not None and stored.closed:
            return (await self._archived(match, hops) if stored.damage else None) or stored
        if stored is not None and stored.asleep and (woken := await self._wake(stored, hops)):
            return woken
        found = await self.queries.ask_all(Locate(match), Located, enough=lambda it: it.here)
        owner = next((name for name, located in found.items() if located.here), None)
        if owner is not None and (hops < MAX_HOPS or self.local.is_running(match)):
            self.remember(match, owner)
            return owner
        if store_away:
            return STORE_AWAY
        if owner is None and stored is not None and stored.game and stored.game not in self.games:
            # No node will take it over, so nothing would ever close it.
            waits = f"That match waits for a node that has the game {stored.game}."
            return stored if is_finished(stored.events) else Refusal(waits, "unavailable")
        if owner is None and stored is not None and tries > 1 and _may_sleep(stored):
            return await self.find(match, hops, tries - 1)
        if stored is None and (archived := await self._archived(match, hops)):
            return archived
        if owner is not None or stored is not None:
            return OUT_OF_REACH
        # When each node has its own store, a node that did not answer may have the match. That is
        # ruled out if the node that created the match did answer.
        ruled_out = self.store.shared or self._starts.get(match[:START_ID_LENGTH]) in found
        return NO_SUCH_MATCH if ruled_out or not self.queries.missing(found) else OUT_OF_REACH

    async def _archived(self, match: str, hops: int) -> str | Chapter | Refusal | None:
        return await self.find_archived(match, hops) if self.find_archived else None

    async def _wake(self, stored: Chapter, hops: int) -> str | Refusal | None:
        """This node's name if it has woken the match, or that of a node which is better placed."""
        host = self.sleepers.host_for(stored.game)
        if host == self.router.name:
            return await self._wake_here(stored.match)
        return host if hops < MAX_HOPS else None

    async def _wake_here(self, match: str) -> str | Refusal | None:
        if not await self.sleepers.wake(match):
            return STORE_AWAY
        if not self.local.is_running(match):
            return None
        self.remember(match, self.router.name)
        return self.router.name

    async def respond(self, query: Locate) -> Located | None:
        """This node's answer to a `find`: whether calls about that match should come here."""
        if not self.local.is_running(query.match):
            await self.sleepers.before_answering(query.match)
        here = self.local.is_running(query.match) or self.local.is_set_aside(query.match)
        if here or self.store.shared:
            return Located(here)
        try:
            return Located(await self.store.read(query.match) is not None)
        except StoreError:
            return None

    def remember(self, match: str, node: str) -> None:
        if self.guess(match) != node:
            self._moved[match] = node
            if len(self._moved) > MAX_REMEMBERED:
                self._moved.popitem(last=False)

    def node_up(self, node: str, start: str) -> None:
        self._starts[start] = node

    def node_down(self, node: str) -> None:
        self._starts = {start: name for start, name in self._starts.items() if name != node}


def _may_sleep(stored: Chapter) -> bool:
    try:
        return stored.opening is not None and replay.without_state(stored.opening).is_slow
    except msgspec.DecodeError:
        return False
