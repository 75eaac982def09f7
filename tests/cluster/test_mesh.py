"""Membership alone: meshes on one loop, over real sockets."""

import contextlib
import socket

import pytest

from tests.actors.recording import until
from tests.support.nodes import free_port
from tictac.actors.runtime import Runtime
from tictac.cluster import mesh as module
from tictac.cluster.address import Address
from tictac.cluster.handshake import Credentials, Hello
from tictac.cluster.mesh import Listeners, Mesh
from tictac.cluster.post import Post
from tictac.messages import Members


class Member:
    """Has no pstat, so its links are silent unless a test speaks on them."""

    def __init__(self, name, port):
        self.address = Address(name, "127.0.0.1", port or free_port())
        self.post, self.news, self.faulty = Post(name), [], False
        hello = Hello(address=str(self.address), start=str(id(self)))
        listeners = Listeners(
            lambda node: self._hear(f"+{node}"), lambda node: self._hear(f"-{node}"), None
        )
        self.mesh = Mesh(Runtime(), self.post, hello, Credentials("secret"), listeners)

    def _hear(self, news):
        self.news.append(news)
        if self.faulty:
            raise RuntimeError("a bug")


@pytest.fixture
async def start(monkeypatch):
    monkeypatch.setattr(module, "REDIAL", 0.02)
    async with contextlib.AsyncExitStack() as stack:

        async def start(name, *peers, port=None):
            member = Member(name, port)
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
    await until(lambda: a.mesh.down() == ["b"])

    await start("b", port=moved.address.port)

    await until(lambda: a.mesh.down() == [])


async def test_a_newcomer_hears_of_members_that_are_down(start):
    a = await start("a")
    await (await start("b", a)).mesh.stop()
    c = await start("c", a)
    await until(lambda: c.mesh.down() == ["b"])


async def test_silent_links_go_down_and_are_redialled_even_if_listeners_fail(start, monkeypatch):
    monkeypatch.setattr(module, "CHECK", 0.01)
    monkeypatch.setattr(module, "SILENCE", 0.05)
    a, b = await start("a"), await start("b")
    a.faulty = b.faulty = True

    a.mesh.add(b.address)

    await until(lambda: len(a.news) >= 6 and len(b.news) >= 6)
    assert (a.news[:6], b.news[:6]) == (["+b", "-b"] * 3, ["+a", "-a"] * 3)


async def test_gossip_does_not_bring_a_forgotten_member_back_but_it_may_return(start):
    a = await start("a")
    b, stale = await start("b", a), await start("stale")
    await b.mesh.stop()
    await until(lambda: a.mesh.down() == ["b"])
    a.mesh.forget("b")

    stale.post.route(Members([str(b.address), f"z@127.0.0.1:{free_port()}"]))
    await stale.mesh.join(a.address)

    await until(lambda: "z" in a.mesh.members)
    assert a.mesh.down() == ["z"]
    await (await start("b", a)).mesh.stop()
    await until(lambda: a.mesh.down() == ["b", "z"])
