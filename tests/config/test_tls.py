"""TLS for clients, and between nodes."""

import ipaddress
import ssl

import pytest
import trustme

from tests.support.callers import get, header, proxied, secure, welcome
from tests.support.players import eventually
from tictac.cluster import admin, mesh
from tictac.cluster.admin import AdminRequest
from tictac.config import tls
from tictac.config.settings import Credentials, Limits
from tictac.system.errors import OperatorError


class Authority:
    def __init__(self, folder):
        authority = trustme.CA()
        folder.mkdir()
        self.ca, self.cert = folder / "ca.pem", folder / "node.pem"
        authority.cert_pem.write_to_path(self.ca)
        authority.issue_cert("localhost").private_key_and_cert_chain_pem.write_to_path(self.cert)
        self.client = ssl.create_default_context(cafile=self.ca)
        self.links = tls.for_links(self.cert, None, self.ca)


@pytest.fixture
def ours(tmp_path):
    return Authority(tmp_path / "ours")


@pytest.fixture(params=["uvloop", "asyncio"])
def node(request, ours, cluster, embed, caplog):
    if request.param == "uvloop":
        flags = ("--tls-cert", ours.cert, "--proxy=127.0.0.1", "--limit=per-address=1")
        yield (node := cluster.add("a", *flags).start())
        assert "ERROR" not in node.log
        assert f"https://127.0.0.1:{node.port}" in node.log
    else:
        yield embed(
            client_tls=tls.for_clients(ours.cert, None),
            proxies=[ipaddress.ip_network("127.0.0.1")],
            limits=Limits(per_address=1),
        )
        assert not [record for record in caplog.get_records("call") if record.exc_info]


def test_lines_http_and_limits_work_over_tls_behind_a_proxy(node, ours):
    def call(address):
        return secure(proxied(node, address), ours.client)

    ana, bob = secure(node.connect(), ours.client).log_in("ana"), call("192.0.2.1").log_in("bob")
    bob.ok("ACC", ana.ok("NEW").match)
    assert get(call("192.0.2.2"), "/readyz") == (200, "ready\n")
    assert not welcome(call("192.0.2.1"))
    assert get(call("192.0.2.1"), "/")[0] == 503

    assert "This port needs TLS" in node.connect().say("CON cy").text
    assert get(node.connect(), "/") == (400, "This port needs https://.\n")

    # The header and the ClientHello in one packet; the client then gives up half way.
    hello = ssl.MemoryBIO()
    with pytest.raises(ssl.SSLWantReadError):
        ours.client.wrap_bio(ssl.MemoryBIO(), hello, server_hostname="localhost").do_handshake()
    (quitter := node.connect()).send(header("192.0.2.3") + hello.read())
    assert quitter.socket.recv(1) == b"\x16"
    quitter.close()
    eventually(lambda: welcome(call("192.0.2.3")))
    assert not welcome(call("192.0.2.3"))

    bob.ok("BYE")
    assert ana.update("matchFinished")["winner"] == "ana"


def test_nodes_and_tools_link_over_mutual_tls(cluster, ours):
    flags = ("--link-cert", ours.cert, "--link-ca", ours.ca)
    a, b = cluster.start("ab", *flags)

    assert b.player("bob").ok("ACC", a.player("ana").ok("NEW").match)["players"] == "ana,bob"
    assert cluster.run("status", a.address, *flags).returncode == 0
    assert "ERROR" not in a.log + b.log


async def test_the_cookie_is_not_enough_without_the_clusters_certificate(embed, ours, tmp_path):
    theirs = Authority(tmp_path / "theirs")
    address = embed(link_tls=ours.links).node.address
    anonymous = tls.LinkTls(ssl.create_default_context(cafile=ours.ca), ours.links.accept)
    anonymous.dial.check_hostname = False

    async def ask(links, cookie="embedded"):
        return await admin.send_request(AdminRequest("name"), address, Credentials(cookie, links))

    assert (await ask(ours.links)).node == str(address)
    for links in (None, anonymous, tls.for_links(theirs.cert, None, ours.ca)):
        with pytest.raises(OperatorError, match="it hung up"):
            await ask(links)
    with pytest.raises(OperatorError, match="not trusted"):
        await ask(tls.for_links(ours.cert, None, theirs.ca))
    with pytest.raises(OperatorError, match="another cookie"):
        await ask(ours.links, "a guess")


def test_status_tells_a_local_node_that_wants_tls_from_none(network, ours):
    here = network.host()
    here.node("--link-cert", ours.cert, "--link-ca", ours.ca).started()
    assert "--link-cert" in here.run("status").stderr


def test_a_node_with_tls_says_why_it_cannot_reach_one_without(embed, ours, caplog, monkeypatch):
    monkeypatch.setattr(mesh, "COMPLAIN_AFTER", 0)
    embed(name="b", link_tls=ours.links, peers=[embed().node.address])
    eventually(lambda: "--link-cert" in caplog.text)
