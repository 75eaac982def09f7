"""The limit on plain HTTP requests."""

import ipaddress

from tests.support.callers import get, proxied
from tictac.config.settings import Limits
from tictac.web.rate_limit import BURST

PROXIES = [ipaddress.ip_network("127.0.0.1")]


def statuses(connect, count=3 * BURST):
    return [get(connect(), "/healthz")[0] for _ in range(count)]


def test_each_address_has_its_own_rate_and_loopback_has_none(embed):
    node = embed(limits=Limits(http_requests=1), proxies=PROXIES)
    greedy = statuses(lambda: proxied(node, "192.0.2.1"))
    assert set(greedy[:BURST]) == {200} and set(greedy) == {200, 429}
    assert statuses(lambda: proxied(node, "192.0.2.2"), 1) == [200]
    assert set(statuses(node.connect)) == {200}


def test_behind_an_http_proxy_the_rate_is_the_forwarded_clients(embed):
    node = embed(limits=Limits(http_requests=1), proxies=PROXIES)

    def status(address):
        player = node.connect()
        player.send(f"GET /healthz HTTP/1.1\r\nHost: x\r\nX-Forwarded-For: {address}\r\n")
        return player.read().words[1]

    assert {status("192.0.2.1") for _ in range(3 * BURST)} == {"200", "429"}
    assert "429" in {status("192.0.2.2, 192.0.2.1:4711, 127.0.0.1") for _ in range(5)}
    assert status("192.0.2.2") == "200"
    assert status("192.0.2.1, 192.0.2.2:4711, 127.0.0.1") == "200"
