import contextlib
import socket

import pytest

from tests.support.nodes import Cluster
from tests.support.players import eventually
from tests.support.relay import FRONT, Relay


@pytest.fixture
def relay():
    try:
        socket.create_server((FRONT, 0)).close()
    except OSError:
        pytest.skip(f"{FRONT} is not a loopback address here (ifconfig lo0 alias {FRONT})")
    with Relay() as made:
        yield made


@pytest.fixture(scope="module")
def shared_cluster(tmp_path_factory):
    with contextlib.closing(Cluster(tmp_path_factory.mktemp("trio"))) as made:
        made.start("abc", "--grace", 0)
        yield made


@pytest.fixture
def trio(shared_cluster):
    """Three nodes with no players and no matches, for tests that leave them running."""
    yield shared_cluster.nodes
    for player in shared_cluster.players:
        player.close()
    shared_cluster.players.clear()
    for node in shared_cluster.nodes:
        assert node.running
        assert "Traceback" not in node.log, node.log
    eventually(lambda: _is_empty(shared_cluster.nodes[0].reports().values()))


def _is_empty(reports):
    """The one connection is that of whoever asks."""
    return sum(report["matches"] + report["connections"] for report in reports) == 1
