"""Who is sent a notice, and how often."""

import pytest
from sqlalchemy import insert, update

from tests.matches.games import Nim, Sealed
from tests.notifications.support import SLOW, Browser, leave
from tests.support.club import PASSWORD, another_device, member, start_match
from tests.support.nodes import new_match_on
from tests.support.players import eventually
from tests.support.postgres import database, postgres  # noqa: F401
from tictac.accounts.requests import Member
from tictac.accounts.tables import blocks, sanctions
from tictac.notifications import requests as rq
from tictac.notifications import subscriber
from tictac.notifications.queries import claims
from tictac.notifications.tables import notice_counts
from tictac.store.records.request import RecordsWrite, RefusalError
from tictac.store.records.transaction import answers

TURN = "It's your turn in Tic-tac-toe against bob. You have 3 days left."
CHALLENGE = "{} challenges you to Tic-tac-toe. You have 20 minutes to answer."
HOOKS = ["json://example.org/{handle}", "xml://example.org"]


class ArrangeForNotices(RecordsWrite[None], frozen=True):
    what: str
    account: str = ""


@answers
def arrange(tx, request: ArrangeForNotices):
    statements = {
        "ban ana": insert(sanctions).values(folded="ana", banned=True),
        "block bob": insert(blocks).values(account=request.account, folded="bob"),
        "an hour on": update(notice_counts).values(until=notice_counts.c.until - claims.HOUR),
    }
    tx.run(statements[request.what])


def subscribed(player, tag=None):
    player.ok("NTF", *Browser(f"https://fcm.googleapis.com/{tag or player.name}").words)
    return player


def challenge(player, name="ana"):
    player.ok("DEC", player.ok("NEW", f"match.for={name}").match)


def test_each_turn_of_an_absent_member_gets_one_notice_on_each_device(sender, any_club):
    a, b = any_club.start("a"), any_club.start("b")
    ana, bob = subscribed(member(a, "ana")), b.player("bob")
    phone = subscribed(another_device(b, "ana"), "phone")
    match = start_match(bob, ana, SLOW)
    phone.close()
    for cells in (1, 4), (2, 5):
        leave(ana, a, b)
        bob.ok("PLA", match, cells[0])
        bob.ok("OFR", match, "draw")
        assert sender.take(any_club) == [("ana", TURN), ("phone", TURN)]
        ana = a.player("ana", ana.token)
        ana.ok("PLA", match, cells[1])
    leave(ana, a, b)
    bob.ok("PLA", match, 3)
    assert sender.take(any_club) == []


def test_nobody_is_told_who_is_connected_or_has_not_asked_or_plays_a_quick_match(sender, club):
    a, b = club.start("a"), club.start("b")
    ana, cy, bob = subscribed(member(b, "ana")), member(a, "cy"), a.player("bob")
    bob.ok("PLA", start_match(bob, ana, SLOW), 1)
    challenge(bob)
    assert sender.take(club) == []
    matches = start_match(bob, cy, SLOW), start_match(bob, ana, "clock.bank=600")
    for player in ana, cy:
        leave(player, a, b)
    for match in matches:
        bob.ok("PLA", match, 1)
    for name in "cy", "nobody":
        challenge(bob, name)
    assert sender.take(club) == []


@pytest.mark.parametrize("was_connected", [False, True])
def test_no_sleep_restart_or_takeover_repeats_a_turn(sender, any_club, was_connected):
    a = any_club.start("a")
    ana, bob = subscribed(member(a, "ana")), a.player("bob")
    match = start_match(bob, ana, SLOW)
    if not was_connected:
        leave(ana, a)
    bob.ok("PLA", match, 1)
    assert sender.take(any_club) == [("ana", TURN)] * (not was_connected)
    for player in ana, bob:
        leave(player, a)
    a.run(a.node.parts.sleep.sleep_all())
    assert not a.node.parts.matches.is_running(match)
    a.player("bob", bob.token).ok("OBS", match)
    assert sender.take(any_club) == []
    any_club.stop("a")
    node = any_club.start("a" if any_club.store == "sqlite" else "b")
    bob = node.player("bob", bob.token)
    eventually(lambda: bob.ask("OBS", match).kind == "OK")
    assert sender.take(any_club) == []


