"""Rated matches, PRF and TOP, as clients see them."""

import pytest
from sqlalchemy import insert, update

from tests.ratings.support import RATED, Party, in_json
from tests.support.club import another_device, is_closed, member, start_match, win_at_tictactoe
from tests.support.players import eventually
from tictac.accounts.queries.members import note_change
from tictac.accounts.tables import accounts, sanctions
from tictac.cluster.messages import MatchOrder
from tictac.games.go import Go
from tictac.store.records.request import RecordsWrite
from tictac.store.records.transaction import answers


class BanAndPromote(RecordsWrite[None], frozen=True):
    banned: str
    moderator: str


@answers
def ban_and_promote(tx, request: BanAndPromote):
    tx.run(insert(sanctions).values(folded=request.banned, banned=True))
    tx.run(update(accounts).where(accounts.c.folded == request.moderator).values(moderator=True))
    note_change(tx, request.banned)


def test_a_rated_match_reaches_every_device_the_profiles_and_the_leaderboard(club):
    a, b = club.start("a"), club.start("b")
    ana, bot, guest = member(a, "Ana"), b.player("robo"), in_json(b.player("cy"))
    bot.ok("REG", "bot=yes")
    phone = in_json(another_device(b, "ana"))
    created = ana.ok("NEW", RATED)
    match = created.match
    assert created["match.rated"] == "yes"
    assert guest.ok("LSG")["matches"][0]["terms"]["rated"] is True
    assert guest.ask("ACC", match).code == "forbidden"
    bot.ok("ACC", match)
    assert guest.ok("OBS", match)["offerKinds"] == ["draw"]
    win_at_tictactoe(ana, bot, match)

    assert ana.update("ratingChanged", rating="1579", change="79").match == match
    assert phone.update("ratingChanged", change=79, provisional=True).match == match
    bot.update("ratingChanged", change="-79", games="1")
    profile = guest.ok("PRF", "ANA").fields
    rating = profile["ratings"]["tictactoe"]
    assert (profile["name"], rating["rating"], rating["games"]) == ("Ana", 1579, 1)
    assert profile["results"] == {"tictactoe": {"wins": 1, "draws": 0, "losses": 0}}
    assert {it["title"] for it in profile["achievements"]} == {"First win", "Hat trick", "Outsider"}
    assert phone.ok("PRF").fields == profile
    assert ana.ok("PRF", "robo")["results"] == "tictactoe:0/0/1"

    page = guest.ok("TOP", "tictactoe", "limit=1")
    marks = {"games": 1, "provisional": True}
    assert page["players"] == [{"rank": 1, "name": "Ana", "rating": 1579, "bot": False, **marks}]
    last = guest.ok("TOP", "tictactoe", f"after={page['next']}").fields
    assert last["players"] == [{"rank": 2, "name": "robo", "rating": 1421, "bot": True, **marks}]
    assert (last["total"], "next" in last) == (2, False)
    words = ana.ok("TOP", "tictactoe").words[2:4]
    assert words == ["Ana:1579:1:provisional", "robo:1421:1:provisional:bot"]

    ana.ok("MOD", "board")
    ana.ok("PRF"), ana.ok("TOP", "tictactoe"), ana.ok("PNG")
    drawn = [it.text.split() for it in ana.heard if it.kind == "#"]
    assert ["#", "tictactoe", "1579?", "1", "0", "0"] in drawn
    assert ["#", "2", "robo", "1421?", "1", "yes"] in drawn

    club.run(BanAndPromote("robo", "ana"))
    assert is_closed(bot)["cause"] == "banned"
    assert phone.ok("PRF", "robo")["bot"] is True
    assert phone.ok("TOP", "tictactoe")["total"] == 2


def test_with_no_records_there_is_nothing_to_show(club):
    guest = in_json(club.start("a").player("cy"))
    assert guest.ok("TOP", "tictactoe").fields == {"players": [], "game": "tictactoe", "total": 0}
    assert RATED.partition("=")[0] in guest.ok("GMS")["matchOptions"]
    for line, code in {
        "PRF 1": "no_such_player",
        "PRF 1 nobody": "no_such_player",
        "PRF 1 a/b": "no_such_player",
        "PRF 1 a b": "bad_argument",
        'PRF 1 cy game="\\u0000"': "no_such_game",
        "TOP 1 nothing": "no_such_game",
        "TOP 1 tictactoe after=x": "bad_argument",
        "TOP 1 tictactoe limit=0": "bad_argument",
        f"NEW 1 {RATED}": "forbidden",
        f"QUE 1 {RATED}": "forbidden",
        "QUE 1 match.rated=maybe": "bad_argument",
    }.items():
        assert guest.say(line).code == code, line


