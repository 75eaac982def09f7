"""`tictac admin`, the club's flags, and what `tictac status` says of the records."""

import csv
import json

import pytest
from typer.testing import CliRunner

from tests.support.callers import get
from tests.support.club import PASSWORD, is_closed, member, register, start_match
from tests.support.players import eventually
from tictac import cli
from tictac.cli import banners, moderation
from tictac.cli.node import _one_line
from tictac.config.settings import Settings
from tictac.system.errors import OperatorError


def tictac(*words):
    result = CliRunner().invoke(cli.app, [*words, "--cookie", "embedded"], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def admin(node, *words):
    return tictac("admin", *words, "--node", str(node.node.address))


def test_a_members_only_club_from_nothing_keeps_every_secret_off_its_disk(cluster):
    flags = "--guests", "no", "--signup", "invite", "--log-level", "debug"
    a = cluster.add("a", *flags, store="sqlite").start()
    code = cluster.run("admin", "invite", "--uses", 2, "--node", a.address).stdout.strip()
    ana, bob = (register(a.player(it), f"invite={code}") for it in ("ana", "bob"))
    assert (
        cluster.run("admin", "grant", "ana", "--node", a.address).stdout == "ana is a moderator.\n"
    )
    secret = ana.ok("ADM", "reset", "bob")["secret"]
    a.connect().ok("CON", "bob", f"reset={secret}", "password=battery-staple")
    stored = b"".join(it.read_bytes() for it in cluster.folder.rglob("*") if it.is_file())
    secrets = code, code.replace("-", ""), secret, PASSWORD, "battery-staple", bob.token[-32:]
    assert [it for it in secrets if it.encode() in stored] == []


def test_the_operator_acts_and_lists(club, monkeypatch):
    monkeypatch.setattr(moderation, "MAX_PAGE", 2)
    a = club.start("a")
    assert admin(a, "log") == "There are none.\n"
    ana, bob = member(a, "ana"), member(a, "bob")
    match = start_match(ana, bob)
    assert admin(a, "abort", match) == f"Match {match} is aborted.\n"
    for action in "grant", "revoke", "mute", "unmute", "ban":
        admin(a, action, "bob", "for", "now")
    assert is_closed(bob)["cause"] == "banned"
    assert admin(a, "sanctions").splitlines()[1].endswith("(operator)  for now")
    admin(a, "unban", "bob")
    command = admin(a, "reset", "bob").splitlines()[-1].partition(":  ")[2]
    assert a.connect().say(command.replace("NEW", PASSWORD))["id"] == bob.id
    admin(a, "withdraw", admin(a, "invite").strip())
    assert admin(a, "invitations") == "There are none.\n"
    assert [it.split()[0] for it in admin(a, "members").splitlines()] == ["name", "ana", "bob"]
    assert len(admin(a, "log").splitlines()) == 1 + 10
    assert len(admin(a, "log", "--limit", "3").splitlines()) == 1 + 3
    for words, sentence in {
        ("grant", "eve"): "No member",
        ("invite", "--uses", "0"): "1 to",
    }.items():
        with pytest.raises(OperatorError, match=sentence):
            admin(a, *words)


def test_a_report_stays_text_in_a_terminal_and_a_spreadsheet(club):
    a = club.start("a")
    ana, _ = member(a, "ana"), member(a, "bob")
    formulas = ['=HYPERLINK("x"),1', "+1", "-1", "@x", "\uff1d1"]
    for text in *formulas, "\x1b[2J\u202e [red]x":
        number = ana.ok("RPT", "bob", text)["report"]
    assert admin(a, "reports").splitlines()[1].endswith("\\u001b[2J\\u202e [red]x")
    admin(a, "close", number)
    rows = list(csv.DictReader(admin(a, "reports", "--csv").splitlines()))
    assert [it["text"] for it in reversed(rows)] == [f"'{it}" for it in formulas]
    assert len(admin(a, "reports", "--closed").splitlines()) == 2


def test_status_shows_who_keeps_the_records_and_that_they_are_away(club):
    a, b = club.start("a"), club.start("b")
    status = "status", str(b.node.address)

    def shows(records, metric):
        assert json.loads(tictac(*status, "--json"))["records"] == records
        eventually(lambda: json.loads(get(b.connect(), "/api/status")[1])["records"] == records)
        lines = get(b.connect(), "/metrics")[1].splitlines()
        assert [it for it in lines if it.startswith("tictac_records_up")] == metric
        return tictac(*status)

    assert "records" not in shows({"state": "none", "keeper": None}, [])
    member(a, "ana")
    eventually(lambda: b.node.parts.club.records.exist)
    up, away = (f'tictac_records_up{{keeper="a"}} {it}.0' for it in (1, 0))
    assert "records are on a.\n" in shows({"state": "up", "keeper": "a"}, [up])
    club.stop("a")
    assert "records are on a, and away" in shows({"state": "away", "keeper": "a"}, [away])


@pytest.mark.parametrize("text", ["two\nlines", "\x1b[2J", "a\u2028b", "\udcff", "x" * 61])
def test_a_clubs_name_is_one_short_line(text):
    with pytest.raises(OperatorError, match="--club-name is one line"):
        _one_line("--club-name", text, 60)


@pytest.mark.parametrize(
    ("settings", "warned"),
    [
        ({}, False),
        ({"bind": "0.0.0.0"}, True),
        ({"bind": "0.0.0.0", "client_tls": object()}, False),
        ({"bind": "0.0.0.0", "proxies": [object()]}, False),
        ({"bind": "0.0.0.0", "public_url": "https://club.example"}, False),
        ({"proxies": [object()], "public_url": "http://club.example"}, True),
    ],
)
def test_a_node_warns_if_passwords_would_cross_a_network_in_the_clear(settings, warned):
    asked = Settings("cookie", **settings)
    assert banners.for_node(asked, asked.address, 8000, "memory").count("unencrypted") == warned
