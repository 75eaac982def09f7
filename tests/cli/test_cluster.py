"""`tictac cluster`."""

import signal

import psutil
import pytest

from tests.support.players import eventually

SMALL = ("cluster", "--nodes", 2, "--store", "memory")


def children(running):
    return psutil.Process(running.process.pid).children(recursive=True)


def are_gone(processes):
    def is_gone(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return all(map(is_gone, processes))


def test_three_nodes_share_their_flags_outlive_one_and_stop_with_ctrl_c(network):
    here = network.host()
    cluster = here.launch("cluster", "--limit", "matches=1", "--gateway", "scotland=9001").started()
    assert "  c@127.0.0.1:4372   http://127.0.0.1:8002   telnet 127.0.0.1 8002\n" in cluster.log
    assert here.states(port=8002) == dict.fromkeys("abc", "up")
    ana = here.connect(port=8001).log_in("ana")
    assert [ana.ask("NEW").code for _ in range(2)] == ["OK", "limit"]
    assert here.connect(port=9001).socket.recv(7) == b"Welcome"
    nodes = children(cluster)

    next(node for node in nodes if "8002" in node.cmdline()).kill()
    cluster.await_words("Node c@127.0.0.1:4372 has stopped; the others play on.")
    cluster.process.send_signal(signal.SIGINT)

    assert cluster.process.wait(60) == 0
    assert are_gone(nodes)
    assert "Traceback" not in cluster.log


@pytest.mark.parametrize(("how", "status"), [(signal.SIGTERM, 0), (signal.SIGKILL, -9)])
def test_no_node_is_left_behind_even_while_it_starts(network, how, status):
    cluster = network.host().launch(*SMALL)
    eventually(lambda: len(children(cluster)) == 2, 60)
    nodes = children(cluster)

    cluster.process.send_signal(how)

    assert cluster.process.wait(60) == status
    eventually(lambda: are_gone(nodes), 60)


def test_it_joins_another_machines_and_a_wrong_flag_is_told_once(network):
    one, two = network.host(), network.host()
    first = one.node("--name", "x@10.9.0.1")
    second = two.launch(*SMALL, "--name", "n@10.9.0.2", TICTAC_PEERS="x@10.9.0.1")
    first.started(), second.started()
    eventually(lambda: one.states(one.address) == dict.fromkeys(["n1", "n2", "x"], "up"))

    ended = one.run("cluster", "--nonsense")
    assert (ended.returncode, ended.stdout) == (2, "")
    assert [line[:34] for line in ended.stderr.splitlines()] == [
        "tictac: No such option: --nonsense"
    ]
