"""Membership alone: meshes on one loop, over real sockets."""

import asyncio
import contextlib
import socket

import msgpack
import pytest

from tests.actors.recording import until
from tests.support.nodes import free_port
from tictac.actors.runtime import Runtime
from tictac.cluster import mesh as module
from tictac.cluster.frames import FrameStream
from tictac.cluster.handshake import Handshake, NodeHello
from tictac.cluster.mesh import Mesh, MeshCallbacks
from tictac.cluster.messages import Members
from tictac.cluster.router import MessageRouter
from tictac.config.address import NodeAddress
from tictac.config.settings import Credentials

HEARTBEAT = msgpack.packb([])


class Member:
    def __init__(self, name, port, **hello):
        self.address = NodeAddress(name, "127.0.0.1", port or free_port())
        self.router, self.news, self.faulty = MessageRouter(name), [], False
        hello = NodeHello(address=str(self.address), start=str(id(self)), **hello)
        listeners = MeshCallbacks(
            lambda node: self._hear(f"+{node}"), lambda node: self._hear(f"-{node}"), None
        )
        self.mesh = Mesh(Runtime(), self.router, Handshake(Credentials("secret"), hello), listeners)
        self.router.routes = {Members: self.mesh.learn}

    def down(self):
        return sorted(self.mesh.members.keys() - self.router.links.keys())

    def _hear(self, news):
        self.news.append(news)
        if self.faulty:
            raise RuntimeError("a bug")


@pytest.fixture
async def start(monkeypatch):
    monkeypatch.setattr(module, "REDIAL", 0.02)
    async with contextlib.AsyncExitStack() as stack:

        async def start(name, *peers, port=None, **hello):
            member = Member(name, port, **hello)
            listener = socket.create_server(("127.0.0.1", member.address.port))
            stack.push_async_callback(member.mesh.stop)
            await member.mesh.start([listener], [peer.address for peer in peers])
            return member

        yield start


async def test_a_member_that_has_moved_is_looked_for_where_it_last_was(start):
    a = await start("a")
    old = await start("b", a)
    await until(lambda: a.news == ["+b"])
    await old.mesh.stop()
    moved = await start("b", a)
    await until(lambda: a.news == ["+b", "-b", "+b"])
    await moved.mesh.stop()
    await until(lambda: a.down() == ["b"])

    await start("b", port=moved.address.port)

    await until(lambda: a.down() == [])


async def test_a_newcomer_hears_of_members_that_are_down(start):
    a = await start("a")
    await (await start("b", a)).mesh.stop()
    c = await start("c", a)
    await until(lambda: c.down() == ["b"])


async def test_silent_links_go_down_and_are_redialled_even_if_listeners_fail(start, monkeypatch):
    monkeypatch.setattr(module, "CHECK", 0.01)
    write = FrameStream.write
    monkeypatch.setattr(FrameStream, "write", lambda it, data: data == HEARTBEAT or write(it, data))
    a, b = await start("a", silence=0.05), await start("b", silence=0.05)
    a.faulty = b.faulty = True

    a.mesh.add(b.address)

    await until(lambda: len(a.news) >= 6 and len(b.news) >= 6)
    assert (a.news[:6], b.news[:6]) == (["+b", "-b"] * 3, ["+a", "-a"] * 3)


async def test_gossip_does_not_bring_a_forgotten_member_back_but_it_may_return(start):
    a = await start("a")
    b, stale = await start("b", a), await start("stale")
    await b.mesh.stop()
    await until(lambda: a.down() == ["b"])
    a.mesh.forget("b")

    stale.router.route(Members([str(b.address), f"z@127.0.0.1:{free_port()}"]))
    await stale.mesh.join(a.address)

    await until(lambda: "z" in a.mesh.members)
    assert a.down() == ["z"]
    await (await start("b", a)).mesh.stop()
    await until(lambda: a.down() == ["b", "z"])


async def test_heartbeats_keep_a_link_up_and_a_slower_peer_gets_its_own_time(start, monkeypatch):
    monkeypatch.setattr(module, "CHECK", 0.01)
    a = await start("a", silence=0.1)
    b, c = await start("b", a, silence=0.1), await start("c", a, silence=1000)
    monkeypatch.setattr(c.router.links["a"].stream, "write", lambda _: None)
    await until(lambda: a.router.links["c"]._silent > 30)
    assert (a.news, b.news[0], "-a" in b.news) == (["+b", "+c"], "+a", False)


async def test_peers_count_as_members_while_they_are_first_being_tried(start):
    a, c = await start("a"), Member("c", None)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        slow = NodeAddress("b", "127.0.0.1", silent.getsockname()[1])
        starting = asyncio.create_task(c.mesh.start([], [a.address, slow]))
        await until(lambda: c.news == ["+a"])
        assert (starting.done(), c.down()) == (False, ["b"])
    await starting
    await c.mesh.stop()
