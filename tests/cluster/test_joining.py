"""Who gets into a cluster of real nodes, and who does not."""

import contextlib
import itertools
import pickle
import random
import socket

import msgpack

from tests.cluster.streams import framed
from tests.support.nodes import free_port
from tests.support.players import PATIENCE, eventually
from tictac.cluster.handshake import MAGIC, NONCE, WRONG_COOKIE


def all_it_says(node, data):
    """What a node's link port sends before it hangs up, as it must."""
    heard = b""
    with socket.create_connection(("127.0.0.1", node.link_port), PATIENCE) as stranger:
        with contextlib.suppress(ConnectionError):
            stranger.sendall(data)
            while chunk := stranger.recv(4096):
                heard += chunk
        return heard


def test_knowing_one_member_is_enough_even_if_it_starts_later(cluster):
    a = cluster.add("a")
    b = cluster.add("b", "--peers", a.address)
    c = cluster.add("c", "--peers", b.address)
    d = cluster.add("d")
    for node in (b, c, d):
        node.launch()
    for node in (b, c, d):
        node.await_start()
    a.start()
    cluster.await_mesh([a, b, c])
    assert d.sees() == {"d"}

    assert cluster.run("join", c.address, "--node", d.address).returncode == 0

    cluster.await_mesh([a, b, c, d])
    c.kill()
    eventually(lambda: a.sees() == d.sees() == {"a", "b", "d"})
    assert d.player("dee").ok("ACC", a.player("ana").ok("NEW").match)["players"] == "ana,dee"


def test_nodes_that_dial_each_other_at_once_keep_one_link(cluster, relay):
    nodes = relay.start(cluster, "abc")
    pairs = list(itertools.combinations("abc", 2))
    doubled = set()

    def both_ends_have_dialled():
        doubled.update(pair for pair, count in relay.connections().items() if count > 1)
        return doubled == set(pairs)

    for _ in range(5):  # On a busy machine, one end may link before the other has dialled.
        for pair in pairs:
            relay.cut(*pair, reset=True)
            relay.delay(*pair, 0.5)  # A handshake now outlasts the pause between dials.
        eventually(lambda: all(node.sees() == {node.name} for node in nodes))
        assert relay.connections() == {}
        ups = [node.log.count(" is up.") for node in nodes]
        doubled.clear()
        relay.heal()
        with contextlib.suppress(AssertionError):
            eventually(both_ends_have_dialled, patience=5)
            break
    assert doubled == set(pairs)
    for pair in pairs:
        relay.delay(*pair, 0)

    cluster.await_mesh(nodes)
    eventually(lambda: relay.connections() == dict.fromkeys(pairs, 1))
    assert [node.log.count(" is up.") for node in nodes] == [count + 2 for count in ups]


def test_junk_on_the_link_port_harms_nobody(trio):
    a, b, _ = trio
    ana, bob = a.player("ana"), b.player("bob")
    bob.ok("ACC", ana.ok("NEW").match)
    logs = [node.log for node in trio]
    noise = random.Random(1).randbytes
    junk = [
        b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n",
        b"CON ana\r\n",
        b"\xff" * 4,
        bytes(1 << 16),
        framed(b""),
        framed(MAGIC),
        framed(pickle.dumps({"address": "x@localhost"})),
        framed(msgpack.packb([[11, ["x@127.0.0.1:1"]]])),
        framed(b"\x91" * 1000),
        noise(1 << 20),
        *(framed(noise(size)) for size in range(0, 1100, 50)),
    ]

    with contextlib.ExitStack() as idlers:
        for _ in range(300):
            idlers.enter_context(socket.create_connection(("127.0.0.1", a.link_port)))
        assert {all_it_says(node, data) for node in trio for data in junk} == {b""}
        assert a.cluster.run("status", a.address).returncode == 0
    assert all_it_says(a, framed(MAGIC)[:-1]) == b""

    ana.ok("PLA", ".", 5)
    assert bob.update("stateChanged", seq="2")["board"] == ".../.X./..."
    assert [node.log for node in trio] == logs


def test_a_peer_without_the_cookie_gets_a_nonce_and_a_no(trio):
    hello = msgpack.packb({"version": 1, "address": "x@127.0.0.1:1", "start": "xxxxxx"})
    guess = framed(MAGIC + bytes(NONCE) + b"a", bytes(32), hello, msgpack.packb("welcome"))

    heard = all_it_says(trio[0], guess)

    assert heard == framed(heard[4 : 4 + NONCE], WRONG_COOKIE)
    assert set(trio[0].reports()) == {"a", "b", "c"}


def test_a_node_with_another_cookie_or_a_members_name_is_told_so(trio):
    a, b, _ = trio
    logs = [node.log for node in trio]

    def complaint(name, peer, *flags):
        where = ["--name", f"{name}@127.0.0.1:{free_port()}", "--port", free_port()]
        ended = a.cluster.run("node", *where, "--store", "memory", "--peers", peer.address, *flags)
        assert ended.returncode != 0
        (sentence,) = ended.stderr.splitlines()
        return sentence

    assert "has another cookie" in complaint("x", a, "--cookie", "a guess")
    assert "already has a node called b" in complaint("b", a)
    assert "already has a node called a" in complaint("a", b)
    assert set(a.reports()) == a.sees() == {"a", "b", "c"}
    assert [node.log.count("is down") for node in trio] == [log.count("is down") for log in logs]
