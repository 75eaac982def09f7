"""A running node takes up renewed certificates."""

import datetime
import logging
import os
import ssl
from pathlib import Path

import pytest
import trustme

from tests.support.callers import secure
from tests.support.players import eventually
from tictac.config import renewal, tls


class Secret:
    """Files that are replaced as in Kubernetes, by repointing one link to their folder."""

    def __init__(self, folder):
        self._folder, self._versions = folder, 0
        self.cert, self.key, self.ca = (folder / name for name in ("tls.crt", "tls.key", "ca.crt"))
        for path in (self.cert, self.key, self.ca):
            path.symlink_to(f"..data/{path.name}")
        self.authority = trustme.CA()
        self.publish(self.issue())

    def issue(self, **options):
        return self.authority.issue_cert("localhost", **options)

    def publish(self, issued):
        self._versions += 1
        (version := self._folder / f"..{self._versions}").mkdir()
        issued.cert_chain_pems[0].write_to_path(version / self.cert.name)
        issued.private_key_pem.write_to_path(version / self.key.name)
        self.authority.cert_pem.write_to_path(version / self.ca.name)
        for path in version.iterdir():
            os.utime(path, (0, 0))
        (self._folder / "..new").symlink_to(version.name)
        (self._folder / "..new").replace(self._folder / "..data")
        self.issued = issued


@pytest.fixture
def secret(tmp_path):
    return Secret(tmp_path)


def der(issued):
    return ssl.PEM_cert_to_DER_cert(issued.cert_chain_pems[0].bytes().decode())


def call(node, secret):
    return secure(node.connect(), ssl.create_default_context(cafile=secret.ca))


def shown(node, secret):
    return call(node, secret).socket.getpeercert(binary_form=True)


def warnings(caplog):
    return [it.getMessage() for it in caplog.records if it.levelno >= logging.WARNING]


def test_nodes_move_to_a_new_authority_and_keep_their_players(cluster, secret):
    links = ("--link-cert", secret.cert, "--link-key", secret.key, "--link-ca", secret.ca)
    a = cluster.add("a", *links, "--tls-cert", secret.cert, "--tls-key", secret.key)
    b = cluster.add("b", *links)
    for node in (a, b):
        node.launch()
    for node in (a, b):
        node.await_start()
    ana = call(a, secret).log_in("ana")

    secret.authority = trustme.CA()
    secret.publish(secret.issue())

    eventually(lambda: (a.log + b.log).count("has been loaded again") == 3)
    assert shown(a, secret) == der(secret.issued)
    joined = cluster.run("join", b.address, "--node", a.address, *links)
    assert joined.returncode == 0, joined.stderr
    assert b.player("bob").ok("ACC", ana.ok("NEW").match)["players"] == "ana,bob"
    assert "WARNING" not in a.log + b.log


def test_a_certificate_and_key_may_be_replaced_one_after_the_other(
    embed, secret, caplog, monkeypatch
):
    monkeypatch.setattr(renewal, "CHECK_EVERY", 0.01)
    node, new = embed(client_tls=tls.for_clients(secret.cert, secret.key)), secret.issue()

    new.cert_chain_pems[0].write_to_path(secret.cert)
    eventually(lambda: "stays in use" in caplog.text)
    assert shown(node, secret) == der(secret.issued)

    new.private_key_pem.write_to_path(secret.key)
    eventually(lambda: shown(node, secret) == der(new))


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda it: it.cert.write_text(""), "not a PEM certificate"),
        (lambda it: it.key.unlink(), "Can't read"),
        (lambda it: it.issue().private_key_pem.write_to_path(it.key), "not a PEM certificate"),
        (lambda it: it.ca.write_text("oops"), "holds no certificate"),
        (lambda it: it.publish(trustme.CA().issue_cert("localhost")), "refuses"),
        (lambda it: it.publish(it.issue(not_after=datetime.datetime(2020, 1, 1))), "expired"),
    ],
    ids=["empty", "missing", "another key", "no authority", "another authority", "expired"],
)
def test_bad_files_are_reported_once_and_change_nothing(secret, caplog, spoil, words):
    files = tls.for_links(secret.cert, secret.key, secret.ca).accept.files
    before = files.contexts

    spoil(secret)
    files.renew()
    assert not warnings(caplog)  # They may be only half replaced.
    for _ in range(3):
        files.renew()

    (warning,) = warnings(caplog)
    assert words in warning
    assert files.contexts is before


def test_a_key_may_come_from_a_pipe(secret, caplog):
    reading, writing = os.pipe()
    with open(reading), open(writing, "wb") as pipe:
        pipe.write(secret.key.read_bytes())
        pipe.close()
        files = tls.for_clients(secret.cert, Path(f"/dev/fd/{reading}")).files
        files.renew(), files.renew()
    assert not warnings(caplog)
