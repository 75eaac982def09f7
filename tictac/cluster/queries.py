"""Sending one query to every node, and collecting the results."""

import asyncio
import contextlib
import inspect
import itertools
import logging
from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from tictac.cluster import messages as msg
from tictac.cluster.messages import NodeReport, QueryReply, QueryRequest
from tictac.cluster.router import MessageRouter
from tictac.system.environment import RandomSource
from tictac.system.tasks import TaskSet

log = logging.getLogger(__name__)

PATIENCE = 3.5
"""Seconds to wait for results: more than it takes by default to declare a silent node down, and
less than a command may take."""

F = TypeVar("F")


@dataclass(slots=True)
class _PendingQuery:
    """A query whose results are still coming in. `waiting` has the nodes yet to answer."""

    waiting: set[str]
    enough: Callable[[Any], bool]
    results: dict[str, Any] = field(default_factory=dict)
    done: asyncio.Event = field(default_factory=asyncio.Event)


class ClusterQueries:
    """Sends this node's queries, and responds to those of every node."""

    def __init__(self, router: MessageRouter, members: Iterable[str], random: RandomSource) -> None:
        self._router = router
        self._members = members
        self._tickets = itertools.count(random.getrandbits(60))
        self._pending: dict[int, _PendingQuery] = {}
        self._tasks = TaskSet()
        self.responders: Mapping[type, Callable[[Any], Any]] = {}
        """Who answers each type of query on this node, with a QueryResult or a coroutine for one.

        node/wiring.py fills it in.
        """

    async def ask_all(
        self, query: msg.Query, kind: type[F], enough: Callable[[F], bool] = lambda _: False
    ) -> dict[str, F]:
        """The results of type `kind`, by node, from the nodes that respond in time.

        This node is asked too. The wait ends early if one result is `enough`.
        """
        return await self._ask([*self._router.links, self._router.name], query, kind, enough)

    async def ask(self, node: str, query: msg.Query, kind: type[F]) -> F | None:
        """One node's result, or None if it is down or does not respond in time."""
        nodes = [node] if self._router.reaches(node) else []
        return (await self._ask(nodes, query, kind, lambda _: True)).get(node)

    async def _ask(
        self, nodes: list[str], query: msg.Query, kind: type[F], enough: Callable[[F], bool]
    ) -> dict[str, F]:
        router, ticket = self._router, next(self._tickets)
        pending = self._pending[ticket] = _PendingQuery(set(), enough)
        try:
            self._send(QueryRequest(router.name, ticket, query), nodes, pending)
            if pending.waiting and not pending.done.is_set():
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(PATIENCE):
                        await pending.done.wait()
        finally:
            del self._pending[ticket]
        return {node: found for node, found in pending.results.items() if isinstance(found, kind)}

    def _send(self, request: QueryRequest, nodes: list[str], pending: _PendingQuery) -> None:
        router, kind = self._router, type(request.query)
        if kind not in msg.FIRST_QUERIES:
            nodes = [node for node in nodes if router.can_read(node, kind)]
        pending.waiting.update(nodes)
        for node in nodes:
            router.send(node, request)

    def missing(self, answered: Collection[str]) -> list[str]:
        """The cluster's members that are not among those that answered."""
        return sorted({self._router.name, *self._members}.difference(answered))

    async def reports(self) -> list[NodeReport]:
        """A fresh report for every member, sorted by name. One that does not answer is down."""
        reports = await self.ask_all(msg.ReportQuery(), NodeReport)
        reports.update((name, NodeReport(name)) for name in self.missing(reports))
        return [reports[name] for name in sorted(reports)]

    def give_up_on(self, node: str) -> None:
        """Stop waiting for results from a node that has gone down."""
        for ticket in self._pending:
            self.collect(QueryReply(node, ticket, None))

    def collect(self, reply: QueryReply) -> None:
        pending = self._pending.get(reply.ticket)
        if pending is None or reply.node not in pending.waiting:
            return
        pending.waiting.remove(reply.node)
        pending.results[reply.node] = reply.result
        if not pending.waiting or (reply.result and pending.enough(reply.result)):
            pending.done.set()

    def respond(self, request: QueryRequest) -> None:
        result = self.responders[type(request.query)](request.query)
        if inspect.isawaitable(result):
            self._tasks.start(self._respond_later(request, result))
        else:
            self._router.send(request.node, QueryReply(self._router.name, request.ticket, result))

    async def _respond_later(
        self, request: QueryRequest, work: Awaitable[msg.QueryResult | None]
    ) -> None:
        result = None
        try:
            async with asyncio.timeout(PATIENCE):
                result = await work
        except TimeoutError:
            pass
        except Exception:
            log.exception("A question from %s could not be answered.", request.node)
        self._router.send(request.node, QueryReply(self._router.name, request.ticket, result))