def test_a_turn_whose_news_a_crash_has_lost_is_noticed_when_the_match_is_loaded(sender, club):
    a = club.start("a")
    ana, bob = subscribed(member(a, "ana")), a.player("bob")
    match = start_match(bob, ana, SLOW)
    bob.ok("PLA", match, 1)
    ana.ok("PLA", match, 4)
    leave(ana, a)
    assert sender.take(club) == []
    a.node.parts.matches.context.bus.on_awaited.clear()
    bob.ok("PLA", match, 2)
    club.stop("a")
    club.start("a").player("bob", bob.token).ok("OBS", match)
    assert sender.take(club) == [("ana", TURN)]


def test_a_notice_waits_for_the_records_and_the_move_does_not(sender, club, monkeypatch):
    monkeypatch.setattr(subscriber, "PAUSES", [0.05] * 400)
    a, b = club.start("a"), club.start("b")
    ana, bob = subscribed(member(b, "ana")), b.player("bob")
    ana.ok("ACC", match := new_match_on(b.node.address, bob, SLOW).match)
    leave(ana, a, b)
    club.stop("a")
    bob.ok("PLA", match, 1)
    assert sender.sent == []
    club.start("a")
    assert sender.take(club) == [("ana", TURN)]


def test_a_round_is_one_turn_however_many_others_move(sender, club):
    a = club.start("a", Sealed())
    ana, bob, cy = subscribed(member(a, "ana")), a.player("bob"), a.player("cy")
    match = start_match(bob, ana, "sealed", SLOW)
    cy.ok("ACC", match)
    ana.ok("PLA", match, "add")
    leave(ana, a)
    bob.ok("PLA", match, "add")
    assert sender.take(club) == []
    cy.ok("PLA", match, "add")
    [(_, text)] = sender.take(club)
    assert "against bob and cy" in text
    for player in bob, cy:
        player.ok("PLA", match, "add")
    assert sender.take(club) == []


def test_the_start_a_takeback_and_a_resignation_can_each_begin_a_turn(sender, club):
    a = club.start("a", Nim())
    ana, bob, cy = subscribed(member(a, "ana")), a.player("bob"), a.player("cy")
    match, nim = ana.ok("NEW", SLOW).match, start_match(bob, ana, "nim", SLOW)
    for player in cy, a.player("di"):
        player.ok("ACC", nim)
    bob.ok("BGN", nim)
    leave(ana, a)
    bob.ok("ACC", match)
    assert sender.take(club) == [("ana", TURN)]
    ana = a.player("ana", ana.token)
    ana.ok("PLA", match, 1)
    ana.ok("OFR", match, "takeback")
    leave(ana, a)
    bob.ok("OFR", match, "takeback")
    assert sender.take(club) == [("ana", TURN)]
    bob.ok("PLA", nim, "resign")
    assert len(sender.take(club)) == 1


def test_challenges_are_bounded_by_sender_and_in_all_and_leave_turns_alone(sender, any_club):
    a = any_club.start("a")
    ana, bob = subscribed(member(a, "ana")), a.player("bob")
    match = start_match(bob, ana, SLOW)
    leave(ana, a)
    for _ in range(5):
        challenge(bob, "ANA")
    assert sender.take(any_club) == [("ana", CHALLENGE.format("bob"))] * 3
    for number in range(9):
        challenge(a.player(f"guest{number}"))
    assert len(sender.take(any_club)) == 7
    bob.ok("PLA", match, 1)
    assert sender.take(any_club) == [("ana", TURN)]
    any_club.run(ArrangeForNotices("an hour on"))
    challenge(bob)
    assert len(sender.take(any_club)) == 1


