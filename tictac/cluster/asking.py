"""Putting one question to every node."""

import asyncio
import contextlib
import inspect
import itertools
import logging
import secrets
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from tictac.cluster.post import Post
from tictac.messages import Ask, Finding, Question, Reply

log = logging.getLogger(__name__)

PATIENCE = 3.5
"""Longer than it takes to find a silent node down, and shorter than a command may take."""

Q = TypeVar("Q")
F = TypeVar("F")


@dataclass
class _Poll:
    waiting: set[str]
    enough: Callable[[Any], bool] | None
    findings: dict[str, Any] = field(default_factory=dict)
    done: asyncio.Event = field(default_factory=asyncio.Event)


class Asking:
    """Asks, and answers what other nodes ask."""

    def __init__(self, post: Post) -> None:
        self._post = post
        self._tickets = itertools.count(secrets.randbits(60))
        self._polls: dict[int, _Poll] = {}
        self._experts: dict[type, Callable[[Any], Finding | Awaitable[Finding | None]]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        post.on(Ask, self._answer)
        post.on(Reply, self._collect)

    def on(self, kind: type[Q], expert: Callable[[Q], Finding | Awaitable[Finding | None]]) -> None:
        """Say who answers one type of question on this node."""
        self._experts[kind] = expert

    async def everybody(
        self,
        question: Question,
        kind: type[F],
        patience: float = PATIENCE,
        enough: Callable[[F], bool] | None = None,
    ) -> dict[str, F]:
        """The findings, by node, of those that answer in time. This node is asked at once."""
        ticket = next(self._tickets)
        poll = self._polls[ticket] = _Poll({self._post.name, *self._post.links}, enough)
        try:
            self._post.broadcast(Ask(self._post.name, ticket, question))
            if not poll.done.is_set():
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(patience):
                        await poll.done.wait()
        finally:
            del self._polls[ticket]
        return {node: found for node, found in poll.findings.items() if isinstance(found, kind)}

    def give_up_on(self, node: str) -> None:
        """Wait no longer for a node that has gone down."""
        for ticket in self._polls:
            self._collect(Reply(node, ticket, None))

    def _collect(self, reply: Reply) -> None:
        poll = self._polls.get(reply.ticket)
        if poll is None or reply.node not in poll.waiting:
            return
        poll.waiting.remove(reply.node)
        poll.findings[reply.node] = reply.finding
        if not poll.waiting or (poll.enough and reply.finding and poll.enough(reply.finding)):
            poll.done.set()

    def _answer(self, ask: Ask) -> None:
        finding = self._experts[type(ask.question)](ask.question)
        if inspect.isawaitable(finding):
            task = asyncio.create_task(self._answer_later(ask, finding))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        else:
            self._post.send(ask.node, Reply(self._post.name, ask.ticket, finding))

    async def _answer_later(self, ask: Ask, work: Awaitable[Finding | None]) -> None:
        finding = None
        try:
            async with asyncio.timeout(PATIENCE):
                finding = await work
        except TimeoutError:
            pass
        except Exception:
            log.exception("A question from %s could not be answered.", ask.node)
        self._post.send(ask.node, Reply(self._post.name, ask.ticket, finding))
