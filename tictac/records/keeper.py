"""Decides which node keeps the records, so that a cluster never has two files of them.

The member with the lowest name makes the file, after every member has stored a note that allows it
to. A member that has allowed one node allows a second only if the second knows of the first, and so
needs the first one's consent too.
"""

import asyncio
import logging
from collections.abc import Collection
from dataclasses import dataclass, field

from tictac.cluster.handshake import NodeHello
from tictac.cluster.messages import KeeperClaim, KeeperNews, KeeperVerdict, MakeRecords
from tictac.cluster.queries import ClusterQueries
from tictac.cluster.router import MessageRouter
from tictac.store.base import StoreError
from tictac.store.records.base import KeeperNote, RecordsStore
from tictac.store.records.request import RecordsAwayError
from tictac.system.environment import Environment
from tictac.system.tasks import TaskSet

log = logging.getLogger(__name__)

RETRY = 1.0
MAKING_ASKS = 4
"""On a busy machine, making the records can take longer than one query may."""


@dataclass
class RecordsKeeper:
    """Knows where the records are. On a shared store every node has them, and none is chosen."""

    store: RecordsStore
    router: MessageRouter
    queries: ClusterQueries
    members: Collection[str]
    """The names of the other members, up or down."""
    environment: Environment
    note: KeeperNote | None = None
    is_here: bool = False
    """Whether this node's own back end has the records."""
    known: asyncio.Event = field(default_factory=asyncio.Event)
    """Set once the cluster is known to have records."""
    tasks: TaskSet = field(default_factory=TaskSet)
    _has_looked: bool = False
    _noting: asyncio.Lock = field(default_factory=asyncio.Lock)
    _making: asyncio.Lock = field(default_factory=asyncio.Lock)

    @property
    def node(self) -> str:
        """The node to send requests to, or "" if there are no records."""
        if self.is_here:
            return self.router.name
        return self.note.node if self.note and self.note.club else ""

    def introduction(self) -> KeeperNote | None:
        """The note for this node's hello, in which a keeper that has lost the file names nobody."""
        is_lost = self.note and self.note.node == self.router.name and not self.is_here
        return KeeperNote("", self.note.club) if self.note and is_lost else self.note

    async def start(self) -> None:
        """A node that finds the file in its folder keeps it, even if it was moved there."""
        note = self.note = await self.store.read_note()
        if club := await self.store.find():
            await self._keep(club)
        elif note and note.club:
            self._adopt(note)

    async def look_again(self) -> None:
        """Find out whether another node has made the records in a shared store."""
        if self.store.shared and not self.is_here:
            try:
                if club := await self.store.find():
                    await self._keep(club)
                self._has_looked = True
            except StoreError:  # The journal reports a store that is away.
                self._has_looked = False

    def is_sure(self) -> bool:
        """Whether this node would know of records, if the cluster had any."""
        return (
            self._has_looked if self.store.shared else all(map(self.router.reaches, self.members))
        )

    async def ensure_records(self) -> None:
        """Have the records made, unless they exist. Raises RecordsAwayError if they can't be."""
        if self.known.is_set():
            return
        if refusal := self.router.check_upgraded(MakeRecords):
            raise RecordsAwayError(refusal.reason)
        maker = self.router.name if self.store.shared else self._everybody()[0]
        for _ in range(MAKING_ASKS):
            verdict = await self.queries.ask(maker, MakeRecords(), KeeperVerdict)
            if verdict is not None or not self.router.reaches(maker):
                break
        if verdict is None and self.router.reaches(maker) and not self.known.is_set():
            raise RecordsAwayError("The club's records are still being made. Try again.")
        if verdict and verdict.note:
            self.hear(KeeperNews(verdict.note))
        if not self.known.is_set():
            raise RecordsAwayError(verdict.objection if verdict else _waiting_for([maker]))

    # What other nodes send.

    async def make(self, _: MakeRecords) -> KeeperVerdict:
        # It goes on if the asker gives up, so that their next attempt need not begin again.
        objection = await asyncio.shield(self.tasks.start(self._make()))
        return KeeperVerdict(self.note, objection)

    async def judge(self, claim: KeeperClaim) -> KeeperVerdict:
        async with self._noting:
            known = {*self._everybody(), *([self.note.node] if self.note else [])}
            try:
                if not self.is_here and (club := await self.store.find()):
                    await self._keep(club)  # An attempt that seemed to fail has made them.
                if self.known.is_set():
                    return KeeperVerdict(self.note, "The club's records exist already. Try again.")
                if unasked := known.difference(claim.members):
                    return KeeperVerdict(self.note, _waiting_for(unasked))
                await self._store_note(KeeperNote(claim.node))
            except StoreError as error:
                log.error("The club's records are away. %s", error)
                return KeeperVerdict(self.note, _waiting_for([self.router.name]))
            return KeeperVerdict(self.note)

    def hear(self, news: KeeperNews) -> None:
        ours, theirs = self.note, news.note
        if self.store.shared or not (theirs.club and theirs.node) or theirs == ours:
            return
        if ours and ours.club and (ours.club != theirs.club or self.is_here):
            # The link was made before either knew. The next handshake decides whether it may be.
            if (link := self.router.links.get(theirs.node)) and self.objection(theirs.node, theirs):
                link.stream.abort()
        elif not (ours and ours.club) or theirs.since > ours.since:
            self._adopt(theirs)
            self.tasks.start(self._remember())

    def node_up(self, node: str, hello: NodeHello) -> None:
        if hello.keeper is not None:
            self.hear(KeeperNews(hello.keeper))
        self._tell([node])

    def forget(self, node: str) -> None:
        """A member that an operator has removed will make no records."""
        if self.note == KeeperNote(node):
            self.note = None
            self.tasks.start(self._remember())

    def objection(self, node: str, theirs: KeeperNote | None) -> str:
        """Why a node with that note must not be linked to this one, if it must not."""
        ours = self.note
        if not (ours and ours.club and theirs and theirs.club):
            return ""
        keepers = " and ".join(sorted([ours.node, theirs.node or node]))
        if ours.club != theirs.club:
            nodes = " and ".join(sorted([self.router.name, node]))
            return f"{nodes} belong to two clubs, whose records are never merged ({keepers})."
        has_copy = theirs.node == node != ours.node
        if has_copy and (self.router.reaches(ours.node) or ours.since > theirs.since):
            return f"{keepers} each have the club's records; take the older file away."
        return ""

    async def _make(self) -> str:
        async with self._making:
            try:
                if self.known.is_set():
                    return ""
                return await (self._create() if self.store.shared else self._claim())
            except StoreError as error:
                log.error("The club's records are away. %s", error)
                return RecordsAwayError().refusal.reason

    async def _claim(self) -> str:
        claim = KeeperClaim(self.router.name, self._everybody())
        if claim.members[0] != claim.node:
            return _waiting_for(claim.members[:1])
        if down := [it for it in claim.members if not self.router.reaches(it)]:
            return _waiting_for(down)
        verdicts = await self.queries.ask_all(claim, KeeperVerdict)
        for verdict in verdicts.values():
            if verdict.note:
                self.hear(KeeperNews(verdict.note))
        if objections := [it.objection for it in verdicts.values() if it.objection]:
            return objections[0]
        async with self._noting:
            if silent := set(self._everybody()).difference(verdicts):
                return _waiting_for(silent)
            if self.note != KeeperNote(claim.node):
                return "Another node is making the club's records. Try again."
            return await self._create()

    async def _create(self, club: str = "") -> str:
        await self.store.create(club or self.environment.random.randbytes(8).hex())
        await self._keep(await self.store.find())
        log.info("The club's records are now in %s.", self.store)
        return ""

    async def _keep(self, club: str) -> None:
        note, here = self.note, self.router.name
        if not self.store.shared and not (note and (note.node, note.club) == (here, club)):
            now = self.environment.time.wall_ms()
            await self._store_note(KeeperNote(here, club, max(now, note.since + 1 if note else 0)))
        self.is_here = True
        self.known.set()
        self._tell(self.router.links)

    def _adopt(self, note: KeeperNote) -> None:
        self.note = note
        self.known.set()
        self._tell(self.router.links)
        if note.node != self.router.name:
            return
        if self.store.durable:
            log.error("This node kept the club's records, and %s is gone; restore it.", self.store)
        else:
            self.tasks.start(self._create(note.club))

    async def _store_note(self, note: KeeperNote) -> None:
        before = self.note
        await self.store.write_note(note)
        if self.note is before:  # Otherwise there is news, which `_remember` stores next.
            self.note = note

    async def _remember(self) -> None:
        complained = False
        while True:
            try:
                async with self._noting:
                    return await self.store.write_note(self.note)
            except StoreError as error:
                if not complained:
                    log.error("The club's records are away. %s", error)
                complained = True
                await asyncio.sleep(RETRY)

    def _tell(self, nodes: Collection[str]) -> None:
        for node in nodes if self.note and self.note.club else ():
            if self.note and self.router.can_read(node, KeeperNews):
                self.router.send(node, KeeperNews(self.note))

    def _everybody(self) -> list[str]:
        return sorted({self.router.name, *self.members})


def _waiting_for(nodes: Collection[str]) -> str:
    names = ", ".join(sorted(nodes))
    return f"The club's records are made once every node is up, and these are not: {names}."
