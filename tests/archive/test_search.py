"""ARC, as clients use it."""

import pytest

from tests.archive.past import await_archived, in_json, listed, play
from tests.support.club import is_closed, member, moderator, start_match, win_at_tictactoe
from tests.support.postgres import database, postgres  # noqa: F401
from tictac.accounts.requests import Member
from tictac.archive.requests import ReadMemberData, SearchArchive
from tictac.store.records.request import RefusalError


def test_matches_are_listed_newest_first_with_filters_and_pages(any_club):
    a, b = any_club.start("a"), any_club.start("b")
    ana, bob = in_json(member(a, "Ana")), in_json(member(b, "bob"))
    cyd, dan = in_json(b.player("cyd")), a.player("dan")
    first, second = play(any_club, ana, bob), play(any_club, cyd, ana)
    win_at_tictactoe(cyd, dan, start_match(cyd, dan))
    private = play(any_club, bob, ana, private=True)

    assert listed(cyd) == listed(cyd, "player=ANA", "game=TicTacToe") == [second, first]
    assert listed(ana) == listed(bob, "player=ana") == [private, second, first]
    assert listed(ana, "player=bob") == [private, first]
    assert listed(ana, "player=ana", "result=lost") == [private, second]
    assert listed(cyd, "player=ana", "result=won") == [first]
    page = bob.ok("ARC", "limit=2")
    rest = bob.ok("ARC", "limit=2", f"after={page['next']}")
    assert (page["total"], rest["total"], "next" in rest.fields) == (3, 3, False)
    assert [it["instanceID"] for it in rest["matches"]] == [first]
    assert bob.ok("ARC", "until=1969-01-01")["matches"] == []
    assert listed(cyd, "until=9999-12-31") == [second, first]

    entry = page["matches"][1]
    assert 0 <= entry.pop("ended") - entry.pop("created") < 60
    assert entry == {
        "instanceID": second,
        "gameID": "tictactoe",
        "players": ["cyd", "Ana"],
        "winners": ["cyd"],
        "results": ["won", "lost"],
        "scores": [1, 0],
        "members": ["Ana"],
        "bots": [],
        "reason": "win",
        "ending": None,
        "moves": 5,
        "private": False,
        "code": None,
        "rated": False,
        "ratingChanges": {},
    }


def test_a_draw_with_a_takeback_in_text_and_board_modes(club):
    a = club.start("a")
    ana, bob = member(a, "ana"), a.player("bob")
    match = start_match(ana, bob)
    ana.ok("PLA", match, 1)
    bob.ok("PLA", match, 2)
    for player, offer in (bob, "takeback"), (ana, "takeback"), (ana, "draw"), (bob, "draw"):
        player.ok("OFR", match, offer)
    await_archived(club, match)
    words = bob.ok("ARC", "player=ana", "result=drawn").words[2:]
    assert words == [f"{match}:tictactoe:draw:ana,bob:-", "total=1"]
    bob.ok("MOD", "board")
    bob.ok("ARC")
    heading, row = bob.read().text.split(), bob.read().text.split()
    assert heading[1:4] == ["instanceID", "gameID", "ended"]
    assert row[1:3] + row[5:] == [match, "tictactoe", "UTC", "ana,bob", "-", "agreed", "1"]


def test_a_rated_match_has_its_changes_and_an_aborted_one_has_no_result(club):
    a = club.start("a")
    ana, bob, mod = in_json(member(a, "ana")), member(a, "bob"), moderator(a, "mod")
    play(club, ana, bob, "match.rated=yes", "match.seat=0")
    match = start_match(ana, bob, "match.rated=yes")
    mod.ok("ADM", "abort", match)
    await_archived(club, match)
    aborted, rated = ana.ok("ARC")["matches"]
    assert [aborted[it] for it in ("ending", "results", "rated")] == ["aborted", [None] * 2, False]
    gains = {
        it: ana.ok("PRF", it)["ratings"]["tictactoe"]["rating"] - 1500 for it in ("ana", "bob")
    }
    assert (rated["rated"], rated["ratingChanges"]) == (True, gains)
    assert gains["ana"] > 0


def test_a_banned_member_reads_nothing_and_their_matches_stay(club):
    a = club.start("a")
    ana, bob, mod = in_json(member(a, "ana")), member(a, "bob"), moderator(a, "mod")
    match = play(club, ana, bob)
    by = Member(bob.id, in_json(bob).ok("ACT")["devices"][0]["id"])
    mod.ok("ADM", "ban", "bob")
    assert is_closed(bob)["cause"] == "banned"
    # These are what a command would send that was on its way at the time.
    for request in SearchArchive(by, "", "", "", 1, 1000, 1), ReadMemberData(by, "", 1000):
        with pytest.raises(RefusalError, match="banned"):
            club.run(request)
    assert listed(ana, "player=bob") == [match]


def test_what_is_refused(club):
    asker = member(club.start("a"), "ana")
    for option, code in [
        ("player=nobody", "no_such_player"),
        ('player="a\\u0000"', "no_such_player"),
        ("game=nothing", "no_such_game"),
        ('game="a\\u0000"', "no_such_game"),
        ("result=won", "bad_argument"),
        ("player=ana result=best", "bad_argument"),
        ("until=yesterday", "bad_argument"),
        ("after=-1", "bad_argument"),
        (f"after={10**30}", "bad_argument"),
        ("limit=0", "bad_argument"),
        ("ana", "bad_argument"),
    ]:
        assert asker.ask("ARC", option).code == code, option