def test_a_turn_is_claimed_once_and_only_so_many_in_an_hour(sender, any_club, monkeypatch):
    monkeypatch.setattr(claims, "TURNS", 2)
    ana = subscribed(member(any_club.start("a"), "ana"))

    def claim(seq, ticket):
        turn = rq.AwaitedTurn(ana.id, "match", seq, str(seq), False, ticket)
        return any_club.run(rq.ClaimTurn(turn, False))

    assert [claim(2, "x"), claim(2, "y"), claim(2, "x"), claim(1, "z")] == [
        True,
        False,
        True,
        False,
    ]
    assert [claim(4, "v"), claim(6, "w"), claim(6, "w")] == [True, False, False]


def test_a_block_stops_a_challenge_and_a_ban_stops_everything(sender, any_club):
    a = any_club.start("a")
    ana, bob, cy = subscribed(member(a, "ana")), a.player("Bob"), a.player("cy")
    match = start_match(bob, ana, SLOW)
    ana.ok("MOD", "json")
    by = Member(ana.id, ana.ok("ACT")["devices"][0]["id"])
    leave(ana, a)
    any_club.run(ArrangeForNotices("block bob", ana.id))
    for player in bob, cy:
        challenge(player)
    assert sender.take(any_club) == [("ana", CHALLENGE.format("cy"))]
    any_club.run(ArrangeForNotices("ban ana"))
    challenge(cy)
    bob.ok("PLA", match, 1)
    assert sender.take(any_club) == []
    for request in (
        rq.ReadNoticeSettings(by),
        rq.SetSubscription(by, None),
        rq.AddChannel(by, "json", "ana"),
        rq.RemoveChannels(by, ""),
        rq.ClaimTestNotice(by),
    ):
        with pytest.raises(RefusalError, match="banned"):
            any_club.run(request)


def test_a_private_match_reaches_no_shared_channel_and_its_code_no_notice(sender, club):
    a = club.start("a", notify=HOOKS, public_url="https://example.org/go")
    ana, bob = member(a, "ana"), a.player("bob")
    ana.ok("NTF", "on", "json", "address=ana92")
    ana.ok("NTF", "on", "xml")
    made, public = bob.ok("NEW", SLOW, "private=yes"), start_match(bob, ana, SLOW)
    ana.ok("ACC", made.match, f"code={made['code']}")
    leave(ana, a)
    bob.ok("PLA", made.match, 1)
    _, notice = eventually(lambda: sender.sent)[0]
    assert notice.link == f"https://example.org/go/#/match/{made.match}"
    assert made["code"] not in repr(notice)
    assert sender.take(club) == [("json ana92", TURN)]
    bob.ok("PLA", public, 1)
    assert sender.take(club) == [("json ana92", TURN), ("xml", TURN)]


def test_a_subscription_goes_with_its_device_its_browser_or_its_account(sender, any_club):
    a = any_club.start("a", notify=HOOKS)
    ana = subscribed(member(a, "ana"))
    phone, tablet, again = (another_device(a, "ana") for _ in range(3))
    subscribed(phone, "phone").ok("ACT", "logout")
    browser = Browser("https://fcm.googleapis.com/tablet")
    for device in tablet, again:
        device.ok("NTF", *browser.words)
    sender.dead.add(browser.endpoint)
    for expected in ["ana", "tablet"], ["ana"]:
        assert ana.ok("NTF", "test")["queued"] == str(len(expected))
        assert [target for target, _ in sender.take(any_club)] == expected
    ana.ok("NTF", "on", "xml")
    ana.ok("ACT", "delete", f"password={PASSWORD}")
    assert any_club.run(rq.ReadNoticeTargets(ana.id)) == rq.NoticeTargets(None, [], {})


def test_what_the_operator_has_since_changed_is_checked_again(sender, club):
    ana = subscribed(member(club.start("a", notify=HOOKS), "ana"))
    ana.ok("NTF", "on", "json", "address=ana92")
    club.stop("a")
    a = club.start("a", notify=["json://example.org"], push_services=["push.example.org"])
    ana = a.player("ana", ana.token)
    assert ana.ok("NTF").words[2] == "json:off"
    ana.ok("NTF", "test")
    assert sender.take(club) == []
