"""Nodes and raw clients in virtual time, and a client's copy of the lobby."""

import asyncio
import contextlib
import random
from unittest import mock

from tests.matches.games import Tally
from tests.support.players import Line
from tests.support.stream_client import StreamClient
from tests.support.virtual import run_virtually, virtual_environment
from tictac.cluster.frames import FrameStream
from tictac.cluster.link import decode
from tictac.config.address import NodeAddress
from tictac.config.settings import Settings
from tictac.games.tictactoe import TicTacToe
from tictac.node.node import Node
from tictac.store.memory import MemoryStore

ADDRESSES = {name: NodeAddress(name, "127.0.0.1", 4000 + n) for n, name in enumerate("abc")}
SETTLE = 1.0
"""Virtual seconds within which a change must reach every subscriber."""


class LobbyCopy:
    """What a client knows from a JSON reply to LOB, and from the changes since."""

    def __init__(self, reply):
        self.matches, self.players = {}, {}
        self.apply({**reply.fields, "gone": [], "left": []})

    def apply(self, change):
        for match in change["gone"]:
            del self.matches[match]
        for name in change["left"]:
            del self.players[name]
        self.matches |= {entry["instanceID"]: entry for entry in change["matches"]}
        self.players |= {entry["name"]: entry for entry in change["players"]}
        self.total, self.online = change["total"], change["online"]

    def equals(self, matches, players):
        """Whether it is what these replies to LSG and WHO say."""
        return (self.matches, self.total, self.players, self.online) == (
            {entry["instanceID"]: entry for entry in matches["matches"]},
            matches["total"],
            {entry["name"]: entry for entry in players["players"]},
            players["total"],
        )


def follow(player, lobby, condition):
    """Apply the changes that a blocking Player is sent, until the condition holds."""
    for _ in range(20):
        if condition():
            return
        lobby.apply(player.update("lobbyChanged").fields)
    raise AssertionError("the lobby never showed it")


class Visitor(StreamClient):
    """A client that reads all the time. After `enter`, it keeps `lobby` current."""

    def __init__(self, reader, writer):
        self.lines, self.updates, self.lobby = [], [], None
        super().__init__(reader, writer)

    async def _read(self, reader):
        async for raw in reader:
            self.lines.append(line := Line(raw.decode().removesuffix("\r\n")))
            if line.kind == "UPD":
                self.updates.append((asyncio.get_running_loop().time(), line))
                if self.lobby and '"event":"lobbyChanged"' in line.text:
                    self.lobby.apply(line.fields)
            elif line.kind != "#":
                if line.words[:2] == ["OK", "enter"]:
                    self.lobby = LobbyCopy(line)
                self._replies.put_nowait(line)

    async def enter(self):
        reply = await self.say("LOB enter")
        assert reply.kind == "OK", reply
        return reply

    def events(self, name):
        return [line for _, line in self.updates if line.fields.get("event") == name]

    async def is_current(self):
        """Whether the copy, given time to follow, is what LSG and WHO say."""
        await asyncio.sleep(SETTLE)
        return self.lobby.equals(await self.ok("LSG"), await self.ok("WHO"))


class VirtualCluster:
    def __init__(self):
        self.environment = virtual_environment(random.Random(1))
        self.nodes, self.visitors = {}, []

    async def start(self, names, store=None, **settings):
        for name in names:
            peers = [node.address for node in self.nodes.values()]
            node = Node(
                Settings("cookie", ADDRESSES[name], peers, **settings),
                {game.name: game for game in (TicTacToe(), Tally())},
                store or MemoryStore(),
                self.environment,
            )
            self.nodes[name] = await node.__aenter__()
        await asyncio.sleep(2)

    async def stop(self, name):
        await self.nodes.pop(name).__aexit__()

    async def visit(self, node, name, mode="json", token=None):
        streams = await self.environment.network.open_streams("", self.nodes[node].port, 1 << 20)
        self.visitors.append(visitor := Visitor(*streams))
        await visitor.ok("MOD", mode)
        visitor.token = (await visitor.ok("CON", name, *[f"token={token}"] * bool(token)))["token"]
        return visitor

    @contextlib.contextmanager
    def link_messages(self):
        """The names of the types of the messages that are sent on any link within the block."""
        sent, write = [], FrameStream.write

        def note_and_write(stream, frame):
            sent.extend(type(it).__name__ for it in decode(frame) or ())
            write(stream, frame)

        with mock.patch.object(FrameStream, "write", note_and_write):
            yield sent


def in_virtual_cluster(test):
    """Runs an async test in virtual time. Its argument is a cluster with no node yet."""

    async def main():
        cluster = VirtualCluster()
        try:
            await test(cluster)
            for visitor in cluster.visitors:
                if visitor.reading.done():
                    visitor.reading.result()
        finally:
            for visitor in cluster.visitors:
                visitor.writer.close()
            for name in list(cluster.nodes):
                await cluster.stop(name)

    def run():
        run_virtually(main())

    return run
