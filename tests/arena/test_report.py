import csv

from tictac.arena import report
from tictac.arena.report import BotStanding, ContestResults, Result
from tictac.client import Pairing, Standing, Tournament


def pairing(number, players, winners="", reason="win", **more):
    place = {"number": number, "round": 1, "table": 1, "match": f"m{number}", "phase": "finished"}
    return Pairing(**place | more, players=list(players), winners=list(winners), reason=reason)


def contest(pairings, points=(2, 1, 0.5), format="roundrobin"):
    rows = [Standing(rank=n + 1, name="abc"[n], points=it) for n, it in enumerate(points)]
    info = {"id": "t", "name": "", "game": "g", "organiser": "arena", "phase": "finished"}
    counts = {"round": 1, "rounds": 1, "entrants": 3}
    return Tournament(**info, **counts, format=format, standings=rows, matches=pairings)


def table(*pairings, **more):
    results, whole = ContestResults(), contest(list(pairings), **more)
    for it in pairings:
        results.add(contest([it]))
    return results.table(whole)


PLAYED = [
    pairing(1, "abc", "a", left={"c": "resign"}, faults={"c": "crashed"}),
    pairing(2, "bca", reason="draw"),
    pairing(3, "cab", reason="unfinished", left={"c": "timeout"}),
]


def test_a_forfeit_ranks_behind_a_loss():
    a, b, c = table(*PLAYED)
    assert [(it.bot, it.forfeits) for it in (a, b, c)] == [("a", 0), ("b", 0), ("c", 2)]
    assert a.rating > b.rating > c.rating
    assert a.replays == ["m1", "m2", "m3"]


def test_the_order_of_endings_changes_nothing():
    assert table(*PLAYED) == table(*PLAYED[::-1])


def test_equal_points_share_a_rank_only_in_a_round_robin():
    assert [row.rank for row in table(points=(1, 1, 1))] == [1, 1, 1]
    assert [row.rank for row in table(points=(1, 1, 1), format="swiss")] == [1, 2, 3]


def test_a_result_is_new_once_and_a_bye_is_none():
    results, bye = ContestResults(), pairing(4, "a", "a", "bye", match=None)
    assert [it.forfeits for it in results.add(contest([PLAYED[0], bye]))] == [{"c": "crashed"}]
    assert results.add(contest([pairing(1, "abc", "b", corrected=True)])) == []
    assert [it.winners for it in results.all()] == [["b"]]


def test_no_cell_is_a_formula_and_numbers_stay_numbers():
    text = report.as_csv([BotStanding(1, "=1+1", rating=-2.5, replays=["@a", "b"])])
    (row,) = csv.DictReader(text.splitlines())
    assert (row["bot"], row["rating"], row["replays"]) == ("'=1+1", "-2.5", "'@a b")


def test_a_bots_words_cannot_drive_the_terminal():
    result = Result(1, ["a", "b"], ["a"], "resign", {"b": "crashed: \x1b[2J\nx"}, "m")
    assert report.describe(result) == r"m  a v b: a won; b crashed: \u001b[2J\u000ax"


def test_a_bot_of_ours_keeps_its_name_unless_a_remote_one_has_it():
    results, whole = ContestResults({"a": "mine", "b": "c"}), contest([pairing(1, "bc", "b")])
    results.add(whole)
    assert [row.bot for row in results.table(whole)] == ["mine", "b", "c"]
