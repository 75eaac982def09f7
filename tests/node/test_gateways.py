"""Gateway ports are under the node's limits, also behind a proxy."""

import contextlib
import socket
import time
from ipaddress import ip_network

import pytest

from tests.goldchase.boards import Arranged
from tests.goldchase.daemons import Daemon, message
from tests.scotland.games import YARD
from tests.scotland.originals import Original
from tests.support.callers import welcome
from tests.support.nodes import free_port
from tests.support.players import Player, eventually
from tictac.config.settings import Limits
from tictac.transport.proxy import V2


def all_it_hears(port):
    with contextlib.closing(Player(port)) as caller:
        caller.send(b"\x82")
        return b"".join(iter(lambda: caller.socket.recv(4096), b""))


@pytest.mark.parametrize("limit", ["connections", "per_address"])
def test_the_gateways_and_the_client_port_share_their_limits(embed, limit):
    gold, yard = free_port(), free_port()
    limits = Limits(loopback=True, **{limit: 2})
    node = embed(Arranged(), gateways=[("goldchase", gold), ("scotland", yard)], limits=limits)
    ana = node.player("ana")
    ana.ok("NEW", "goldchase", "gateway=yes")

    with contextlib.closing(Daemon(gold)) as daemon:
        daemon.initialize()
        assert (all_it_hears(gold), all_it_hears(yard)) == (b"\x80", b"")
        assert not welcome(node.connect())
        daemon.join(0x02, 12)
        ana.update("stateChanged")

    eventually(lambda: welcome(node.connect()))


def test_a_full_gateway_leaves_the_client_port_open(embed):
    port = free_port()
    node = embed(Arranged(), gateways=[("goldchase", port)], limits=Limits(per_gateway=1))
    node.player("ana").ok("NEW", "goldchase", "gateway=yes")

    with contextlib.closing(Daemon(port)) as daemon:
        daemon.initialize()
        assert all_it_hears(port) == b"\x80"
        assert welcome(node.connect())


def test_chat_through_a_gateway_has_the_same_limit(embed):
    port = free_port()
    node = embed(Arranged(), gateways=[("goldchase", port)], limits=Limits(loopback=True, chat=1))
    ana = node.player("ana")
    ana.ok("NEW", "goldchase", "gateway=yes")

    with contextlib.closing(Daemon(port)) as daemon:
        daemon.initialize().join(0x02, 12)
        daemon.send(message(0x01, b"Player 2 says: hi") * 60 + b"\x80")
        ana.update("stateChanged", players="ana")

    assert 5 <= sum("event=message" in line.text for line in ana.heard) < 60


def header_v1(client):
    return f"PROXY TCP4 {client} 127.0.0.1 4000 4242\r\n".encode()


def header_v2(client):
    return V2 + b"\x21\x11\x00\x0c" + socket.inet_aton(client) + bytes(8)


@pytest.fixture
def proxied(embed):
    """Dials a game's gateway, which trusts this machine and allows one connection an address."""
    ports = {"goldchase": free_port(), "scotland": free_port()}
    settings = {"proxies": [ip_network("127.0.0.1")], "limits": Limits(per_address=1)}
    node = embed(Arranged(), YARD, gateways=list(ports.items()), **settings)
    node.player("ana").ok("NEW", "goldchase", "gateway=yes")
    with contextlib.ExitStack() as stack:

        def dial(game, first=b""):
            caller = (Daemon if game == "goldchase" else Original)(ports[game])
            stack.callback(caller.close)
            caller.socket.sendall(first)
            return caller

        yield dial


@pytest.mark.parametrize("header", [header_v1, header_v2])
def test_a_proxys_header_names_the_client_for_the_limits(proxied, header):
    assert proxied("goldchase", header("192.0.2.1")).initialize().mask == 0x81
    assert proxied("goldchase", header("192.0.2.1")).rest() == [b"\x80"]
    assert proxied("scotland", header("192.0.2.1")).rest() == ""
    fugitive = proxied("scotland", header("192.0.2.2") + b"43\n")
    assert fugitive.read().startswith("Welcome. You play Fugitive")
    assert fugitive.read().endswith("Fugitive on 43\n")


def test_a_trusted_caller_with_no_header_is_served_soon_and_keeps_its_place(proxied):
    began = time.monotonic()
    silent, named = proxied("scotland"), proxied("scotland", header_v1("192.0.2.1"))
    eager, daemon = proxied("scotland", b"1\n"), proxied("goldchase")
    roles = [it.read().split(" in ")[0].split(" play ")[1] for it in (silent, named, eager)]
    assert roles == ["Fugitive", "Detective 0", "Detective 1"]
    assert daemon.initialize().mask == 0x81
    assert time.monotonic() - began < 5


def test_a_bad_or_unfinished_header_is_closed_and_takes_no_seat(proxied, caplog):
    bad, unfinished = proxied("goldchase", b"PROXY nonsense\r\n"), proxied("scotland", b"PROXY T")
    assert bad.frame() == b"\x80"
    assert "Fugitive" in proxied("scotland", header_v1("192.0.2.1")).read()
    with contextlib.suppress(ConnectionResetError):
        assert unfinished.rest() == ""
    assert not [record for record in caplog.records if record.levelname == "ERROR"]


def test_a_header_from_anybody_else_is_not_believed(embed):
    port = free_port()
    embed(YARD, gateways=[("scotland", port)], proxies=[ip_network("192.0.2.0/24")])
    with contextlib.closing(Original(port)) as caller:
        caller.socket.sendall(header_v1("192.0.2.1"))
        assert caller.read().startswith("Welcome")
        assert caller.read().endswith("Fugitive on 42\n")  # It was taken for an illegal move.
