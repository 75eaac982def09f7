"""Gateway ports are under the node's limits."""

import contextlib

import pytest

from tests.goldchase.boards import Arranged
from tests.goldchase.daemons import Daemon, message
from tests.support.callers import welcome
from tests.support.nodes import free_port
from tests.support.players import Player, eventually
from tictac.settings import Limits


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
