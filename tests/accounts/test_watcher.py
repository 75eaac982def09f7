"""How soon a ban takes hold, on real nodes and virtual time."""

import asyncio
import contextlib
from random import Random

import pytest

from tests.support.virtual import run_virtually, virtual_environment
from tictac.cluster.messages import CheckLoginsNow
from tictac.config.address import NodeAddress
from tictac.config.settings import Settings
from tictac.node.node import Node
from tictac.protocol.club.moderation import Moderate
from tictac.store.memory import MemoryStore
from tictac.store.records.sqlite import MemoryRecords


class InlineRecords(MemoryRecords):
    """Uses no thread, for which virtual time would not wait."""

    async def _call(self, work):
        return work()


@contextlib.asynccontextmanager
async def two_nodes():
    """The keeper `a`, and `b`, on which bob and cat are logged in. Cat is muted."""
    environment = virtual_environment(Random(1))
    async with contextlib.AsyncExitStack() as stack:
        nodes, readers = [], []
        for name in "ab":
            address = NodeAddress(name, "127.0.0.1", 5000 + len(nodes))
            settings = Settings("cookie", address, [it.address for it in nodes])
            node = Node(settings, {}, MemoryStore(), environment, records=InlineRecords())
            nodes.append(await stack.enter_async_context(node))
        await asyncio.sleep(2)
        for name in "bob", "cat":
            reader, writer = await environment.network.open_streams("", nodes[1].port, 4096)
            stack.callback(writer.close)
            writer.write(f"CON {name}\r\n".encode())
            assert (await reader.readline()).startswith(b"OK")
            readers.append(reader)
        await nodes[0].parts.club.moderate(Moderate("mute", "cat"))
        yield *nodes, readers[0]


@pytest.mark.parametrize("offset", [0.0, 0.3, 0.6, 0.9])
def test_a_ban_reaches_a_node_that_missed_the_news_within_two_seconds(offset):
    async def scenario():
        async with two_nodes() as (a, b, bob):
            b.parts.queries.responders[CheckLoginsNow] = lambda query: query
            await asyncio.sleep(3 + offset)
            async with asyncio.timeout(2):
                await a.parts.club.moderate(Moderate("ban", "bob"))
                assert b"event=loggedOut cause=banned" in await bob.read()

    run_virtually(scenario())


def test_a_flood_of_news_shares_its_looks_at_the_records():
    async def scenario():
        async with two_nodes() as (_, b, _):
            watcher = b.parts.club.watcher
            answers = asyncio.gather(*(watcher.respond(CheckLoginsNow()) for _ in range(1000)))
            async with asyncio.timeout(1):
                await answers

    run_virtually(scenario())
