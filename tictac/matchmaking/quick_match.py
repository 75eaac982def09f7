"""Quick match: one matchmaker for each game seats those who ask, one at a time."""

import asyncio
import contextlib
from collections import deque
from collections.abc import Container
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import TypeAlias

from msgspec.structs import replace

from tictac.actors.actor import LoopActor
from tictac.actors.runtime import Runtime
from tictac.cluster.catalogue import Catalogue
from tictac.cluster.messages import Call, Enqueue, SeatRequest, SeatResult, Spawn, refuse
from tictac.cluster.placement import Placement
from tictac.cluster.router import MessageRouter
from tictac.matches.updates import to_player
from tictac.matchmaking import rated_seeks
from tictac.matchmaking.rated_seeks import RatedPools, RatedSeek
from tictac.matchmaking.requeueing import REQUEUED
from tictac.protocol.club.ratings import RatedQueue, Requeue, TellRequeued
from tictac.protocol.commands import Queue
from tictac.protocol.names import fold
from tictac.protocol.terms import RATED, Terms, read_terms
from tictac.rules.refusal import Refusal

MAX_WAITING = 10_000
"""The most calls that may wait in one game's queue."""
MAX_OPEN = 10_000
"""The most open matches that are remembered for one pool, and the most pools."""
PATIENCE = 3.0
"""Seconds that a call may wait in the queue, and that a SeatRequest may take."""

BUSY = Refusal("No match can be found just now. Try again.", "unavailable")


_Pool: TypeAlias = tuple[str, str, Terms | None]
"""Who may meet: those who ask for one game, and for one rematch or else the same clocks."""


def _pool(command: Queue) -> _Pool:
    new = command.new
    clocks = replace(read_terms(new.options), chat="open") if not command.rematch else None
    is_usual = clocks == Terms() and "clock.move" not in new.options
    return new.game, command.rematch, None if is_usual else clocks


def matchmaker_node(catalogue: Catalogue, draining: Container[str], game: str) -> str | None:
    """The node that runs a game's matchmaker: the one with the lowest hash of game and name.

    Nodes that can reach the same nodes get the same answer, so no election is needed.
    """
    hosts = [it for it, games in catalogue.by_node.items() if game in games and it not in draining]
    return min(hosts, key=lambda name: blake2b(f"{game}:{name}".encode()).digest(), default=None)


def turn_down(router: MessageRouter, call: Call, refusal: Refusal) -> None:
    """Refuse a QUE. If it was to move a player, no client waits for a reply, so send an event."""
    caller, command = call.caller, call.command
    if not (isinstance(command, RatedQueue) and command.moved_from):
        router.send(caller.node, refuse(call, refusal))
        return
    to_nowhere = (command.moved_from, REQUEUED, dict[str, object](to=None))
    for node, event in to_player(router, caller.name, caller.player, *to_nowhere):
        router.send(node, event)


@dataclass
class _OpenMatch:
    """A match that this matchmaker created, and that had a free seat at its last SeatResult."""

    node: str
    players: set[str]
    rated: str = "no"
    """For a rematch: the `match.rated` with which it was offered."""


