"""Host names, addresses and families, across machines."""

import asyncio
import threading

from tests.support.players import eventually
from tictac.system import dns

BOTH_UP = {"a": "up", "b": "up"}


async def test_a_name_that_hangs_has_one_lookup_and_holds_up_no_other(monkeypatch):
    asked, answer = [], threading.Event()

    def resolve(host):
        asked.append(host)
        return ["192.0.2.1"] if host == "quick" or answer.wait(20) else []

    monkeypatch.setattr(dns, "resolve", resolve)
    waiting = [asyncio.create_task(dns.addresses("slow")) for _ in range(100)]
    for _ in range(2):
        assert await dns.addresses("quick") == ["192.0.2.1"]
    waiting.pop().cancel()
    await asyncio.sleep(0)
    answer.set()

    assert await asyncio.gather(*waiting) == [["192.0.2.1"]] * 99
    assert sorted(asked) == ["quick", "quick", "slow"]


def test_a_peer_is_looked_up_again_at_each_redial(network):
    one, two, three = network.host(), network.host(), network.host()
    a = one.node("--name", "a@10.9.0.1", "--peers", "b@box", "--bind", "0.0.0.0")
    b = two.node("--name", "b@box", "--bind", "0.0.0.0")
    a.started(), b.started()
    assert one.states() == {"a": "up", "b": "down"}
    one.knows(box=two.address)
    eventually(lambda: one.states() == BOTH_UP)

    b.process.kill()
    three.node("--name", "b@box", "--bind", "0.0.0.0").started()
    one.knows(box=three.address)

    eventually(lambda: three.states() == BOTH_UP)


def test_ipv6_alone_and_beside_ipv4(network):
    one, two = network.host(), network.host()
    a = one.node("--name", "a@[fd09::1]", "--bind", "::")
    b = two.node("--name", "b@[fd09::2]", "--peers", "a@[fd09::1]")

    assert "http://[fd09::2]:8000" in b.started().log
    assert "Other machines can connect, to 10.9.0.1 or fd09::1." in a.started().log
    eventually(lambda: one.states("fd09::2") == BOTH_UP)
    assert two.states("10.9.0.1") == two.states("fd09::1") == BOTH_UP


def test_nodes_that_listen_everywhere_and_call_themselves_loopback_still_all_meet(network):
    hosts = one, *_ = [network.host() for _ in range(3)]
    peers = ("--bind", "0.0.0.0", "--peers", f"a@{one.address}")
    nodes = [h.node("--name", f"{n}@localhost", *peers) for n, h in zip("abc", hosts, strict=True)]
    for node in nodes:
        node.started()

    eventually(lambda: all(host.states() == dict.fromkeys("abc", "up") for host in hosts))
