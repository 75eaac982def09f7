"""The limits on connections: past one the answer is `limit`, and the others play on."""

import ipaddress
import resource

import aiohttp
import psutil
import pytest

from tests.support.callers import get, header, proxied, welcome
from tests.support.players import eventually
from tictac.config.settings import Limits
from tictac.transport import acceptor
from tictac.transport.proxy import V2

LOOPBACK = [ipaddress.ip_network("127.0.0.1")]


@pytest.fixture
def guarded(embed, caplog):
    yield lambda **limits: embed(limits=Limits(**limits), proxies=LOOPBACK)
    assert not [record for record in caplog.get_records("call") if record.exc_info]


def test_one_address_gets_its_share_and_others_still_get_in(guarded):
    node = guarded(per_address=2, connections=5)
    first = [proxied(node, "192.0.2.1") for _ in range(2)]
    assert all(map(welcome, first))

    assert not welcome(proxied(node, "192.0.2.1"))
    assert not welcome(proxied(node, "::ffff:192.0.2.1"))
    one_network = ("2001:db8::1", "2001:db8::2", "2001:db8::3")
    assert [welcome(proxied(node, address)) for address in one_network] == [True, True, False]
    assert [welcome(proxied(node, f"192.0.2.{n}")) for n in (2, 3)] == [True, False]
    assert welcome(node.connect())  # The operator, on the machine itself.
    assert "tictac_refused_connections_total 4.0" in get(node.connect(), "/metrics")[1]

    first[0].close()
    eventually(lambda: welcome(proxied(node, "192.0.2.1")))


def test_a_refused_client_is_told_in_its_own_language_and_can_do_nothing(guarded):
    node = guarded(per_address=1)
    assert get(proxied(node, "192.0.2.1"), "/healthz") == (200, "ok\n")
    browser, silent, hasty = (proxied(node, "192.0.2.1") for _ in range(3))

    assert get(browser, "/healthz") == (503, "There are too many connections.\n")
    hasty.send("CON ana\r\nNEW 1")
    for player in (silent, hasty):
        assert player.read()["reason"] == "limit"
        assert player.read() is None
    assert node.player("ana").ok("LSG")["total"] == "0"


def test_refused_clients_hold_few_sockets(guarded, monkeypatch):
    monkeypatch.setattr(acceptor, "MAX_LINGERING", 0)
    node = guarded(per_address=1)
    assert welcome(proxied(node, "192.0.2.1"))
    assert proxied(node, "192.0.2.1").read()["reason"] == "limit"


def test_headers_of_both_versions_in_pieces_or_malformed(guarded):
    node = guarded(per_address=1)
    binary = V2 + b"\x21\x11\x00\x0c" + bytes([192, 0, 2, 1, 127, 0, 0, 1, 0, 1, 0, 2])
    first = node.connect()
    first.send(binary[:14])
    assert welcome(node.connect())
    first.send(binary[14:])
    assert welcome(first)
    assert not welcome(proxied(node, "192.0.2.1"))
    for nobody in (V2 + b"\x20\x00\x00\x00", b"PROXY UNKNOWN\r\n"):
        (check := node.connect()).send(nobody)
        assert welcome(check)
    for malformed in (header("nowhere"), b"PROXY " + b"x" * 200, V2 + b"\x99\x11\x00\x00"):
        (player := node.connect()).send(malformed)
        with pytest.raises(ConnectionError):
            player.reply()


async def test_behind_an_http_proxy_the_last_forwarded_address_counts(guarded):
    url = f"http://127.0.0.1:{guarded(per_address=1).port}/ws"
    async with aiohttp.ClientSession() as session:
        first, second, third = [
            await session.ws_connect(url, headers={"X-Forwarded-For": addresses})
            for addresses in ("192.0.2.1", "192.0.2.2, 192.0.2.1", "192.0.2.2")
        ]
        assert '"reason":"limit"' in await second.receive_str()
        for served in (first, third):
            await served.send_str("PNG 1")
            assert await served.receive_str() == "OK 1"


async def test_a_websocket_through_a_proxy_counts_once(guarded):
    node = guarded(connections=2, loopback=True)
    url, limiter = f"http://127.0.0.1:{node.port}/ws", node.node.parts.http.limiter
    async with aiohttp.ClientSession() as session:
        sockets = []
        for address in ("192.0.2.1", "192.0.2.2"):
            sockets.append(await session.ws_connect(url, headers={"X-Forwarded-For": address}))
            await sockets[-1].send_str("PNG 1")
            assert await sockets[-1].receive_str() == "OK 1"
        assert limiter.total == 2
        for socket in sockets:
            await socket.close()
    eventually(lambda: limiter.total == 0)


