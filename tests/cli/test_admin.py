"""`tictac status`, `join`, `drain` and `forget`."""

import json

from tests.support.players import eventually


def test_status_and_join_find_this_machines_nodes_wherever_they_listen(network):
    one, two = network.host(), network.host()
    assert "No node answers on this machine" in one.run("status").stderr
    nodes = one.node("--name", "a@10.9.0.1"), two.node("--name", "b@twin", "--bind", "0.0.0.0")
    for node in nodes:
        node.started()
    one.connect(one.address).log_in("ana").ok("NEW")

    assert one.run("join", "b@10.9.0.2").stdout == "a@10.9.0.1:4370 has joined b@10.9.0.2.\n"

    heading, a, b = (line.split() for line in two.run("status").stdout.splitlines())
    assert heading[:6] == ["node", "state", "load", "matches", "connections", "commands"]
    assert (a[:2], a[3:5], a[-1], b[:2]) == (["a", "up"], ["1", "1"], "10.9.0.1:8000", ["b", "up"])
    status = json.loads(one.run("status", "a", "--json").stdout)
    assert (status["node"], [node["matches"] for node in status["nodes"]]) == ("a", [1, 0])
    for arguments, words in {
        ("status", "--cookie", "a guess"): "has another cookie",
        ("join", "z@10.9.0.2:9"): "Can't join z@10.9.0.2:9: nothing answers there.",
        ("status", "a@10.9.0.1:8000"): "Can't reach a@10.9.0.1:8000",
    }.items():
        ended = one.run(*arguments)
        assert (ended.returncode, len(ended.stderr.splitlines())) == (1, 1)
        assert words in ended.stderr


def test_watching_outlives_the_node_and_ends_with_status_0(network):
    here = network.host()
    node = here.node(TICTAC_NAME="a@localhost:5000").started()
    watch = here.launch("status", "--watch", "--json", TICTAC_NAME="a@localhost:5000")
    watch.await_words('"connections": 0')
    here.connect().log_in("ana")
    watch.await_words('"connections": 1')
    node.process.kill()
    watch.await_words('{"error": ')

    watch.process.terminate()

    assert watch.process.wait(30) == 0
    assert all(json.loads(line) for line in watch.log.splitlines())


def test_a_drained_node_sends_its_clients_elsewhere(cluster):
    a, b = cluster.start("ab")
    ana = a.player("ana")

    assert (
        cluster.run("drain", a.address).stdout == f"{a.address} is drained, and can be stopped.\n"
    )

    assert ana.update("closing")["try"] == f"127.0.0.1:{b.port}"
    eventually(lambda: b.reports()["a"]["state"] == "draining")


def test_a_forgotten_node_is_missed_nowhere(cluster):
    a, b, c = cluster.start("abc")
    ana, bob = a.player("ana"), b.player("bob")
    assert "c is running" in cluster.run("forget", "c", "--node", a.address).stderr
    c.stop()
    eventually(lambda: ana.ok("LSG").fields.get("missing") == "c")
    eventually(lambda: bob.ok("LSG").fields.get("missing") == "c")

    assert cluster.run("forget", "c", "--node", a.address).returncode == 0

    assert "missing" not in ana.ok("LSG").fields
    eventually(lambda: "missing" not in bob.ok("LSG").fields)
    assert "no member called c" in cluster.run("forget", c.address, "--node", b.address).stderr
