"""pcomando: runs one command, on the node that pbalance named, and stops."""

import inspect
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from tictac.actors.actor import LoopActor
from tictac.actors.runtime import Runtime
from tictac.cluster.locator import MatchLocator
from tictac.cluster.messages import Call, CallReply, refuse
from tictac.cluster.router import MessageRouter
from tictac.matches.registry import MatchRegistry
from tictac.rules.refusal import Refusal
from tictac.sessions.counters import CommandCounters
from tictac.store.base import Chapter
from tictac.store.records.request import RefusalError


@dataclass(frozen=True, slots=True)
class PComandoContext:
    """The parts of its node that a pcomando calls."""

    runtime: Runtime
    router: MessageRouter
    locator: MatchLocator
    matches: MatchRegistry
    counters: CommandCounters
    handlers: Mapping[type, Callable[..., Any]]
    """From the verb table: the handler of each command that is not for a match."""


class PComando(LoopActor):
    """Runs a command's handler, and replies to its psocket.

    A command about a match goes to that match, which replies in the pcomando's place. The match's
    replies and updates then take one path, and can't overtake each other.
    """

    def __init__(self, context: PComandoContext, call: Call, forwarded: bool = False) -> None:
        """`forwarded` says that another pcomando sent the call here, expecting the match here."""
        self.runtime = context.runtime
        self._context = context
        self._call = call
        self._forwarded = forwarded

    def on_start(self) -> None:
        context, call = self._context, self._call
        context.counters.pcomandos += not self._forwarded
        command: Any = call.command
        if (handler := context.handlers.get(type(command))) is not None:
            result = handler(call, command)
            return self._await(result) if inspect.isawaitable(result) else self._finish(result)
        if context.matches.deliver(command.match, call):
            return self.halt()
        node = context.locator.next_hop(command.match, self._forwarded, call.hops)
        if node is None:
            return self._await(self._search(command.match))
        context.router.send(node, replace(call, hops=1) if self._forwarded else call)
        return self.halt()

    def on_failure(self, *_: Any) -> None:
        self._finish(Refusal("Something went wrong in the server.", "internal"))

    async def _search(self, match: str) -> Refusal | None:
        """Find or wake a match that is not here. Pass the call on, or answer from the store."""
        context, call = self._context, self._call
        found = await context.locator.find(match, call.hops)
        if isinstance(found, Chapter):
            return context.matches.closed.answer(found, call)
        if isinstance(found, Refusal):
            return found
        if found != context.router.name or not context.matches.deliver(match, call):
            context.router.send(found, replace(call, hops=call.hops + 1))
        return None

    def _await(self, work: Awaitable[str | Refusal | None]) -> None:
        async def finish() -> None:
            try:
                self._finish(await work)
            except RefusalError as error:
                self._finish(error.refusal)

        self.background(finish())

    def _finish(self, result: str | Refusal | None) -> None:
        """Reply and stop. A result of None means that another actor will reply."""
        call, router = self._call, self._context.router
        if isinstance(result, Refusal):
            router.send(call.caller.node, refuse(call, result))
        elif result is not None:
            router.send(call.caller.node, CallReply(call.caller.conn, call.number, result))
        self.exit()