def test_each_tcp_proxy_in_a_row_may_send_a_header(guarded):
    node = guarded(per_address=1)

    def through_two(address):
        (player := proxied(node, "127.0.0.1")).send(header(address))
        return player

    assert [welcome(through_two(f"192.0.2.{n}")) for n in (1, 1, 2)] == [True, False, True]
    (forger := proxied(node, "192.0.2.3")).send(header("192.0.2.4"))
    assert forger.reply().code == "bad_command"
    assert not welcome(proxied(node, "192.0.2.3"))


def test_only_a_named_proxy_is_believed(embed):
    node = embed(limits=Limits(per_address=1, loopback=True))
    assert proxied(node, "192.0.2.1").reply().code == "bad_command"
    assert proxied(node, "192.0.2.2").read()["reason"] == "limit"


def test_whoever_does_not_log_in_is_closed_and_an_idle_player_is_not(guarded):
    node = guarded(login_seconds=2)
    ana = proxied(node, "192.0.2.1").log_in("ana")
    pinging, slow_request, slow_header = proxied(node, "192.0.2.1"), node.connect(), node.connect()
    assert welcome(pinging)
    slow_request.send(b"GET / HTTP/1.1\r\n")
    slow_header.send(b"PROXY TCP4")

    assert pinging.update("closing")["reason"] == "limit"
    for player in (slow_request, slow_header):
        with pytest.raises(ConnectionError):
            player.reply()
    ana.ok("PNG")


def test_honest_use_stays_below_the_default_limits(guarded):
    """A class of a hundred shares an address with a bot that plays a hundred matches at once."""
    node = guarded()
    bot = proxied(node, "192.0.2.1").log_in("bot")
    pupils = {}
    for number in range(100):
        pupil = proxied(node, "192.0.2.1").log_in(f"pupil{number}")
        pupils[pupil.ok("ACC", bot.ok("NEW").match).match] = pupil
        pupil.ok("MSG", ".", "good luck")
    for ours, theirs in ((1, 4), (2, 5), (3, None)):
        bot.send("\r\n".join(f"PLA 1 {match} {ours}" for match in pupils))
        assert {bot.reply().code for _ in pupils} == {"OK"}
        for pupil in pupils.values() if theirs else ():
            pupil.ok("PLA", ".", theirs)
    assert {pupil.update("matchFinished")["winner"] for pupil in pupils.values()} == {"bot"}


def test_a_vanished_client_is_noticed_and_an_idle_one_is_kept(network):
    server, laptop = network.host(), network.host()
    server.node("--bind=0.0.0.0", "--grace=0", "--limit=keepalive-seconds=3").started()
    ana, bob = server.connect().log_in("ana"), laptop.connect(server.address).log_in("bob")
    bob.ok("ACC", ana.ok("NEW").match)

    network.unplug(laptop)

    ending = ana.update("matchFinished")
    assert (ending["winner"], ending["reason"]) == ("ana", "abandoned")


@pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="needs prlimit")
def test_running_out_of_descriptors_stops_neither_play_nor_links(cluster):
    node = cluster.add("a", store="sqlite").start()
    process, ana, bob = psutil.Process(node.process.pid), node.player("ana"), node.player("bob")
    bob.ok("ACC", ana.ok("NEW").match)
    most = process.rlimit(resource.RLIMIT_NOFILE)[1]
    process.rlimit(resource.RLIMIT_NOFILE, (100, most))

    crowd = [node.connect() for _ in range(150)]
    assert crowd[-1].read()["reason"] == "limit"
    assert cluster.run("status", node.address).returncode == 0
    ana.ok("PLA", ".", 1)

    process.rlimit(resource.RLIMIT_NOFILE, (10, most))  # Now not even `accept` works.
    late = node.connect()
    bob.ok("PLA", ".", 2)
    ana.ok("PLA", ".", 3)
    process.rlimit(resource.RLIMIT_NOFILE, (most, most))

    assert welcome(late)
    assert node.log.count("WARNING") == 1
    assert "ulimit -n allows 100 open files" in node.log
