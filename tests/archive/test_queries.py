"""The archive's lists against a plain filter, their cost, and storing and pruning in pieces."""

import itertools
import random

import pytest

from tests.archive.stored import NOW, BareRecords
from tictac.archive import requests as rq
from tictac.archive import tables
from tictac.archive.lists import END_OF_TIME, MOST_PAIRED
from tictac.archive.queries import logs

MEMBERS = ["ana", "bob", "cyd"]


@pytest.fixture
def records():
    made = BareRecords()
    yield made
    made.database.close()


def all_pages(records, *filters):
    found, totals, before = [], set(), END_OF_TIME
    while before is not None:
        page = records.search(*filters, limit=7, before=before)
        found += [it.match.id for it in page.entries]
        before = page.next
        totals.add(page.total)
    assert totals == {len(found)}
    return found


def check_every_search(records, played, members):
    results = {"": slice(None), "won": slice(1), "lost": slice(1, None), "drawn": slice(0)}
    people = ["", *members]
    for viewer, player, game, result in itertools.product(people, people, ["", "go"], results):
        expected = [
            match
            for _, _, match, names, its_game, code in sorted(played, reverse=True)
            if (not code or viewer in names)
            and (not player or player in names[results[result]])
            and game in ("", its_game)
        ]
        if player or not result:
            assert all_pages(records, viewer, player, game, result) == expected


def test_every_search_agrees_with_a_plain_filter_through_deleting_and_pruning(records):
    records.register(*MEMBERS)
    chance, played = random.Random(1), []
    for number in range(50):
        names = chance.sample([*MEMBERS, "guest"], chance.choice([2, 3]))
        ended, game = NOW - chance.randrange(20), chance.choice(["go", "chess"])
        code = chance.choice(["", "secret"])
        for _ in range(2):
            records.archive(f"m{number}", *names, ended=ended, game=game, code=code)
        played.append((ended, number, f"m{number}", names, game, code))
    check_every_search(records, played, MEMBERS)

    records.sql.execute("DELETE FROM tictac_accounts WHERE id = 'cyd'")
    while records.run(rq.CheckExpired(10)):
        records.run(rq.PruneArchive(10))
    check_every_search(records, [it for it in played if it[0] >= NOW - 10], MEMBERS[:2])

    while records.run(rq.CheckExpired(-1)):
        records.run(rq.PruneArchive(-1))
    assert [records.count(it) for it in (tables.archived, tables.lists, tables.entries)] == [0] * 3


def test_no_statement_scans_or_sorts(records):
    records.register(*MEMBERS)
    statements = []
    records.sql.set_trace_callback(statements.append)
    for match, code in ("m1", ""), ("m2", "secret"):
        records.archive(match, "ana", "bob", code=code, pieces=[rq.LogPiece(0, 0, 1, b"log")])
    assert len(records.search("ana", "bob", "go", "lost").entries) == 2
    for request in rq.ReadLogPiece("m1", None), rq.ReadLogPiece("m1", 0), rq.CheckExpired(-1):
        assert records.run(request)
    records.run(rq.PruneArchive(-1))
    statements.append("DELETE FROM tictac_accounts WHERE id = 'ana'")
    records.sql.set_trace_callback(None)
    plans = [
        step[3]
        for it in statements
        if "tictac_club" not in it and it.startswith(("SELECT", "UPDATE", "DELETE"))
        for step in records.sql.execute(f"EXPLAIN QUERY PLAN {it}")
        if "tictac_archive" in step[3] or "tictac_archive" in it
    ]
    assert any("tictac_archive_entries" in it for it in plans)
    assert [it for it in plans if it.startswith(("SCAN", "USE TEMP"))] == []


def test_a_long_log_is_invisible_until_its_last_write_and_is_pruned_in_steps(records):
    records.register("ana")
    pieces = [rq.LogPiece(it, 0, 1, b"log") for it in range(2, logs.PRUNED_CHAPTERS + 7)]
    assert records.run(rq.ArchiveMatch("m", NOW, [rq.LogPiece(2, it, 3, b"x") for it in (0, 1)]))
    assert records.run(rq.ArchiveMatch("m", NOW, pieces[:3]))
    assert records.run(rq.ReadLogPiece("m", 2)) is None
    assert records.search().total == 0
    records.archive("m", "ana", pieces=pieces[3:])
    assert not records.run(rq.ArchiveMatch("m", NOW, [rq.LogPiece(2, 0, 1, b"late")]))
    assert records.count(tables.pieces) == len(pieces)
    assert records.run(rq.ReadLogPiece("m", 0)) == pieces[0]
    assert records.run(rq.ReadLogPiece("m", None)) == pieces[-1]

    records.run(rq.PruneArchive(-1))
    assert (records.count(tables.pieces), records.search().total) == (5, 0)
    assert records.run(rq.ReadLogPiece("m", None)) is None
    records.run(rq.PruneArchive(-1))
    assert records.count(tables.pieces) == records.count(tables.archived) == 0


def test_a_match_whose_players_turn_out_to_have_no_account_is_not_kept(records):
    records.run(rq.ArchiveMatch("m", NOW, [rq.LogPiece(0, 0, 1, b"log")]))
    records.archive("m", "ana", "bob")
    assert records.count(tables.pieces) == records.count(tables.archived) == 0


def test_a_crowded_private_match_is_in_a_bounded_number_of_lists(records):
    names = [f"p{chr(97 + it)}{it}" for it in range(MOST_PAIRED + 1)]
    records.register(*names, "ana")
    records.archive("m", *names, code="secret")
    assert records.count(tables.lists) == 6 * len(names)
    assert records.search(names[3]).total == records.search(names[3], names[3]).total == 1
    assert records.search("ana", names[3]).total == 0


def test_more_endings_than_a_millisecond_has_positions_keep_their_order(records, monkeypatch):
    monkeypatch.setattr(logs, "POSITIONS_A_MILLISECOND", 2)
    records.register("ana")
    for number in range(5):
        records.archive(f"m{number}", "ana")
    assert all_pages(records) == ["m4", "m3", "m2", "m1", "m0"]