@dataclass(eq=False)
class Matchmakers(LoopActor):
    """Runs a queue for each game whose matchmaker is on this node."""

    # Without field(), the compiled LoopActor's `runtime` attribute would count as a default.
    runtime: Runtime = field()
    router: MessageRouter
    placement: Placement
    _queues: dict[str, deque[tuple[float, Call, Queue]]] = field(default_factory=dict)
    _open: dict[_Pool, dict[str, _OpenMatch]] = field(default_factory=dict)
    """The open matches by id, for each pool, in the order in which they are filled."""
    _rated: RatedPools = field(default_factory=RatedPools)
    """The same for rated quick matches, which are filled by rating."""
    _requests: dict[tuple[int, int], asyncio.Future[SeatResult]] = field(default_factory=dict)

    def on_receive(self, message: Enqueue | SeatResult) -> None:
        if isinstance(message, SeatResult):
            waiting = self._requests.get((message.conn, message.number))
            if waiting is not None and not waiting.done():
                waiting.set_result(message)
            return
        call, command = message.call, message.call.command
        assert isinstance(command, Queue)
        if isinstance(command, RatedQueue) and command.waiting_in:
            self._on_report(call, command)
            return
        game = command.new.game
        if game not in self._queues:
            self._queues[game] = deque()
            self.background(self._serve(game))
        if len(self._queues[game]) < MAX_WAITING:
            self._queues[game].append((self.runtime.now(), call, command))
        else:
            self._refuse(call)

    async def _serve(self, game: str) -> None:
        queue = self._queues[game]
        while queue:
            arrived, call, command = queue.popleft()
            if self.runtime.now() - arrived > PATIENCE:
                self._refuse(call)
                continue
            # A SeatRequest that times out may still have seated the player, so don't refuse the
            # call. If no reply comes, its psocket reports an unknown outcome.
            with contextlib.suppress(TimeoutError):
                if isinstance(command, RatedQueue):
                    await self._seat_rated(call, command)
                else:
                    await self._seat(call, command)
        del self._queues[game]

    async def _seat(self, call: Call, command: Queue) -> None:
        key, player = _pool(command), call.caller.player
        for match, entry in list(self._open.get(key, {}).items()):
            if player in entry.players and not command.rematch:
                continue
            if command.rematch and command.new.options.get(RATED, entry.rated) != entry.rated:
                continue  # The caller makes an offer of their own.
            self._forget(key, match)
            if self.router.reaches(entry.node):
                result = await self._request_seat(entry.node, call, match)
                if result.answered:
                    entry.players.add(player)
                    return self._remember(key, result, entry)
            if command.rematch and player not in entry.players:
                call = replace(call, command=replace(command, lapsed=True))
        host = self.placement.for_new(command.new.game)
        if host is None or not self.router.reaches(host):
            return self._refuse(call)
        result = await self._request_seat(host, call, "")
        rated = command.new.options.get(RATED, "no")
        return self._remember(key, result, _OpenMatch(host, {player}, rated))

    async def _seat_rated(self, call: Call, command: RatedQueue) -> None:
        key, caller, now = _pool(command), call.caller, self.runtime.now()
        # A slow match sleeps while it waits, and so could not be moved later.
        waited = rated_seeks.ANYBODY_AFTER + 1 if read_terms(command.new.options).slow else 0
        since, players = now - waited - command.waited, {caller.player: fold(caller.name)}
        seek = RatedSeek(command.rating, since, players, set(command.blocked), reported=now)
        waiting = dict(self._rated.get(key, {}))
        for match in rated_seeks.best_first(waiting, seek, now):
            entry = waiting[match]
            self._rated.keep(key, match, None)
            if self.router.reaches(entry.node):
                result = await self._request_seat(entry.node, call, match)
                if result.answered:
                    entry.players |= seek.players
                    entry.blocked |= seek.blocked
                    return self._on_seated(call, command, result, entry)
        host = self.placement.for_new(command.new.game)
        if host is None or not self.router.reaches(host):
            return self._refuse(call)
        seek.node = host
        return self._on_seated(call, command, await self._request_seat(host, call, ""), seek)

    def _on_seated(
        self, call: Call, command: RatedQueue, result: SeatResult, entry: RatedSeek
    ) -> None:
        self._rated.keep(_pool(command), result.match, entry if result.open else None)
        if command.moved_from and result.match:
            tell = TellRequeued(result.match, command.moved_from)
            self.router.send(entry.node, Spawn(Call(call.caller, 0, tell)))
        elif command.moved_from:
            self._refuse(call)

    def _on_report(self, call: Call, report: RatedQueue) -> None:
        """Note that a rated match still waits, and have its players moved if another suits them."""
        key, match, now = _pool(report), report.waiting_in, self.runtime.now()
        entry = self._rated.get(key, {}).get(match)
        entry = entry or RatedSeek(report.rating, now - report.waited, {}, set(report.blocked))
        entry.players, entry.node, entry.reported = dict(report.seated), report.node, now
        self._rated.keep(key, match, entry)
        if rated_seeks.should_move(self._rated[key], match, now):
            self._rated.keep(key, match, None)
            self.router.send(entry.node, Spawn(Call(call.caller, 0, Requeue(match, report))))

    async def _request_seat(self, host: str, call: Call, match: str) -> SeatResult:
        key = (call.caller.conn, call.number)
        # Every call that requeues a player has the number 0, and two games may requeue one at once.
        while key in self._requests:
            await asyncio.sleep(0.01)
        future: asyncio.Future[SeatResult] = self.runtime.loop.create_future()
        self._requests[key] = future
        try:
            self.router.send(host, SeatRequest(self.router.name, call, match))
            return await asyncio.wait_for(future, PATIENCE)
        finally:
            self._requests.pop(key, None)

    def _remember(self, key: _Pool, result: SeatResult, entry: _OpenMatch) -> None:
        """Keep a match that still has room. One that has several players is filled first."""
        if not result.open:
            return
        entries = self._open.setdefault(key, {})
        self._open[key] = {result.match: entry, **entries} if len(entry.players) > 1 else entries
        self._open[key][result.match] = entry
        if len(self._open[key]) > MAX_OPEN:
            self._forget(key, next(iter(self._open[key])))
        if len(self._open) > MAX_OPEN:
            del self._open[next(iter(self._open))]

    def _forget(self, key: _Pool, match: str) -> None:
        entries = self._open.get(key, {})
        entries.pop(match, None)
        if not entries:
            self._open.pop(key, None)

    def _refuse(self, call: Call) -> None:
        turn_down(self.router, call, BUSY)
