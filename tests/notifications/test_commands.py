"""NTF, as a conversation."""

from sqlalchemy import update

from tests.notifications.support import Browser
from tests.support.club import another_device, member
from tests.support.postgres import database, postgres  # noqa: F401
from tictac.accounts.tables import accounts
from tictac.store.records.request import RecordsWrite
from tictac.store.records.transaction import answers

CHANNELS = ["mailto://u:SECRET@example.org?to={email}", "json://example.org/SECRET"]
BROWSER = Browser("https://fcm.googleapis.com/" + "x" * 2000)
FORMS = [[], BROWSER.words, ["unsubscribe"], ["on", "json"], ["off"], ["test"]]


class PromoteForNotices(RecordsWrite[None], frozen=True):
    account: str


@answers
def promote(tx, request: PromoteForNotices):
    tx.run(update(accounts).where(accounts.c.id == request.account).values(moderator=True))


def test_a_member_sees_and_changes_their_own_settings_only(sender, any_club):
    a, b = any_club.start("a", notify=CHANNELS), any_club.start("b", notify=CHANNELS)
    ana, bob, mo = member(a, "ana"), member(b, "bob"), member(b, "mo")
    any_club.run(PromoteForNotices(mo.id))
    key = ana.ok("NTF")["key"]
    ana.ok("NTF", *BROWSER.words)
    for address in "old@example.org", "ana@example.org":
        ana.ok("NTF", "ON", "Mailto", f"address={address}")
    ana.ok("NTF", "on", "json")
    for other in bob, mo:
        assert other.ok("NTF").text.endswith(
            f"mailto:off json:off subscribed=no devices=0 key={key}"
        )
        assert other.ask("NTF", "test").code == "bad_argument"
        other.ok("NTF", "off")
        other.ok("NTF", "unsubscribe")
    phone = another_device(b, "ana")
    phone.ok("MOD", "json")
    assert phone.ok("NTF").fields == {
        "channels": [
            {"name": "mailto", "needs": "email", "on": True, "address": "ana@example.org"},
            {"name": "json", "needs": None, "on": True, "address": None},
        ],
        "subscribed": False,
        "devices": 1,
        "key": key,
    }
    assert phone.ok("NTF", "test").fields == {"queued": 3}
    assert [phone.ask("NTF", "test").code for _ in range(5)] == ["OK"] * 4 + ["limit"]
    ana.ok("NTF", "off", "json")
    ana.ok("MOD", "board")
    assert "mailto:on json:off subscribed=yes devices=1" in ana.ok("NTF").text
    assert [ana.read().words[1] for _ in range(3)] == ["name", "mailto", "json"]
    ana.ok("NTF", "off")
    ana.ok("NTF", "unsubscribe")
    assert "mailto:off json:off subscribed=no devices=0" in ana.ok("NTF").text
    assert not any("SECRET" in it.text for it in ana.heard + phone.heard)


def test_a_guest_may_use_no_form(sender, embed):
    node = embed(notify=CHANNELS)
    guest = node.player("guest")
    assert {guest.ask("NTF", *words).code for words in FORMS} == {"forbidden"}
    assert not node.node.parts.club.records.exist


def test_mistakes_are_refused(sender, club):
    ana = member(club.start("a", notify=CHANNELS), "ana")
    for line in [
        *["on", "on fax", "off fax", "on mailto", "on json address=ana", "on json to=x"],
        *["on mailto address=a@example.org,b@example.org", "test bob", "shout", "subscribe"],
        " ".join(BROWSER.words)[:-1],
        " ".join(BROWSER.words).replace("endpoint=", ""),
    ]:
        reply = ana.ask("NTF", line)
        assert reply.code == "bad_argument" and BROWSER.keys["p256dh"] not in reply.text, line
    assert ana.ask("NTF", *Browser("https://example.org/x").words).code == "forbidden"
    assert "mailto:off json:off subscribed=no" in ana.ok("NTF").text
