import asyncio
import contextlib
import hmac

import msgpack
import pytest

from tests.actors.recording import until
from tests.cluster.wiring import framed, open_wire
from tests.support.nodes import free_port
from tictac.cluster import address, handshake
from tictac.cluster.address import Address
from tictac.cluster.handshake import MAGIC, NONCE, Credentials, GameInfo, Hello, RefusedError
from tictac.cluster.wire import Wire, WireError

SECRET = Credentials("secret")
A = Hello(address="a@127.0.0.1:1", start="aaaaaa")
B = Hello(
    address="b@127.0.0.1:2",
    start="bbbbbb",
    games=[GameInfo("nim", "Nim", "long " * 1000, 2, 2, "turns", 0.0, {})],
)
OPENING = MAGIC + bytes(NONCE) + b"b"


@pytest.fixture
async def listen():
    """Serves each connection with a coroutine. Gives the address and the tasks."""
    with contextlib.ExitStack() as stack:

        async def start(serve):
            tasks = []

            def opened(wire):
                tasks.append(asyncio.create_task(_outcome(serve(wire))))
                stack.callback(wire.abort)

            loop, port = asyncio.get_running_loop(), free_port()
            stack.callback(
                (await loop.create_server(lambda: Wire(opened), "127.0.0.1", port)).close
            )
            return Address("b", "127.0.0.1", port), tasks

        yield start


async def _outcome(work):
    try:
        return await work
    except WireError as error:
        return str(error)


def node(name="b", credentials=SECRET, hello=B):
    return lambda wire: handshake.accept(wire, name, credentials, hello)


async def challenged(wire):
    """Open a handshake by hand. Gives the acceptor's task and the proof that it wants."""
    accepting = asyncio.create_task(_outcome(node()(wire)))
    wire.data_received(framed(OPENING))
    (nonce,) = await until(lambda: wire.transport.writes)
    return accepting, hmac.digest(b"secret", b"dial" + nonce[4:] + OPENING, "sha256")


async def test_both_ends_learn_who_the_other_is(listen):
    b, accepted = await listen(node())
    wire, theirs = await handshake.dial(b, SECRET, A)
    assert (theirs, await accepted[0]) == (B, A)
    wire.close()


async def test_the_right_node_is_found_among_the_default_ports(listen, monkeypatch):
    (c, turned_away), (b, _) = await listen(node("c", hello=A)), await listen(node())
    monkeypatch.setattr(address, "LINK_PORTS", [free_port(), c.port, b.port])
    with pytest.raises(WireError) as failure:
        await handshake.dial(Address("d", "127.0.0.1"), SECRET, A)
    assert not isinstance(failure.value, RefusedError)
    assert await turned_away[0] == "it wants another node"

    wire, theirs = await handshake.dial(Address("b", "127.0.0.1"), SECRET, A)
    assert theirs == B
    wire.close()


@pytest.mark.parametrize(
    ("credentials", "hello", "ours", "theirs"),
    [
        (Credentials("guess"), A, "has another cookie", "it has another cookie"),
        (SECRET, Hello(version=999), "and this release 999", "speaks link version 999"),
    ],
)
async def test_a_mismatch_is_explained_at_both_ends(listen, credentials, hello, ours, theirs):
    b, accepted = await listen(node())
    with pytest.raises(RefusedError, match=ours):
        await handshake.dial(b, credentials, hello)
    assert theirs in await accepted[0]


async def test_a_proof_is_good_for_one_connection_only():
    first, second = open_wire(), open_wire()
    (honest, proof), (replayed, _) = await challenged(first), await challenged(second)
    for wire in (first, second):
        wire.data_received(framed(proof, msgpack.packb({"address": "a@h", "new field": 1})))
    assert await honest == Hello(address="a@h")
    assert await replayed == "it has another cookie"
    assert msgpack.unpackb(first.transport.writes[-1][4:])["address"] == B.address
    assert second.transport.writes[1:] == [framed(handshake.WRONG_COOKIE)]


async def test_a_listener_that_echoes_the_proof_is_told_nothing_more(listen):
    async def impostor(wire):
        await wire.read(20)
        wire.write(bytes(NONCE))
        wire.write(await wire.read(20))
        return await wire.read(20)

    b, accepted = await listen(impostor)
    with pytest.raises(RefusedError, match="another cookie"):
        await handshake.dial(b, SECRET, A)
    assert await accepted[0] == "the connection was closed"


@pytest.mark.parametrize("hello", [b"", b"\xc1", msgpack.packb({"games": 1})])
async def test_an_unreadable_hello_ends_the_handshake(hello):
    accepting, proof = await challenged(wire := open_wire())
    wire.data_received(framed(proof, hello))
    assert await accepting == "it sent something unreadable"


async def test_a_dial_that_is_cancelled_half_way_leaves_no_connection(listen, monkeypatch):
    monkeypatch.setattr(handshake, "STEP", 60)
    greeted = asyncio.Event()

    async def slow_to_greet(wire):
        opening = await wire.read(20)
        wire.write(nonce := bytes(NONCE))
        await wire.read(20)
        wire.write(hmac.digest(b"secret", b"accept" + nonce + opening, "sha256"))
        await wire.read(20)
        greeted.set()
        return await wire.read(5)

    b, accepted = await listen(slow_to_greet)
    dialling = asyncio.create_task(handshake.dial(b, SECRET, A))
    await greeted.wait()
    dialling.cancel()
    assert await accepted[0] == "the connection was closed"


def test_credentials_never_print_the_cookie():
    assert "secret" not in f"{SECRET} {SECRET!r}"
