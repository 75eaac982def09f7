"""Players who keep playing through a fault, and remember every move that was acknowledged."""

import asyncio
import contextlib
import time

from tests.deploy.stack import NODES, until

DRAW = ["1", "2", "3", "5", "4", "6", "8", "7", "9"]
MOST_MATCHES = 2000


class Load:
    def __init__(self, stack, tables, pause):
        self.acknowledged = {}
        """The moves of each match."""
        self.longest_wait = 0.0
        self._stack = stack
        self._pause = pause
        self._moves = [0] * tables
        self._stopping = False

    @property
    def moves(self):
        return sum(self._moves)

    async def progress(self, tables=None):
        """Wait until every table, or so many of them, have played more than a whole match."""
        before = list(self._moves)

        async def played_on():
            going = sum(now > then + 9 for now, then in zip(self._moves, before, strict=True))
            return going >= (tables or len(before))

        await until(played_on)

    async def check(self):
        """The cluster's history of every match must be just the acknowledged moves."""
        assert self.moves
        async with await self._stack.connect() as reader:
            for match, moves in self.acknowledged.items():
                assert await moves_in(reader, match) == moves, match

    def __str__(self):
        return (
            f"{self.moves} moves acknowledged in {len(self.acknowledged)} matches;"
            f" the longest wait for one was {self.longest_wait:.1f} s"
        )

    async def _play(self, table):
        async with await self._stack.connect() as x, await self._stack.connect() as o:
            for _ in range(MOST_MATCHES):
                if self._stopping:
                    return
                match = (await self._timed(x.new(clock=0))).match
                started = await self._timed(o.accept(match))
                moves = self.acknowledged[match] = []
                for number, move in enumerate(DRAW):
                    state = await self._timed((x, o)[number % 2].play(match, move))
                    assert state.seq == started.seq + number + 1, "a move was lost or repeated"
                    moves.append(move)
                    self._moves[table] += 1
                    await asyncio.sleep(self._pause)
                assert state.reason == "draw"

    async def _timed(self, command):
        began = time.monotonic()
        state = await command
        self.longest_wait = max(self.longest_wait, time.monotonic() - began)
        return state


@contextlib.asynccontextmanager
async def playing(stack, tables=6, pause=0.05):
    """Every table plays before the block and after it, and then nothing may have been lost."""
    load = Load(stack, tables, pause)
    async with asyncio.TaskGroup() as group:
        for table in range(tables):
            group.create_task(load._play(table))
        await load.progress()
        yield load
        await load.progress()
        load._stopping = True
    await load.check()
    print(load)


async def moves_in(client, match):
    history = await client.history(match)
    return [step["move"] for step in history["steps"] if step["change"] == "played"]


async def match_on(node, x, o):
    """A match that this node owns, in which `x` has made the first move."""

    async def placed():
        state = await x.new(clock=0)
        return state if state.node == node else None

    match = (await until(placed)).match
    await o.accept(match)
    await x.play(match, DRAW[0])
    return match


def others(node):
    return [other for other in NODES if other != node]
