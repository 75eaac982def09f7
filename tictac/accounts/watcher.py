"""Keeps this node's logins in line with the records, as bans come and tokens are revoked."""

import asyncio
import contextlib
import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field

from tictac.accounts.requests import CheckLogins, LoginQuestion, LoginVerdict, Member, ReadChanges
from tictac.cluster.messages import Caller, CheckLoginsNow
from tictac.cluster.queries import ClusterQueries
from tictac.protocol.names import fold
from tictac.records.access import Records
from tictac.sessions.registry import CloseConnection, Rights, SessionRegistry
from tictac.store.records.request import RefusalError
from tictac.system.tasks import TaskSet, wait_at_most

POLL = 1.0
"""Seconds between two looks at the records' changes, in case the news of one was lost."""
NAMES_A_CHECK = 200
PATIENCE = 1.0
"""Seconds for which a change waits for the nodes to act on it, before it is confirmed."""


def rights_in(verdict: LoginVerdict) -> Rights:
    return Rights(verdict.muted, frozenset(verdict.blocked))


@dataclass
class LoginWatcher:
    """Checks a login again if the records list its name as changed, or were away before."""

    records: Records
    sessions: SessionRegistry
    queries: ClusterQueries
    tasks: TaskSet = field(default_factory=TaskSet)
    _as_of: int = -1
    """The last write whose changes have been read, or -1 if every login must be checked."""
    _due: dict[str, None] = field(default_factory=dict)
    _exempt: set[int] = field(default_factory=set)
    _looking: asyncio.Lock = field(default_factory=asyncio.Lock)
    _next_look: asyncio.Task[None] | None = None
    """A check of the records that has yet to begin. All who ask share it, so no queue can grow."""

    def start(self) -> None:
        self.tasks.start(self._watch())

    def note_login(self, caller: Caller, verdict: LoginVerdict | None) -> None:
        """Check a new login again, if it had no verdict, or one that a change may have passed."""
        if self.records.exist and (verdict is None or not 0 <= self._as_of <= verdict.as_of):
            self._due[fold(caller.name)] = None

    @contextlib.contextmanager
    def exempting(self, caller: Caller) -> Iterator[None]:
        """Leave a connection open meanwhile, so that it is told what it has done."""
        self._exempt.add(caller.conn)
        try:
            yield
        finally:
            self._exempt.discard(caller.conn)
            self._due[fold(caller.name)] = None

    async def spread(self) -> None:
        """After a write that has called `note_change`: have every node act on it now."""
        await wait_at_most(PATIENCE, self.queries.ask_all(CheckLoginsNow(), CheckLoginsNow))

    async def respond(self, query: CheckLoginsNow) -> CheckLoginsNow:
        if self._next_look is None:
            self._next_look = self.tasks.start(self._look_for_askers())
        await asyncio.shield(self._next_look)
        return query

    async def _look_for_askers(self) -> None:
        async with self._looking:
            self._next_look = None
            await self._look()

    async def _watch(self) -> None:
        if not self.records.keeper.store.shared:
            await self.records.keeper.known.wait()
        while True:
            await asyncio.sleep(POLL)
            async with self._looking:
                await self._look()

    async def _look(self) -> None:
        await self.records.keeper.look_again()
        try:
            if self.records.exist and self.sessions.logins:
                await self._read_changes()
                while self._due:
                    await self._check_some()
            else:
                self._as_of = -1
                self._due.clear()
        except RefusalError:
            self._as_of = -1  # They may come back from a backup, with other numbers.
            self._due.clear()

    async def _read_changes(self) -> None:
        changed = await self.records.run(ReadChanges(self._as_of))
        self._as_of = changed.as_of
        self._due.update(
            dict.fromkeys(self.sessions.logins if changed.names is None else changed.names)
        )

    async def _check_some(self) -> None:
        names = list(itertools.islice(self._due, NAMES_A_CHECK))
        for name in names:
            del self._due[name]
        logins = [(name, it) for name in names for it in self.sessions.named(name)]
        asked = [LoginQuestion(name, it.player, Member.of(it).device) for name, it in logins]
        verdicts = await self.records.run(CheckLogins(asked)) if asked else []
        for (name, login), verdict in zip(logins, verdicts, strict=True):
            if login.conn not in self._exempt and login in self.sessions.named(name):
                self.sessions.tell(login.conn, _order(verdict))


def _order(verdict: LoginVerdict) -> Rights | CloseConnection:
    if verdict.outcome == "ok":
        return rights_in(verdict)
    if verdict.outcome == "name_taken":
        return CloseConnection("name_taken")
    return CloseConnection("", logged_out=verdict.outcome)
