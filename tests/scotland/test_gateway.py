"""Clients of the original format, over real sockets."""

import socket
import struct

import pytest

from scotland import gateway, relay
from tests.scotland.games import YARD
from tests.scotland.originals import Original
from tests.support.nodes import free_port
from tests.support.players import eventually

ALONE = "-1, -1, -1, -1, -1"


@pytest.fixture
def dial():
    """Connects to a port. With a role, checks the welcome."""
    clients = []

    def dial(port, role=None, game=0):
        clients.append(Original(port))
        if role is not None:
            assert clients[-1].read() == welcome(port, role, game)
        return clients[-1]

    yield dial
    for client in clients:
        client.close()


def welcome(port, role, game=0):
    return (
        f"Welcome. You play {role} in Game {port}:{game}. You start on square"
        f" {42 if role == 'Fugitive' else 0}. Make a move, and wait for feedback\n"
    )


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
def node(embed, port, caplog):
    node = embed(YARD, gateways=[("scotland", port)])
    yield node
    node.close()
    assert not [record for record in caplog.get_records("call") if record.levelname == "ERROR"]


@pytest.fixture
def pair(node, port, dial):
    return dial(port, "Fugitive"), dial(port, "Detective 0")


def watch(node):
    watcher = node.player("watcher")
    watcher.ok("OBS", watcher.ok("LSG").words[2].split(":")[0])
    return watcher


def test_a_capture_byte_for_byte(pair):
    fugitive, detective = pair
    fugitive.send(42, 42, 42, 40, 8)
    detective.send(1, 1, 1, 9, 8)
    assert fugitive.rest() == (
        "Move 1; Fugitive; Play; Detectives on 1, -1, -1, -1, -1; Fugitive on 42\n"
        "Move 2; Fugitive; Play; Detectives on 1, -1, -1, -1, -1; Fugitive on 42\n"
        "Move 3; Fugitive; Play; Detectives on 1, -1, -1, -1, -1; Fugitive on 42\n"
        "Move 4; Fugitive; Play; Detectives on 9, -1, -1, -1, -1; Fugitive on 40\n"
        "Move 5; Fugitive; Defeat; Detectives on 8, -1, -1, -1, -1; Fugitive on 8\n"
    )
    assert detective.rest() == (
        "Move 1; Detective 0; Play; Detectives on 1, -1, -1, -1, -1\n"
        "Move 2; Detective 0; Play; Detectives on 1, -1, -1, -1, -1\n"
        "Move 3; Detective 0; Play; Detectives on 1, -1, -1, -1, -1; Fugitive on 42\n"
        "Move 4; Detective 0; Play; Detectives on 9, -1, -1, -1, -1\n"
        "Move 5; Detective 0; Victory; Detectives on 8, -1, -1, -1, -1; Fugitive on 8\n"
    )


def test_an_escape_takes_25_lines_however_many_are_sent(pair, port, dial):
    for client in pair:
        client.send(*["stay"] * 3 * relay.MAX_EARLY)
    endings = [client.rest().splitlines()[24:] for client in pair]
    assert endings == [
        ["Move 25; Fugitive; Victory; Detectives on 0, -1, -1, -1, -1; Fugitive on 42"],
        ["Move 25; Detective 0; Defeat; Detectives on 0, -1, -1, -1, -1; Fugitive on 42"],
    ]
    dial(port, "Fugitive", game=1)


def test_a_lone_fugitive_is_answered_and_anything_illegal_stays_put(node, port, dial):
    fugitive = dial(port, "Fugitive")
    for line in [43, 0, 64, -1, "", "x", "resign", "quit", "44 key=k", "4" * 200_000]:
        fugitive.send(line)
        assert fugitive.read() == f"Move 0; Fugitive; Play; Detectives on {ALONE}; Fugitive on 43\n"


def test_no_early_line_is_lost_when_more_come_than_are_kept(node, port, dial, monkeypatch):
    monkeypatch.setattr(relay, "MAX_EARLY", 4)
    fugitive, squares = dial(port, "Fugitive"), [40 + n % 8 for n in range(50)]
    fugitive.send(*squares, "Q", 41)
    assert [int(line.split()[-1]) for line in fugitive.rest().splitlines()] == squares


def test_seats_go_in_order_of_connecting_and_a_seventh_client_disturbs_nobody(node, port, dial):
    *seated, seventh = [dial(port) for _ in range(7)]
    roles = ["Fugitive", *(f"Detective {n}" for n in range(5))]
    assert [client.read() for client in seated] == [welcome(port, role) for role in roles]
    seventh.send(1)
    assert seventh.rest() == ""
    for square, client in enumerate(seated):
        client.send(square)
    assert seated[5].read() == "Move 1; Detective 4; Play; Detectives on 1, 2, 3, 4, 5\n"


def send_q(client):
    client.send("Q")


def reset(client):
    client.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    client.close()


ways_to_leave = pytest.mark.parametrize("leave", [send_q, Original.close, reset])


@ways_to_leave
def test_a_detective_who_leaves_frees_the_barrier_and_the_seat(pair, port, dial, leave):
    fugitive, first = pair
    second = dial(port, "Detective 1")
    fugitive.send(43)
    second.send(8)
    leave(first)
    assert second.read() == "Move 1; Detective 1; Play; Detectives on -1, 8, -1, -1, -1\n"
    dial(port, "Detective 0")


@ways_to_leave
@pytest.mark.parametrize("moved", [0, 1])
def test_detectives_win_when_the_fugitive_leaves(node, pair, leave, moved):
    watcher = watch(node)
    pair[moved].send(2)
    watcher.update("stateChanged")
    leave(pair[0])
    assert pair[1].rest() == (
        "Move 1; Detective 0; Victory; Detectives on 0, -1, -1, -1, -1; Fugitive on -1\n"
    )


