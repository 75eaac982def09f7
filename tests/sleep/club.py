"""Whole nodes on virtual time, each with a store of its own, and people who type lines to them."""

import asyncio
import contextlib
import functools
import inspect
import itertools
from random import Random

from tests.support.players import Line
from tests.support.stream_client import StreamClient
from tests.support.virtual import run_virtually, virtual_environment
from tictac.config.address import NodeAddress
from tictac.config.settings import Settings
from tictac.games.tictactoe import TicTacToe
from tictac.node.node import Node
from tictac.store.base import StoreError
from tictac.store.memory import MemoryStore

SLOW = "match.slow=yes clock=60"
NAP = 5
"""Seconds after which a match that may sleep does."""


class WatchedStore(MemoryStore):
    """Counts its calls about sleepers. Those in `delays` take time, and those in `failing` fail."""

    def __init__(self):
        super().__init__()
        self.calls, self.delays, self.failing = [], {}, set()

    async def _enter(self, name):
        self.calls.append(name)
        await asyncio.sleep(self.delays.get(name, 0))
        if name in self.failing:
            raise StoreError("The test store is failing on purpose.")

    async def sleep(self, sleepers):
        await self._enter("sleep")
        await super().sleep(sleepers)

    async def wake(self, matches, games):
        await self._enter("wake")
        return await super().wake(matches, games)

    async def find_sleepers(self, names, invited=False):
        await self._enter("find")
        return await super().find_sleepers(names, invited)


class Person(StreamClient):
    """One connection. `updates` has every update that it has been sent."""

    def __init__(self, reader, writer):
        self.updates, self.closed = [], False
        super().__init__(reader, writer)

    async def _read(self, reader):
        while raw := await reader.readline():
            line = Line(raw.decode().rstrip())
            if line.kind in ("UPD", "#"):
                self.updates.append(line)
            else:
                self._replies.put_nowait(line)
        self.closed = True

    def heard(self, event):
        return [it for it in self.updates if it.fields.get("event") == event]

    def leave(self):
        self.writer.close()


class Club:
    """Starts and stops nodes by name, and remembers each person's token."""

    def __init__(self):
        self.nodes, self.stores, self._tokens = {}, {}, {}
        self.environment = virtual_environment(Random(0))

    @property
    def node(self):
        return self.nodes["a"]

    @property
    def store(self):
        return self.stores["a"]

    async def start(self, name="a", game=TicTacToe, **settings):
        addresses = {it: NodeAddress(it, "127.0.0.1", 4000 + ord(it)) for it in [*self.nodes, name]}
        settings = Settings("cookie", addresses[name], list(addresses.values()), **settings)
        store = self.stores.setdefault(name, WatchedStore())
        rules = game()
        node = Node(settings, {rules.name: rules}, store, self.environment)
        self.nodes[name] = await node.__aenter__()
        await asyncio.sleep(1)

    async def stop(self, name="a"):
        await self.nodes.pop(name).__aexit__()

    async def connect(self, at="a"):
        network, port = self.environment.network, self.nodes[at].port
        return Person(*await network.open_streams("127.0.0.1", port, 1 << 20))

    async def log_in(self, name, at="a", mode="text"):
        """Log in, or resume if that name has logged in before, and wait for the matches' states."""
        person = await self.connect(at)
        await person.ok("MOD", mode)
        token = f"token={self._tokens[name]}" if name in self._tokens else ""
        self._tokens[name] = (await person.say(f"CON {name} {token}"))["token"]
        await person.ok("PNG")
        return person

    async def match(self, options=SLOW, moves=(), names=("ana", "bob")):
        """A match that two people have begun and then left."""
        people = [await self.log_in(name) for name in names]
        match = (await people[0].ok("NEW", options)).match
        await people[1].ok("ACC", match)
        for person, move in zip(itertools.cycle(people), moves):
            await person.ok("PLA", match, move)
        for person in people:
            person.leave()
        return match

    async def sleeper(self, *arguments, **named):
        match = await self.match(*arguments, **named)
        await asyncio.sleep(NAP)
        assert await self.is_asleep(match)
        return match

    async def is_asleep(self, match, at="a"):
        asleep = (await self.stores[at].read(match)).asleep
        assert not (asleep and self.nodes[at].parts.matches.is_running(match))
        return asleep


def in_club(test):
    """Runs a test on virtual time, and gives it a club in which node a has started."""

    async def run(**fixtures):
        club = Club()
        await club.start()
        async with contextlib.AsyncExitStack() as stack:
            stack.push_async_callback(lambda: asyncio.gather(*map(club.stop, list(club.nodes))))
            await test(club, **fixtures)

    @functools.wraps(test)
    def virtually(**fixtures):
        run_virtually(run(**fixtures))

    _, *fixtures = inspect.signature(test).parameters.values()
    virtually.__signature__ = inspect.Signature(fixtures)
    return virtually
