"""A client that types lines to a node on the test's own event loop."""

import asyncio
import itertools


class StreamClient:
    """A subclass gives `_read(reader)`, which puts each reply in `_replies` as a Line."""

    def __init__(self, reader, writer):
        self.writer, self._replies, self._ids = writer, asyncio.Queue(), itertools.count(1)
        self.reading = asyncio.create_task(self._read(reader))

    async def say(self, line):
        self.writer.write(f"{line}\r\n".encode())
        return await asyncio.wait_for(self._replies.get(), 10)

    async def ask(self, verb, *words):
        return await self.say(" ".join(map(str, [verb, next(self._ids), *words])))

    async def ok(self, verb, *words):
        reply = await self.ask(verb, *words)
        assert reply.kind == "OK", reply
        return reply
