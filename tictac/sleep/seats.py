"""Finds sleepers by their players' names, so that a login gets its seats and nobody else's name."""

import asyncio
import itertools
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from msgspec.structs import replace

from tictac.cluster.messages import NameClaim, NameHolder, NameHolders, NameStatus, OwnMatchesQuery
from tictac.matches.context import MatchContext, MatchIndex
from tictac.players.names import NameRegistry
from tictac.store.base import Sleeper, StoreError
from tictac.system.tasks import TaskSet, wait_at_most

NAMES_A_READ = 64
PATIENCE = 1.5
"""Seconds that a login waits for the store. It then goes on, and gets its sleepers later."""
RETRY = 0.5
MAX_NAMES = 50_000
"""The most names that may wait for the store."""
LATELY = 5.0
"""Seconds within which every node has learnt of a new sleeper, or of a new link."""


@dataclass(slots=True)
class _Search:
    """The search for one name's seats."""

    found: list[NameHolder] | None = None
    accounts: set[str] = field(default_factory=set)
    """The ids of those holders that are accounts."""
    done: asyncio.Event = field(default_factory=asyncio.Event)
    is_late: bool = False
    """Whether a login has gone on without it, so that what it finds must be announced."""


@dataclass
class SleepingSeats:
    """Adds the seats of sleepers to this node's answers about names. It reads many at a time."""

    context: MatchContext
    index: MatchIndex
    names: NameRegistry
    on_claimed: Callable[[list[str]], None]
    """Gets the sleepers of a player who claims their name."""
    tasks: TaskSet = field(default_factory=TaskSet)
    _searches: dict[str, _Search] = field(default_factory=dict)
    """The searches that have not begun, by folded name."""
    _is_reading: bool = False
    _slept: OrderedDict[str, float] = field(default_factory=OrderedDict)
    """When this node last put a match to sleep under each name, if that was lately."""
    _linked: dict[str, float] = field(default_factory=dict)
    """When each node came up."""

    def must_search(self, asker: str, name: str) -> bool:
        """Whether this node reads the store when that node asks about a name.

        A shared store is read by the node that asks, if its release can. That read may come just
        before a match falls asleep elsewhere, so the match's last owner reads too.
        """
        router, now = self.context.router, self.context.runtime.now()
        if name in self._slept and now < self._slept[name] + LATELY:
            return True
        is_ours = asker == router.name or not router.can_read(asker, OwnMatchesQuery)
        return self.index.asleep > 0 and (is_ours or not self.context.store.shared)

    def note_asleep(self, sleepers: list[Sleeper]) -> None:
        now, slept = self.context.runtime.now(), self._slept
        while slept and next(iter(slept.values())) < now - LATELY:
            slept.popitem(last=False)
        for name, _ in itertools.chain.from_iterable(sorted(it.names()) for it in sleepers):
            slept[name] = now
            slept.move_to_end(name)

    def status_of(self, claim: NameClaim) -> NameStatus | Awaitable[NameStatus]:
        """This node's answer to a claim."""
        status = self.names.status_of(claim)
        return self._add_to(status, claim) if self.must_search(claim.node, claim.name) else status

    def node_up(self, node: str) -> None:
        self._linked[node] = self.context.runtime.now()

    def node_down(self, node: str) -> None:
        self._linked.pop(node, None)

    def reconcile(self, news: NameHolders) -> None:
        """Resolve conflicts over names, and search for those who logged in while unlinked.

        Even on a shared store: a match that ran here at their login may have fallen asleep since.
        """
        self.names.reconcile(news)
        if self.context.runtime.now() < self._linked.get(news.node, -LATELY) + LATELY:
            for holder in news.holders:
                if not holder.match and self.must_search(self.context.router.name, holder.name):
                    self._search(holder.name).is_late = True

    async def _add_to(self, status: NameStatus, claim: NameClaim) -> NameStatus:
        search = self._search(claim.name)
        if not self.context.journal.is_down:
            await wait_at_most(PATIENCE, search.done.wait())
        if search.found is None:
            search.is_late = True
            return status
        own = [it.match for it in search.found if it.player == claim.player]
        self.on_claimed(own)
        return replace(
            status,
            yours=status.yours or bool(own),
            reserved=status.reserved or len(own) < len(search.found),
            account=status.account or claim.player in search.accounts,
            matches=list(dict.fromkeys([*status.matches, *own])),
        )

    def _search(self, name: str) -> _Search:
        if len(self._searches) >= MAX_NAMES:
            return _Search()
        if not self._is_reading:
            self._is_reading = True
            self.tasks.start(self._read_all())
        return self._searches.setdefault(name, _Search())

    async def _read_all(self) -> None:
        try:
            while names := list(itertools.islice(self._searches, NAMES_A_READ)):
                await self._read({name: self._searches.pop(name) for name in names})
        finally:
            self._is_reading = False

    async def _read(self, searches: dict[str, _Search]) -> None:
        holders: dict[str, list[NameHolder]] = {name: [] for name in searches}
        for sleeper in await self._find(list(searches)):
            for player, name in sleeper.seats.items():
                if name in holders:
                    holders[name].append(NameHolder(name, player, 0, sleeper.match))
                    searches[name].accounts.update(sleeper.accounts)
        for name, search in searches.items():
            search.found = holders[name]
            search.done.set()
        late = [it for name, search in searches.items() if search.is_late for it in holders[name]]
        self.names.announce([self.context.router.name, *self.context.router.links], late)

    async def _find(self, names: list[str]) -> list[Sleeper]:
        """Try until the store answers or this node stops, as the journal does."""
        while True:
            try:
                return await self.context.store.find_sleepers(names)
            except StoreError:  # The journal reports that.
                await asyncio.sleep(RETRY)
