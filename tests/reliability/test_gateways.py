"""What the gateways serve after their node has restarted."""

import contextlib
import signal

import pytest

from tests.goldchase.daemons import Daemon
from tests.scotland.originals import Original
from tests.support.nodes import free_port, new_match_on

BURROW = (9, 19)
PRIVATE = ("goldchase", "gateway=yes", "private=yes", "map=burrow")


def join(daemon):
    daemon.initialize().join(0x02, daemon.cells.index(0, 19))
    return daemon.rows, daemon.cols


@pytest.mark.parametrize(
    ("store", "how"), [("sqlite", signal.SIGKILL), ("postgresql", signal.SIGTERM)]
)
def test_goldchase_keeps_its_match_and_scotland_starts_the_next(request, cluster, store, how):
    gold, yard = free_port(), free_port()
    url = store if store == "sqlite" else request.getfixturevalue("database")
    node = cluster.add("a", "--gateway", f"goldchase={gold},scotland={yard}", store=url).start()
    ana = node.player("ana")
    match = ana.ok("NEW", *PRIVATE).match
    with contextlib.closing(Original(yard)) as fugitive:
        assert "Fugitive" in fugitive.read()
        node.stop(how)

    ana = node.start().player("ana", ana.token)
    ana.ok("OBS", match)
    with contextlib.closing(Daemon(gold)) as daemon:
        assert join(daemon) == BURROW
        assert ana.update("stateChanged", seq="1").match == match
    with contextlib.closing(Original(yard)) as fugitive:
        assert f"Fugitive in Game {yard}:0" in fugitive.read()
    assert "Traceback" not in node.log


def test_a_daemon_waits_until_the_restarted_node_has_met_the_matchs_node(cluster):
    port = free_port()
    a = cluster.add("a", "--gateway", f"goldchase={port}", store="sqlite")
    a, b = cluster.launch([a, cluster.add("b", store="sqlite")])
    ana = a.player("ana")
    match = new_match_on(b, ana, *PRIVATE).match
    ana = b.player("ana", ana.token)
    a.stop()
    b.pause()
    a.flags = a.flags[: a.flags.index("--peers")]
    a.start()

    with contextlib.closing(Daemon(port)) as daemon:
        assert a.player("bob").ask("OBS", match).code == "no_such_match"
        b.unpause()
        assert join(daemon) == BURROW
        assert ana.update("stateChanged", seq="1").match == match
