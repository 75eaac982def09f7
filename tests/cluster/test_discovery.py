"""Real mDNS, inside network namespaces. Every host there has the same host name."""

import contextlib
import socket

import pytest
from zeroconf import DNSIncoming, ServiceInfo, Zeroconf

from tests.support.players import eventually
from tictac.cluster.discovery import SERVICE

EVERYWHERE = ("--discover", "--bind", "0.0.0.0")


def all_up(names):
    return dict.fromkeys(names, "up")


def overhear(host):
    with host.inside():
        ear = socket.socket(type=socket.SOCK_DGRAM)
    ear.bind(("", 5353))
    group = socket.inet_aton("224.0.0.251") + socket.inet_aton(host.address)
    ear.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, group)
    ear.setblocking(False)
    return ear


def records(ear):
    heard = []
    with ear, contextlib.suppress(BlockingIOError):
        while True:
            heard += DNSIncoming(ear.recv(9000)).answers()
    return heard


def test_nodes_with_one_cookie_find_each_other_and_other_clusters_stay_apart(network):
    one, two, three = network.host(), network.host(), network.host()
    ear = overhear(three)
    nodes = [
        one.node("--name", "a@twin", *EVERYWHERE),
        two.node("--name", "b@twin", *EVERYWHERE),
        two.node("--name", "c@10.9.0.2:5000", "--port", 8001, "--discover"),
        one.node("--name", "b@twin:5000", "--port", 8001, *EVERYWHERE, "--cookie", "short"),
    ]
    for node in nodes:
        node.started()

    eventually(lambda: one.states() == two.states() == all_up("abc"))
    eventually(lambda: nodes[3].log.count("has another cookie, and is left alone") == 3)
    assert one.states(port=8001) == all_up("b")
    assert ["WARNING" in node.log for node in nodes] == [False, False, False, True]
    assert "so short a cookie" in nodes[3].log
    ana, bob = one.connect().log_in("ana"), two.connect().log_in("bob")
    assert bob.ok("ACC", ana.ok("NEW").match)["players"] == "ana,bob"

    # Two clusters announce a node called b in the very same words.
    texts = {record.text for record in records(ear) if hasattr(record, "text")}
    assert texts == {b"\x06name=a", b"\x06name=b", b"\x06name=c"}


def test_an_interface_that_is_down_costs_one_warning_and_is_used_once_it_is_up(network):
    one, two = network.host(), network.host()
    two.ip("link set eth0 down")
    nodes = [one.node(*EVERYWHERE), two.node("--name", "b@10.9.0.2", "--discover")]
    for node in nodes:
        node.started()
    nodes[1].await_words("its network interface is down")

    two.ip("link set eth0 up")

    eventually(lambda: one.states() == all_up(["tictac", "b"]))
    assert nodes[1].log.count("WARNING") == 1
    nodes[1].process.terminate()
    assert nodes[1].process.wait(30) == 0
    assert "Traceback" not in nodes[0].log + nodes[1].log


def test_nodes_on_loopback_find_each_other_and_keep_off_the_network(network):
    one, two = network.host(), network.host()
    ear = overhear(two)
    one.node("--discover").started()
    one.node("--discover", "--name", "b@localhost").started()

    eventually(lambda: one.states() == all_up(["tictac", "b"]))
    assert records(ear) == []


def test_two_nodes_of_one_name_both_start_and_are_told_why_they_stay_apart(network):
    hosts = network.host(), network.host()
    nodes = [host.node("--discover", "--name", f"a@[fd09::{n}]") for n, host in enumerate(hosts, 1)]

    for node in nodes:
        node.started().await_words("already has a node called a")
    assert hosts[0].states("fd09::1") == hosts[1].states("fd09::2") == all_up("a")


def test_an_announcement_makes_no_member_and_sends_nobody_off_the_network(network):
    one, two = network.host(), network.host()
    node = one.node(*EVERYWHERE).started()
    with one.inside():
        private = socket.create_server(("127.0.0.1", 5000))
    with two.inside(), private, socket.create_server((two.address, 5000)) as printer:
        with Zeroconf([two.address]) as mdns:
            for number, name in enumerate([b"\x1b[2J\xff", None, b"printer"]):
                places = {"parsed_addresses": ["127.0.0.1", two.address], "port": 5000}
                info = ServiceInfo(
                    SERVICE, f"{number}.{SERVICE}", properties={"name": name}, **places
                )
                mdns.register_service(info, cooperating_responders=True)
            printer.settimeout(20)
            for _ in range(2):  # It has tried every address by the time that it tries again.
                printer.accept()[0].close()
        private.setblocking(False)
        with pytest.raises(BlockingIOError):
            private.accept()
    assert one.states() == all_up(["tictac"])
    assert "WARNING" not in node.log and "ERROR" not in node.log
