"""Banning, muting and aborting, who may, and the log."""

import pytest

from tests.support.club import (
    PASSWORD,
    another_device,
    is_closed,
    member,
    moderator,
    operate,
    start_match,
)
from tests.support.players import eventually
from tictac.accounts.requests import Member
from tictac.cluster.messages import NodeOwnMatches, OwnMatchesQuery
from tictac.moderation import forfeits
from tictac.moderation import requests as rq
from tictac.store.records.request import RefusalError
from tictac.system.errors import OperatorError

BANNED = {"event": "loggedOut", "cause": "banned"}
ACTIONS = [
    *(f"{it} bob" for it in ("ban", "unban", "mute", "unmute", "reset", "grant", "revoke")),
    *("ban nobody", "abort bcdfghjk2", "invite", "withdraw x", "close 1"),
    *("members", "sanctions", "invitations", "reports", "log"),
]


def logged(node):
    return [(it["by"], it["action"], it["target"]) for it in operate(node, "log")["log"]][::-1]


def test_a_ban_closes_every_device_and_holds_until_it_is_lifted(any_club):
    a, b = any_club.start("a"), any_club.start("b")
    mod, bob = moderator(b, "Mod"), member(a, "Bob")
    phone = another_device(b, "bob")
    mod.ok("ADM", "ban", "BOB", "spam, twice")
    assert is_closed(bob) == is_closed(phone) == BANNED
    for secret in f"token={bob.token}", f"password={PASSWORD}", f"token={bob.guest_token}", "":
        assert b.connect().ask("CON", "bob", secret).code == "forbidden"
    mod.ok("MOD", "json")
    [row] = mod.ok("ADM", "sanctions")["sanctions"]
    assert row.pop("at") > 0
    assert row == {
        "name": "Bob",
        "banned": True,
        "muted": False,
        "by": "Mod",
        "text": "spam, twice",
    }
    members = mod.ok("ADM", "members")["members"]
    states = [(it["name"], it["banned"], it["moderator"]) for it in members]
    assert states == [("Bob", True, False), ("Mod", False, True)]
    mod.ok("ADM", "unban", "bob")
    assert a.player("bob", bob.token).id == bob.id
    assert mod.ok("ADM", "sanctions")["sanctions"] == []
    assert logged(a) == [(None, "grant", "Mod"), ("Mod", "ban", "Bob"), ("Mod", "unban", "Bob")]


def test_a_mute_stops_chat_and_nothing_else_and_outlasts_a_ban(club):
    a, b = club.start("a"), club.start("b")
    mod, bob = moderator(a, "mod"), b.player("bob")
    match = start_match(bob, mod)
    bob.ok("LOB")
    mod.ok("ADM", "mute", "bob")
    eventually(lambda: bob.ask("MSG", match, "hi").code == "forbidden")
    assert bob.ask("MSG", "lobby", "hi").code == "forbidden"
    bob.ok("PLA", match, 1)
    mod.ok("ADM", "ban", "bob")
    assert is_closed(bob) == BANNED
    mod.ok("ADM", "unban", "bob")
    bob = a.player("bob", bob.token)
    assert bob.ask("MSG", match, "hi").code == "forbidden"
    mod.ok("ADM", "unmute", "bob")
    eventually(lambda: bob.ask("MSG", match, "hi").code == "OK")


def test_a_name_must_be_one_that_somebody_has_holds_or_has_registered(any_club):
    a = any_club.start("a")
    mod, holder, gone = moderator(a, "mod"), a.player("holder"), member(a, "gone")
    holder.ok("NEW")
    holder.close()
    gone.ok("ACT", "delete", f"password={PASSWORD}")
    eventually(lambda: mod.ok("WHO")["total"] == "1")
    for action in "ban", "unban", "mute", "unmute", "reset":
        for name in "nobody", "no:name":
            assert mod.ask("ADM", action, name).code == "no_such_player"
    for name in "holder", "gone":
        assert mod.ask("ADM", "reset", name).code == "no_such_player"
        mod.ok("ADM", "ban", name)
        assert a.connect().ask("CON", name).code == "forbidden"


