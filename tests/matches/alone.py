"""Matches with no node, on virtual time. A test sends calls, and reads what the router gets."""

import asyncio
import itertools
from collections import defaultdict
from random import Random

from msgspec.structs import replace

from tests.support.virtual import run_virtually, virtual_time
from tictac.actors.runtime import Runtime
from tictac.cluster.messages import (
    Attached,
    Call,
    Caller,
    CallReply,
    Charge,
    Detach,
    NameHolders,
    PlayerEvent,
    SubscriptionLost,
    Update,
)
from tictac.cluster.router import MessageRouter
from tictac.commands.table import VERBS
from tictac.config.settings import Limits
from tictac.games.tictactoe import TicTacToe
from tictac.matches.context import MatchContext
from tictac.matches.journal import Journal
from tictac.matches.registry import MatchRegistry
from tictac.matches.uptime import UptimeLedger
from tictac.protocol.commands import Accept, New
from tictac.store.memory import MemoryStore
from tictac.watchdog.rules import Watchdog

CLOCK, GRACE = 300, 120
ANA = Caller("a", 1, "text", "ana-id", "ana", stamp=5)
BOB = Caller("a", 2, "text", "bob-id", "bob", stamp=5)


class GatedStore(MemoryStore):
    """Commits wait while `gate` is clear."""

    def __init__(self):
        super().__init__()
        self.gate = asyncio.Event()
        self.gate.set()

    async def commit(self, batch):
        await self.gate.wait()
        await super().commit(batch)


class LoneMatches:
    """A MatchRegistry with a journal. `id` is the match that was created last."""

    def __init__(self, *games, store=None, run="bbbbbbbb", **limits):
        runtime, router = Runtime(virtual_time()), MessageRouter("a")
        self.store, self.charges = store or GatedStore(), defaultdict(float)
        self._sent, self._numbers = defaultdict(list), itertools.count(1)
        router.routes = {
            CallReply: self._replied,
            Attached: lambda it: self._sent[it.conn].append(it.payload),
            Update: lambda it: [self._sent[conn].append(it.payload) for conn in it.conns],
            SubscriptionLost: lambda it: None,
            NameHolders: lambda it: None,
            PlayerEvent: lambda it: self._sent[it.name].append(it.event),
            Charge: lambda it: self.charges.update({it.conn: self.charges[it.conn] + it.seconds}),
        }
        journal = Journal(self.store, router, runtime.now)
        self._writer = asyncio.create_task(journal.run(None, None))
        context = MatchContext(
            runtime,
            router,
            journal,
            self.store,
            None,
            Limits(**limits),
            VERBS,
            Random(0),
            Watchdog(),
            UptimeLedger(self.store, journal, virtual_time(), run),
        )
        games = {game.name: game for game in (TicTacToe(), *games)}
        self.registry = MatchRegistry(context, games, run, GRACE, lambda _: None)

    async def new(self, game, caller=ANA, **settings):
        """Create a match, and return the reply's payload or error code."""
        self.registry.creator.create(
            self.numbered(caller, New(game, **settings)), New(game, **settings)
        )
        return (await self.after(0.1))[caller.conn][0]

    def numbered(self, caller, command):
        return Call(caller, next(self._numbers), command)

    def send(self, caller, command):
        assert self.registry.deliver(command.match, self.numbered(caller, command))

    async def call(self, caller, command):
        self.send(caller, command)
        return await self.after(0.1)

    def crash(self):
        """Stop as a killed node does, with no last word to the store."""
        self._writer.cancel()
        self.registry.context.uptime._tasks.cancel()
        for running in self.registry.index.running.values():
            running.actor.exit()

    def hang_up(self, *callers):
        for caller in callers:
            self.registry.pass_on(Detach(self.id, caller.conn))

    @property
    def state(self):
        return self.registry.index.running[self.id].actor.live.match

    async def after(self, seconds):
        """What each connection has been sent since the last look, once that time has passed."""
        await asyncio.sleep(seconds)
        sent, self._sent = self._sent, defaultdict(list)
        return sent

    def _replied(self, reply):
        self.id = reply.match or getattr(self, "id", "")
        self._sent[reply.conn].append(reply.error or reply.payload)


def stranger(number):
    return replace(ANA, conn=100 + number, player=f"id{number}", name=f"p{number}")


def take_time(seconds):
    """Move the virtual clock on, as a rule that computes would."""
    asyncio.get_running_loop()._now += seconds


def virtually(test):
    """Runs a test on virtual time, so that its sleeps take no real time."""
    return lambda: run_virtually(test())


def with_match(test):
    """Gives a test tic-tac-toe between ana and bob, in which it is ana's turn."""

    async def run():
        matches = LoneMatches()
        await matches.new("tictactoe", clock=CLOCK)
        await matches.call(BOB, Accept(matches.id))
        await test(matches)

    return virtually(run)