def test_what_would_make_a_rating_unfair_is_refused(club):
    class Solo(Party):
        name, max_seats = "solo", 1

    node = club.start("a", Go(), Party(), Solo())
    ana, bob, cy = (member(node, name) for name in ("ana", "bob", "cy"))
    for options in ("go handicap=2", "go komi=50", "solo"):
        assert ana.ask("NEW", options, RATED).code == "bad_argument"
    match = ana.ok("NEW", "go size=9 handicap=0", RATED).match
    assert ana.ask("BOT", match).code == "forbidden"
    bob.ok("ACC", match)
    ana.ok("PLA", match, "E5")
    assert ana.ask("OFR", match, "takeback").code == "bad_argument"

    party = ana.ok("NEW", "party", RATED).match
    assert ana.ask("BGN", party).code == "not_started"
    assert bob.ok("ACC", party)["status"] == "waiting"
    ana.ok("BGN", party)
    assert cy.ask("ACC", party).code == "full"


def test_unrated_matches_count_as_results_and_aborted_ones_as_nothing(club):
    node = club.start("a")
    ana, bob, guest = member(node, "ana"), member(node, "bob"), node.player("cy")
    aborted = start_match(ana, bob, RATED)
    node.run(node.node.parts.queries.responders[MatchOrder](MatchOrder(aborted, "end")))
    assert ana.update("matchFinished", reason="abandoned")["match.ending"] == "aborted"
    bus = node.node.parts.matches.context.bus
    ana.ok("PLA", start_match(ana, guest), "resign")
    eventually(lambda: ana.ok("PRF")["results"] != "-" and not bus.tasks)
    assert (ana.ok("PRF")["results"], ana.ok("PRF")["ratings"]) == ("tictactoe:0/0/1", "-")
    assert bob.ok("PRF")["results"] == "-"
    assert guest.ask("PRF").code == "no_such_player"


def test_a_leaver_is_rated_after_a_restart(club):
    node = club.start("a", Party())
    ana, bob, cy = (member(node, name) for name in ("ana", "bob", "cy"))
    match = start_match(ana, bob, "party", RATED)
    cy.ok("ACC", match)
    ana.ok("BGN", match)
    cy.ok("PLA", match, "resign")
    club.stop("a")

    node = club.start("a", Party())
    ana, cy = node.player("ana", ana.token), node.player("cy", cy.token)
    ana.ok("PLA", match, "1,0")
    assert int(cy.update("ratingChanged")["change"]) <= -79
    assert cy.ok("PRF")["results"] == "party:0/0/1"


def test_rules_that_fail_to_sum_up_do_not_hold_a_rating_back(club, monkeypatch):
    node = club.start("a")
    ana, bob = member(node, "ana"), member(node, "bob")
    monkeypatch.setattr("tictac.ratings.outcomes.teams_of", lambda *_: 1 / 0)
    ana.ok("PLA", start_match(ana, bob, RATED), "resign")
    bob.update("ratingChanged", change="79")


@pytest.mark.parametrize(("first", "offer"), [([RATED], []), ([], [RATED, "match.seat=swap"])])
def test_a_rematch_is_rated_if_its_match_was_or_its_offer_says_so(club, first, offer):
    node = club.start("a")
    ana, bob = member(node, "ana"), member(node, "bob")
    ana.ok("PLA", match := start_match(ana, bob, *first), "resign")
    if first:
        assert ana.ask("REM", match, "match.rated=no").code == "bad_argument"
    again = ana.ok("REM", match, *offer).match
    bob.update("rematchOffered", rated="yes")
    reply = bob.ok("REM", match)
    assert (reply.match, reply["status"], reply["match.rated"]) == (again, "playing", "yes")


def test_a_rematch_is_not_rated_against_anybody_s_will(club):
    node = club.start("a")
    ana, bob, guest = member(node, "ana"), member(node, "bob"), node.player("cy")
    ana.ok("PLA", match := start_match(ana, guest), "resign")
    assert ana.ask("REM", match, RATED).code == "forbidden"
    ana.ok("PLA", match := start_match(ana, bob), "resign")
    assert ana.ok("REM", match, RATED).match != bob.ok("REM", match, "match.rated=no").match