def test_only_a_moderator_may_moderate(club):
    a = club.start("a")
    ex, bob, guest = moderator(a, "ex"), member(a, "bob"), a.player("guest")
    operate(a, "revoke", "ex")
    for player in ex, bob, guest:
        assert {player.ask("ADM", it).code for it in ACTIONS} == {"forbidden"}
    assert len(logged(a)) == 2


def test_a_banned_moderators_requests_are_refused_in_their_transactions(club):
    a = club.start("a")
    mod = moderator(a, "mod")
    by = Member(mod.id, mod.ok("ACT").words[2])
    club.run(rq.CheckModerator(by))
    operate(a, "ban", "mod")
    for request in [
        rq.SetSanction(by, "unban", "mod", "", 0),
        rq.IssueReset(by, "mod", "x", ""),
        rq.IssueInvitation(by, "x", 1, 1, ""),
        rq.WithdrawInvitation(by, "x", ""),
        rq.LogAbort(by, "x", ""),
        rq.CloseReport(by, 1, ""),
        rq.ReadModerationList(by, "log", False, 1, ""),
        rq.FileReport(by, "mod", "", "bob", "", "x"),
        rq.SetBlock(by, "bob", True),
    ]:
        with pytest.raises(RefusalError, match="banned"):
            club.run(request)


def test_only_the_operator_may_act_on_a_moderator(club):
    a = club.start("a")
    mod, other = moderator(a, "mod"), moderator(a, "other")
    for action in "ban", "unban", "mute", "unmute", "reset", "grant", "revoke":
        assert {mod.ask("ADM", action, it).code for it in ("mod", "Other")} == {"forbidden"}
    assert operate(a, "reset", "other")["name"] == "other"
    operate(a, "ban", "other")
    assert is_closed(other) == BANNED


def test_an_aborted_match_has_no_winner_and_only_a_real_abort_is_logged(any_club):
    a, b = any_club.start("a"), any_club.start("b")
    mod, ana, bob = moderator(a, "mod"), b.player("ana"), b.player("bob")
    match = start_match(ana, bob)
    mod.ok("ADM", "abort", match, "an engine")
    assert (bob.update("matchFinished").fields | {"reason": "abandoned", "winner": "-"}) == (
        bob.heard[-1].fields
    )
    assert mod.ask("ADM", "abort", match).code == "finished"
    for wrong in "bcdfghjk2", "nonsense":
        assert mod.ask("ADM", "abort", wrong).code == "no_such_match"
    assert logged(a)[1:] == [("mod", "abort", match)]


def test_a_banned_players_slow_matches_and_challenges_end(any_club, monkeypatch):
    monkeypatch.setattr(forfeits, "POLL", 0.05)
    a, b = any_club.start("a", grace=0), any_club.start("b", grace=0)
    mod, bob, slow = moderator(a, "mod"), member(b, "bob"), ("match.slow=yes", "clock=250000")
    playing, waiting = start_match(bob, mod, *slow), bob.ok("NEW", *slow).match
    challenge = mod.ok("NEW", "match.for=bob", *slow).match
    mod.ok("ADM", "ban", "bob")
    ends = {it.match: it for it in (mod.update("matchFinished") for _ in range(2))}
    assert set(ends) == {playing, challenge}
    assert (ends[playing]["winner"], ends[playing]["reason"]) == ("mod", "abandoned")
    eventually(lambda: waiting not in mod.ok("LSG").text)
    eventually(lambda: not any_club.run(rq.ReadDueForfeits()))


def test_a_sleeping_seat_on_a_node_that_was_down_is_given_up_later(club, monkeypatch):
    monkeypatch.setattr(forfeits, "POLL", 0.05)
    a, b = club.start("a", grace=0), club.start("b")
    mod, bob, match = moderator(a, "mod"), member(a, "bob"), None
    while match is None:
        reply = bob.ok("NEW", "match.slow=yes", "clock=250000")
        match = reply.match if reply["node"] == "b" else None
    mod.ok("ACC", match)
    mod.close()
    bob.close()
    eventually(lambda: not a.node.parts.sessions)
    club.stop("b")
    operate(a, "ban", "bob")
    b = club.start("b")
    assert b.player("mod", mod.token).update("matchFinished")["winner"] == "mod"


