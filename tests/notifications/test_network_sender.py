"""What really leaves a node, as servers on loopback receive it."""

import json
import subprocess
import sys

import pytest

from tests.notifications.support import SLOW, Browser, encode, leave, settle, signed_claims
from tests.support.club import member, start_match
from tests.support.players import eventually
from tictac.notifications import delivery, network_sender

SITE = "https://club.example.org"
TURN = "It's your turn in Tic-tac-toe against bob. You have 3 days left."


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(delivery, "PAUSES", (0, 0))


def play_while_away(node, ana):
    bob = node.player("bob")
    match = start_match(bob, ana, SLOW)
    leave(ana, node)
    bob.ok("PLA", match, 1)
    return match


def test_a_browser_can_read_a_push_that_the_clubs_key_has_signed(club, web):
    settings = {"push_services": [f"http://{web.host}"], "public_url": SITE}
    ana = member(club.start("a", **settings), "ana")
    key, browser = ana.ok("NTF")["key"], Browser(f"http://{web.host}/w/?token=a%2fb%3d")
    ana.ok("NTF", *browser.words)
    club.stop("a")
    a = club.start("a", **settings)
    match = play_while_away(a, a.player("ana", ana.token))
    settle(a)
    [push] = web.received
    assert push.path == "/w/?token=a%2fb%3d"
    assert browser.read(push.body) == {
        "title": "Your turn in Tic-tac-toe",
        "body": TURN,
        "match": match,
        "url": f"{SITE}/#/match/{match}",
    }
    claims = signed_claims(push.headers["Authorization"], key)
    assert (claims["aud"], claims["sub"]) == (f"http://{web.host}", SITE)
    assert push.headers["Content-Encoding"] == "aes128gcm"
    assert 0 < int(push.headers["TTL"]) <= 259_200


@pytest.mark.parametrize(
    ("statuses", "calls", "kept"),
    [
        ([404], 1, "no"),
        ([410], 1, "no"),
        ([307], 1, "yes"),
        ([403], 1, "yes"),
        ([429, 201], 2, "yes"),
        ([503] * 9, 3, "yes"),
    ],
)
def test_what_follows_each_answer_of_a_push_service(club, web, caplog, statuses, calls, kept):
    a = club.start("a", push_services=[f"http://{web.host}"])
    ana, web.statuses = member(a, "ana"), list(statuses)
    ana.ok("NTF", *Browser(f"http://{web.host}/SECRET").words)
    ana.ok("NTF", "test")
    settle(a)
    assert [it.path for it in web.received] == ["/SECRET"] * calls
    assert ana.ok("NTF")["subscribed"] == kept
    assert "SECRET" not in caplog.text


def test_a_subscription_whose_key_is_not_on_the_curve_is_removed(club, web):
    a = club.start("a", push_services=[f"http://{web.host}"])
    ana, point = member(a, "ana"), encode(b"\4" + bytes(64))
    ana.ok("NTF", "subscribe", f"endpoint=http://{web.host}/x p256dh={point} auth={'A' * 22}")
    ana.ok("NTF", "test")
    settle(a)
    assert (web.received, ana.ok("NTF")["subscribed"]) == ([], "no")


def test_a_silent_service_is_given_up_on_and_holds_up_no_move(club, web, monkeypatch, caplog):
    monkeypatch.setattr(network_sender, "PUSH_SECONDS", 0.2)
    a = club.start("a", push_services=[f"http://{web.host}"])
    ana = member(a, "ana")
    ana.ok("NTF", *Browser(f"http://{web.host}/x").words)
    web.answering.clear()
    match = play_while_away(a, ana)
    eventually(lambda: web.received)
    a.player("ana", ana.token).ok("PLA", match, 2)
    settle(a)
    assert "A push was dropped: 127.0.0.1 failed with TimeoutError." in caplog.messages


def test_mail_goes_to_the_members_address_alone(club, mail):
    url = f"mailto://{mail.host}?from=club@example.org&to={{email}}"
    a = club.start("a", notify=[url], public_url=SITE)
    ana = member(a, "ana")
    ana.ok("NTF", "on", "address=ana.b+go@example.net")
    match = play_while_away(a, ana)
    settle(a)
    [(recipients, message)] = mail.received
    assert recipients == ["ana.b+go@example.net"]
    assert message["Subject"] == "Your turn in Tic-tac-toe"
    text = message.get_body(["plain"]).get_content()
    assert TURN.partition("'")[2] in text and f"{SITE}/#/match/{match}" in text


def test_a_shared_channel_names_the_member_and_a_handle_fills_its_place(club, web):
    a = club.start("a", notify=[f"json://{web.host}/all", f"json://{web.host}/to/{{handle}}"])
    ana = member(a, "ana")
    ana.ok("NTF", "on", "json")
    ana.ok("NTF", "on", "json-2", "address=ana_92")
    play_while_away(a, ana)
    settle(a)
    texts = {it.path: json.loads(it.body)["message"] for it in web.received}
    assert texts == {"/all": f"For ana: {TURN}", "/to/ana_92": TURN}


def test_a_failing_channel_is_logged_without_its_url(club, web, caplog):
    caplog.set_level(1)
    a = club.start("a", notify=[f"json://user:SECRET@{web.host}/SECRET?+Key=SECRET"])
    ana, web.statuses = member(a, "ana"), [500] * 9
    ana.ok("NTF", "on")
    ana.ok("NTF", "test")
    settle(a)
    assert len(web.received) == 3
    assert "A notice by json was dropped" in caplog.text and "SECRET" not in caplog.text


def test_a_node_imports_none_of_the_libraries_unasked():
    code = """
import sys
from tests.support.embedded import EmbeddedNode
EmbeddedNode().close()
print({"apprise", "pywebpush", "py_vapid", "requests", "cryptography"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
