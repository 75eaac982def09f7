"""The records of ratings, on both databases."""

import sqlite3

from tests.ratings.support import a_win, new_account
from tests.support.postgres import database, postgres  # noqa: F401
from tictac.accounts.requests import Guess, Member, RemoveAccount
from tictac.ratings import queries
from tictac.ratings import requests as rq
from tictac.ratings.queries import endings, profiles
from tictac.store.records.base import RecordsJob
from tictac.store.records.request import RecordsRead
from tictac.store.records.sqlite_database import RecordsDatabase
from tictac.store.records.transaction import answers


class ReadTheChanges(RecordsRead[list[rq.RatingChange]], frozen=True):
    match: str


@answers
def read_the_changes(tx, request: ReadTheChanges):
    return queries.changes_in_matches(tx, [request.match])


def removal(name):
    return RemoveAccount(Member(name, name), Guess(name, "", "", True))


def with_accounts(club, *names):
    club.start("a")
    for name in names:
        club.run(new_account(name))
    return club.run


def test_a_match_counts_once_also_if_an_account_goes_between_repeats(any_club):
    run = with_accounts(any_club, "ana", "bob", "cy")
    changes = run(a_win("m1", "ana", "bob"))
    assert [(it.name, it.before, it.after) for it in changes] == [
        ("ana", 1500, 1579),
        ("bob", 1500, 1421),
    ]
    once = run(rq.ReadProfile("ana"))
    assert run(a_win("m1", "ana", "bob")) == []
    run(removal("bob"))
    assert run(a_win("m1", "ana", "bob")) == []
    assert (run(rq.ReadProfile("ana")), run(rq.ReadProfile("bob"))) == (once, None)
    assert run(rq.ReadSeeker("ana", "tictactoe")) == rq.SeekerFacts(1579)

    def board():
        page = run(rq.ReadLeaderboard("tictactoe", 10))
        return [it.name for it in page.leaders], page.total

    assert board() == (["ana"], 1)
    assert [it.name for it in run(a_win("m2", "bob", "cy"))] == ["cy"]
    assert board() == (["ana", "cy"], 2)
    assert run(a_win("m3", "bob", "nobody")) == []


def test_pages_of_a_leaderboard_have_everybody_once_despite_ties(any_club):
    names = [f"p{n}" for n in range(8)]
    run = with_accounts(any_club, *names)
    for n in range(0, 8, 2):
        run(a_win(f"m{n}", names[n], names[n + 1]))
    found, page = [], None
    while page is None or page.has_more:
        after = (found[-1].rating, found[-1].entry) if found else None
        page = run(rq.ReadLeaderboard("tictactoe", 3, after))
        found += page.leaders
        assert page.total == 8
    assert sorted(it.name for it in found) == names
    assert [it.rating for it in found] == [1579] * 4 + [1421] * 4


def test_a_profile_is_bounded_and_has_milestones(any_club, monkeypatch):
    monkeypatch.setattr(profiles, "HISTORY", 4)
    monkeypatch.setattr(profiles, "GAMES_WITH_HISTORY", 1)
    monkeypatch.setattr(endings, "MOST_ACHIEVEMENTS", 3)
    run = with_accounts(any_club, "ana", "bob")
    after = [run(a_win(f"m{n}", "ana", "bob"))[0].after for n in range(10)]
    run(a_win("other", "ana", "bob", "go"))

    ana = run(rq.ReadProfile("ana"))
    rating = ana.ratings["tictactoe"]
    assert (rating.games, rating.provisional, rating.best) == (10, False, after[-1])
    assert [value for _, value in rating.history] == after[-4:]
    assert (ana.ratings["go"].provisional, ana.ratings["go"].history) == (True, [])
    assert len(run(rq.ReadProfile("ana", "go")).ratings["go"].history) == 1
    assert ana.results == {"tictactoe": rq.GameTally(10, 0, 0), "go": rq.GameTally(1, 0, 0)}
    assert sorted(it.title for it in ana.achievements) == ["10 matches", "10 wins", "First win"]

    both = run(ReadTheChanges("other"))
    assert {it.name: it.after for it in both} == {"ana": 1579, "bob": 1421}


def test_no_query_scans_or_sorts_a_table():
    connection = sqlite3.connect(":memory:", isolation_level=None)
    records, statements = RecordsDatabase(connection), []
    records.create("club")
    for name in ("ana", "bob"):
        records.run(RecordsJob(new_account(name), name, 0))
    connection.set_trace_callback(statements.append)
    for key, request in enumerate(
        [
            a_win("m1", "ana", "bob"),
            removal("bob"),
            a_win("m2", "ana", "bob"),
            rq.ReadProfile("ana"),
            rq.ReadSeeker("ana", "tictactoe"),
            rq.ReadLeaderboard("tictactoe", 10),
            rq.ReadLeaderboard("tictactoe", 10, (1500, 1)),
            ReadTheChanges("m1"),
        ]
    ):
        if isinstance(request, RemoveAccount):
            connection.set_trace_callback(None)
        records.run(RecordsJob(request, str(key), 0))
        connection.set_trace_callback(statements.append)
    connection.set_trace_callback(None)
    own = [it for it in statements if "tictac_" in it and "tictac_club" not in it]
    plans = [row[3] for it in own for row in connection.execute(f"EXPLAIN QUERY PLAN {it}")]
    records.close()
    assert len(plans) > 30
    assert [it for it in plans if not it.startswith("SEARCH")] == []
    assert not [
        it for it in plans if "tictac_ratings" in it and "autoindex" in it and "entry" not in it
    ]