def test_a_seat_that_one_search_misses_is_still_given_up(club, monkeypatch):
    monkeypatch.setattr(forfeits, "POLL", 0.05)
    a = club.start("a", grace=0)
    ana = member(a, "ana")
    start_match(member(a, "bob"), ana, "match.slow=yes", "clock=250000")
    responders, misses = a.node.parts.queries.responders, [NodeOwnMatches([])]
    respond = responders[OwnMatchesQuery]
    responders[OwnMatchesQuery] = lambda query: misses.pop() if misses else respond(query)
    operate(a, "ban", "bob")
    assert ana.update("matchFinished")["winner"] == "ana"


def test_seats_are_left_alone_for_the_grace_period(club):
    a = club.start("a")
    member(a, "bob")
    operate(a, "ban", "bob")
    assert club.run(rq.ReadDueForfeits()) == []
    club.run(rq.SetSanction(None, "ban", "bob", "", grace=0))
    assert club.run(rq.ReadDueForfeits()) == ["bob"]
    operate(a, "unban", "bob")
    assert club.run(rq.ReadDueForfeits()) == []


def test_lists_are_paged_and_have_every_form(any_club):
    a = any_club.start("a")
    mod = moderator(a, "mod")
    for name in "Émile", "a-z", "ab":
        member(a, name)
        mod.ok("ADM", "mute", name, "\x1b[2J", '"so" rude')
        mod.ok("ADM", "invite")
        mod.ok("RPT", name, "rude")
    assert mod.ok("ADM", "log", "limit=2")["text.2"] == '\\u001b[2J "so" rude'
    assert mod.ok("ADM", "members", "limit=1").words[2].split(":")[1:5] == ["no"] * 3 + ["yes"]
    mod.ok("MOD", "json")
    for kind, size in {
        "members": 4,
        "sanctions": 3,
        "invitations": 3,
        "reports": 3,
        "log": 7,
    }.items():
        rows, page = [], {"next": ""}
        while "next" in page:
            page = mod.ok("ADM", kind, "limit=2", f"after={page['next']}").fields
            rows += page[kind]
        assert (len(rows), rows) == (size, mod.ok("ADM", kind)[kind])
    mod.ok("MOD", "board")
    mod.ok("ADM", "log")
    mod.ok("PNG")
    assert any("(operator)  grant" in line.text for line in mod.heard)
    assert not any("\x1b" in line.text for line in mod.heard)


def test_a_page_may_end_at_a_name_whose_folded_form_is_no_name(any_club):
    a = any_club.start("a")
    mod = moderator(a, "mod")
    names = ["a½", "ß" * 13, "Zoe"]  # Folding gives the first a slash, and the second 26 letters.
    for name in names:
        member(a, name)
        mod.ok("ADM", "mute", name)
    mod.ok("MOD", "json")
    for kind in "members", "sanctions":
        listed, page = [], {"next": ""}
        while "next" in page:
            page = mod.ok("ADM", kind, "limit=1", f"after={page['next']}").fields
            listed += [row["name"] for row in page[kind]]
        assert [it for it in listed if it != "mod"] == names


@pytest.mark.parametrize(
    "words",
    [
        *("", "ban", "dance bob", "ban bob " + "x" * 501, "close x", "close " + "9" * 30),
        *("invite uses=0", "invite days=366", "invite uses=x", "invite colour=1"),
        *("log after=x", "log limit=0", 'members after="\\u0000"', "reports status=all"),
    ],
    ids=lambda words: words[:20],
)
def test_bad_arguments_are_refused(embed, words):
    assert embed().player("ana").ask("ADM", words).code == "bad_argument"


def test_the_operators_slips_make_no_records(club):
    a = club.start("a")
    assert operate(a, "members") == {"members": []}
    for action in "grant", "ban":
        with pytest.raises(OperatorError, match=r"no members|Nobody is called"):
            operate(a, action, "nobody")
    assert not a.node.parts.club.records.exist
    guest = a.player("guest")
    operate(a, "ban", "guest")
    assert is_closed(guest) == BANNED
