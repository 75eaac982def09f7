import asyncio
import contextlib
import hmac

import msgpack
import pytest

from tests.actors.recording import until
from tests.cluster.streams import framed, open_stream
from tests.support.nodes import free_port
from tictac.cluster import handshake
from tictac.cluster.frames import FrameStream, LinkError
from tictac.cluster.handshake import (
    MAGIC,
    NONCE,
    GameDescription,
    Handshake,
    NodeHello,
    RefusedError,
)
from tictac.config import address
from tictac.config.address import NodeAddress
from tictac.config.settings import Credentials

SECRET = Credentials("secret")
A = NodeHello(address="a@127.0.0.1:1", start="aaaaaa")
B = NodeHello(
    address="b@127.0.0.1:2",
    start="bbbbbb",
    games=[GameDescription("nim", "Nim", "long " * 1000, 2, 2, "turns", 0.0, {})],
)
OPENING = MAGIC + bytes(NONCE) + b"b"


@pytest.fixture
async def listen():
    """Serves each connection with a coroutine. Gives the address and the tasks."""
    with contextlib.ExitStack() as stack:

        async def start(serve):
            tasks = []

            def opened(stream):
                tasks.append(asyncio.create_task(_outcome(serve(stream))))
                stack.callback(stream.abort)

            loop, port = asyncio.get_running_loop(), free_port()
            stack.callback(
                (await loop.create_server(lambda: FrameStream(opened), "127.0.0.1", port)).close
            )
            return NodeAddress("b", "127.0.0.1", port), tasks

        yield start


async def _outcome(work):
    try:
        return await work
    except LinkError as error:
        return str(error)


def node(name="b", credentials=SECRET, hello=B):
    return lambda stream: Handshake(credentials, hello).accept(stream, name)


async def challenged(stream):
    """Open a handshake by hand. Gives the acceptor's task and the proof that it wants."""
    accepting = asyncio.create_task(_outcome(node()(stream)))
    stream.data_received(framed(OPENING))
    (nonce,) = await until(lambda: stream.transport.writes)
    return accepting, hmac.digest(b"secret", b"dial" + nonce[4:] + OPENING, "sha256")


async def test_both_ends_learn_who_the_other_is(listen):
    b, accepted = await listen(node())
    stream, theirs = await Handshake(SECRET, A).dial(b)
    assert (theirs, await accepted[0]) == (B, A)
    stream.close()


async def test_the_right_node_is_found_among_the_default_ports(listen, monkeypatch):
    (c, turned_away), (b, _) = await listen(node("c", hello=A)), await listen(node())
    monkeypatch.setattr(address, "LINK_PORTS", [free_port(), c.port, b.port])
    with pytest.raises(LinkError) as failure:
        await Handshake(SECRET, A).dial(NodeAddress("d", "127.0.0.1"))
    assert not isinstance(failure.value, RefusedError)
    assert await turned_away[0] == "it wants another node"

    stream, theirs = await Handshake(SECRET, A).dial(NodeAddress("b", "127.0.0.1"))
    assert theirs == B
    stream.close()


@pytest.mark.parametrize(
    ("credentials", "hello", "ours", "theirs"),
    [
        (Credentials("guess"), A, "has another cookie", "it has another cookie"),
        (SECRET, NodeHello(version=999), "and this release 999", "speaks link version 999"),
    ],
)
async def test_a_mismatch_is_explained_at_both_ends(listen, credentials, hello, ours, theirs):
    b, accepted = await listen(node())
    with pytest.raises(RefusedError, match=ours):
        await Handshake(credentials, hello).dial(b)
    assert theirs in await accepted[0]


async def test_a_proof_is_good_for_one_connection_only():
    first, second = open_stream(), open_stream()
    (honest, proof), (replayed, _) = await challenged(first), await challenged(second)
    for stream in (first, second):
        stream.data_received(framed(proof, msgpack.packb({"address": "a@h", "new field": 1})))
    assert await honest == NodeHello(address="a@h")
    assert await replayed == "it has another cookie"
    assert msgpack.unpackb(first.transport.writes[-1][4:])["address"] == B.address
    assert second.transport.writes[1:] == [framed(handshake.WRONG_COOKIE)]


async def test_a_listener_that_echoes_the_proof_is_told_nothing_more(listen):
    async def impostor(stream):
        await stream.read(20)
        stream.write(bytes(NONCE))
        stream.write(await stream.read(20))
        return await stream.read(20)

    b, accepted = await listen(impostor)
    with pytest.raises(RefusedError, match="another cookie"):
        await Handshake(SECRET, A).dial(b)
    assert await accepted[0] == "the connection was closed"


@pytest.mark.parametrize("hello", [b"", b"\xc1", msgpack.packb({"games": 1})])
async def test_an_unreadable_hello_ends_the_handshake(hello):
    accepting, proof = await challenged(stream := open_stream())
    stream.data_received(framed(proof, hello))
    assert await accepting == "it sent something unreadable"


async def test_a_dial_that_is_cancelled_half_way_leaves_no_connection(listen, monkeypatch):
    monkeypatch.setattr(handshake, "STEP", 60)
    greeted = asyncio.Event()

    async def slow_to_greet(stream):
        opening = await stream.read(20)
        stream.write(nonce := bytes(NONCE))
        await stream.read(20)
        stream.write(hmac.digest(b"secret", b"accept" + nonce + opening, "sha256"))
        await stream.read(20)
        greeted.set()
        return await stream.read(5)

    b, accepted = await listen(slow_to_greet)
    dialling = asyncio.create_task(Handshake(SECRET, A).dial(b))
    await greeted.wait()
    dialling.cancel()
    assert await accepted[0] == "the connection was closed"


def test_credentials_never_print_the_cookie():
    assert "secret" not in f"{SECRET} {SECRET!r}"