def test_q_gets_no_reply_and_does_not_wait_behind_early_lines(pair):
    pair[1].send(1, 2, 3, "Q")
    assert pair[1].rest() == ""
    pair[0].send(43)
    assert pair[0].read() == f"Move 0; Fugitive; Play; Detectives on {ALONE}; Fugitive on 43\n"


@ways_to_leave
def test_one_match_follows_another_with_no_gap(node, port, dial, leave):
    for game in range(15):
        leave(dial(port, "Fugitive", game))


def test_a_late_joiner_hears_nothing_of_the_round_that_it_missed(node, pair, port, dial):
    fugitive, first = pair
    watcher = watch(node)
    fugitive.send(43, 44)
    watcher.update("stateChanged")
    second = dial(port, "Detective 1")
    second.send(8)
    first.send(1, 2)
    assert first.read() == "Move 1; Detective 0; Play; Detectives on 1, 0, -1, -1, -1\n"
    assert second.read() == "Move 2; Detective 1; Play; Detectives on 2, 8, -1, -1, -1\n"


def test_a_late_joiner_is_told_of_a_victory_in_the_round_that_it_missed(node, pair, port, dial):
    watcher = watch(node)
    pair[0].send(2)
    watcher.update("stateChanged")
    second = dial(port, "Detective 1")
    pair[1].send(2)
    assert second.rest() == (
        "Move 1; Detective 1; Victory; Detectives on 2, 0, -1, -1, -1; Fugitive on 2\n"
    )


def test_running_out_of_time_is_leaving(node, port, dial, monkeypatch):
    monkeypatch.setattr(gateway, "CLOCK", 1.5)
    fugitive, idle, keen = dial(port), dial(port), dial(port)
    assert keen.read() == welcome(port, "Detective 1")
    fugitive.send(43)
    keen.send(8, 9)
    assert idle.rest() == welcome(port, "Detective 0")
    assert fugitive.rest() == welcome(port, "Fugitive") + (
        "Move 1; Fugitive; Play; Detectives on -1, 8, -1, -1, -1; Fugitive on 43\n"
    )
    assert keen.rest() == (
        "Move 1; Detective 1; Play; Detectives on -1, 8, -1, -1, -1\n"
        "Move 2; Detective 1; Victory; Detectives on -1, 8, -1, -1, -1; Fugitive on -1\n"
    )


def test_those_who_have_gone_leave_no_name_and_no_match_behind(node, pair):
    watcher = watch(node)
    pair[0].close()
    watcher.update("matchFinished")
    eventually(lambda: watcher.ok("WHO")["total"] == "1")
    assert watcher.ok("LSG")["total"] == "0"


def start(cluster, *ports, store="memory"):
    """Three nodes, of which the first has the gateways."""
    flags = [word for port in ports for word in ("--gateway", f"scotland={port}")]
    b, c = cluster.start("bc", store=store)
    nodes = cluster.add("a", *flags, "--peers", b.address, store=store).start(), b, c
    cluster.await_mesh(nodes)
    return nodes


def test_originals_cmd_clients_and_observers_share_a_match_across_nodes(cluster, dial):
    port, other_port = free_port(), free_port()
    a, b, c = start(cluster, port, other_port)
    fugitive = dial(port, "Fugitive")
    watcher, bob = watch(c), b.player("bob")
    bob.ok("MOD", "json")
    joined = bob.ok("ACC", watcher.heard[-1].match)
    assert (joined["seat"], joined["clock"]["seconds"]) == (1, 300)
    detective, elsewhere = dial(port, "Detective 1"), dial(other_port, "Fugitive")

    fugitive.send(43, 3)
    detective.send(8, 9)
    bob.ok("MSG", ".", "Originals must not hear this.")
    bob.ok("PLA", ".", 1)
    assert "fugitive" not in watcher.update("stateChanged", round="1").fields
    bob.ok("PLA", ".", '{"pos1": {"x": 3, "y": 0}}')

    assert detective.rest() == (
        "Move 1; Detective 1; Play; Detectives on 1, 8, -1, -1, -1\n"
        "Move 2; Detective 1; Victory; Detectives on 3, 9, -1, -1, -1; Fugitive on 3\n"
    )
    assert watcher.update("matchFinished")["winner"].startswith("bob,yard-")
    assert bob.update("achievementAwarded")["title"] == "Nicked"
    dial(port, "Fugitive", game=1)
    dial(other_port, "Detective 0", game=0)
    assert a.stop() == 0
    assert elsewhere.rest() == ""
    assert "Traceback" not in a.log


def test_a_match_survives_its_nodes_restart_and_a_port_its_nodes_loss(cluster, port, dial):
    a, b, c = start(cluster, port, store="sqlite")
    watcher = a.player("watcher")
    for game in range(50):
        fugitive = dial(port, "Fugitive", game)
        match = watcher.ok("LSG", "game=scotland").words[2].split(":")[0]
        if (owner := {"b": b, "c": c}.get(watcher.ok("OBS", match)["node"])) is not None:
            break
        fugitive.close()
        watcher.ok("NEW")  # A new match goes to the node that has the fewest.
    detective = dial(port, "Detective 0", game)
    fugitive.send(43)
    watcher.update("stateChanged", seq="2", status="playing")

    owner.kill()
    detective.send(1)
    owner.start()
    assert detective.read() == "Move 1; Detective 0; Play; Detectives on 1, -1, -1, -1, -1\n"
    assert fugitive.read().endswith("Play; Detectives on 1, -1, -1, -1, -1; Fugitive on 43\n")

    owner.kill()
    dial(port, "Fugitive", game + 1)
