"""Builds the parts of a node that use the records: accounts, and the features above them."""

from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass, field
from typing import Any

from tictac.accounts.hashing import PasswordHashing
from tictac.accounts.logins import Logins
from tictac.accounts.requests import CheckLogins
from tictac.accounts.seats import SeatMarking
from tictac.accounts.service import AccountService
from tictac.accounts.watcher import LoginWatcher
from tictac.cluster import messages as msg
from tictac.cluster.admin import RecordsStatus
from tictac.cluster.catalogue import Catalogue
from tictac.cluster.locator import MatchLocator
from tictac.commands import accounts
from tictac.config.settings import Settings
from tictac.matches.registry import MatchRegistry
from tictac.notifications.sender import NoticeSender
from tictac.players.names import NameRegistry
from tictac.protocol.club.moderation import Moderate
from tictac.records.access import CATCH_UP, Records
from tictac.store.records.request import RefusalError
from tictac.system.tasks import TaskSet

STATUS_PATIENCE = 1.0
"""Records that take more seconds than this to answer are shown as away."""


@dataclass
class ClubParts:
    """The club's parts, built but not started. Each module of node/club/ adds its feature here."""

    settings: Settings
    records: Records
    names: NameRegistry
    matches: MatchRegistry
    hashing: PasswordHashing
    sender: NoticeSender | None
    catalogue: Catalogue
    locator: MatchLocator
    tasks: TaskSet = field(default_factory=TaskSet)
    on_start: list[Callable[[], Coroutine[Any, Any, None]]] = field(default_factory=list)
    """Each runs as a task until the node stops."""
    on_stop: list[Callable[[], Awaitable[None]]] = field(default_factory=list)
    moderate: Callable[[Moderate], Awaitable[dict[str, Any]]] = field(init=False)
    """Carries out an order of `tictac admin`."""

    def __post_init__(self) -> None:
        records, names, keeper = self.records, self.names, self.records.keeper
        router, queries, sessions = names.router, names.queries, names.sessions
        random = records.environment.random
        watcher = self.watcher = LoginWatcher(records, sessions, queries)
        logins = self.logins = Logins(
            records, names, sessions, watcher, self.hashing, router, random
        )
        seats = SeatMarking(self.matches, queries)

        self.handlers: list[object] = [
            accounts.AccountHandlers(AccountService(logins, seats, self.settings)),
        ]
        """The owners of commands' handlers."""
        self.routes: dict[type, Callable[[Any], None]] = {
            msg.KeeperNews: keeper.hear,
        }
        self.responders: dict[type, Callable[[Any], Any]] = {
            msg.MakeRecords: keeper.make,
            msg.KeeperClaim: keeper.judge,
            msg.RecordsCall: records.respond,
            msg.MarkSeats: seats.respond,
            msg.CheckLoginsNow: watcher.respond,
            msg.DeliverEndings: self._deliver_endings,
        }

    async def records_status(self) -> RecordsStatus:
        """Try the records with a read of nothing."""
        if not self.records.exist:
            return RecordsStatus("none")
        keeper = None if self.records.keeper.store.shared else self.records.keeper.node
        try:
            await self.records.run(CheckLogins([]), STATUS_PATIENCE)
        except RefusalError:
            return RecordsStatus("away", keeper)
        return RecordsStatus("up", keeper)

    async def start(self) -> None:
        await self.records.keeper.start()
        self.watcher.start()
        for work in self.on_start:
            self.tasks.start(work())

    async def stop(self) -> None:
        await self.tasks.close()
        for stop in self.on_stop:
            await stop()
        await self.watcher.tasks.close()
        await self.records.keeper.tasks.close()
        self.hashing.close()
        await self.records.keeper.store.close()

    async def _deliver_endings(self, query: msg.DeliverEndings) -> msg.DeliverEndings:
        await self.matches.context.bus.catch_up(CATCH_UP)
        return query
