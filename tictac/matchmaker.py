"""Quick match: one matchmaker for each game seats those who ask, one at a time."""

import asyncio
import contextlib
from collections import deque
from dataclasses import dataclass
from hashlib import blake2b
from time import monotonic

from tictac.actors.actor import LoopActor
from tictac.messages import Call, Enqueue, Offer, Offered, refuse
from tictac.protocol.commands import Queue
from tictac.rules.refusal import Refusal
from tictac.services import Services

MAX_WAITING = 10_000
MAX_OPEN = 10_000
PATIENCE = 3.0

BUSY = Refusal("No match can be found just now. Try again.", "unavailable")


def seat_of_matchmaker(node: Services, game: str) -> str | None:
    """The live node with the lowest hash of game and name. Every node finds the same."""
    by_node = node.catalogue.by_node
    hosts = [name for name in by_node if game in by_node[name] and name not in node.draining]
    return min(hosts, key=lambda name: blake2b(f"{game}:{name}".encode()).digest(), default=None)


@dataclass
class _Open:
    """A match that this matchmaker started, and that had a free seat when last heard of."""

    node: str
    players: set[str]


class Matchmakers(LoopActor):
    """Runs a queue for each game whose matchmaker is this node."""

    def __init__(self, node: Services) -> None:
        super().__init__(node.runtime)
        self._node = node
        self._queues: dict[str, deque[tuple[float, Call, Queue]]] = {}
        self._open: dict[tuple[str, str], dict[str, _Open]] = {}
        self._offers: dict[tuple[int, int], asyncio.Future[Offered]] = {}

    def on_receive(self, message: Enqueue | Offered) -> None:
        if isinstance(message, Offered):
            waiting = self._offers.get((message.conn, message.number))
            if waiting is not None and not waiting.done():
                waiting.set_result(message)
            return
        call, wish = message.call, message.call.command
        assert isinstance(wish, Queue)
        game = wish.new.game
        if game not in self._queues:
            self._queues[game] = deque()
            self.background(self._serve(game))
        if len(self._queues[game]) < MAX_WAITING:
            self._queues[game].append((monotonic(), call, wish))
        else:
            self._refuse(call)

    async def _serve(self, game: str) -> None:
        queue = self._queues[game]
        while queue:
            arrived, call, wish = queue.popleft()
            if monotonic() - arrived > PATIENCE:
                self._refuse(call)
                continue
            # An offer that gets no answer may have been taken, so the psocket's deadline decides.
            with contextlib.suppress(TimeoutError):
                await self._seat(call, wish)
        del self._queues[game]

    async def _seat(self, call: Call, wish: Queue) -> None:
        key, player = (wish.new.game, wish.rematch), call.caller.player
        for match, table in list(self._open.get(key, {}).items()):
            if player in table.players and not wish.rematch:
                continue
            self._forget(key, match)
            if self._node.post.reaches(table.node):
                offered = await self._offer(table.node, call, match)
                if offered.answered:
                    return self._remember(key, offered, _Open(table.node, {*table.players, player}))
        host = self._node.placement.for_new(wish.new.game)
        if host is None or not self._node.post.reaches(host):
            return self._refuse(call)
        return self._remember(key, await self._offer(host, call, ""), _Open(host, {player}))

    async def _offer(self, host: str, call: Call, match: str) -> Offered:
        key = (call.caller.conn, call.number)
        answer: asyncio.Future[Offered] = self.runtime.loop.create_future()
        self._offers[key] = answer
        try:
            self._node.post.send(host, Offer(self._node.name, call, match))
            return await asyncio.wait_for(answer, PATIENCE)
        finally:
            self._offers.pop(key, None)

    def _remember(self, key: tuple[str, str], offered: Offered, table: _Open) -> None:
        if not offered.open:
            return
        tables = self._open.setdefault(key, {})
        self._open[key] = {offered.match: table, **tables} if len(table.players) > 1 else tables
        self._open[key][offered.match] = table
        if len(self._open[key]) > MAX_OPEN:
            self._forget(key, next(iter(self._open[key])))
        if len(self._open) > MAX_OPEN:
            del self._open[next(iter(self._open))]

    def _forget(self, key: tuple[str, str], match: str) -> None:
        tables = self._open.get(key, {})
        tables.pop(match, None)
        if not tables:
            self._open.pop(key, None)

    def _refuse(self, call: Call) -> None:
        self._node.post.send(call.caller.node, refuse(call, BUSY))
