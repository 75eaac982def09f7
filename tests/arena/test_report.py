import csv

from tictac.arena import report
from tictac.arena.standings import Result, Standing


def test_no_cell_is_a_formula_and_numbers_stay_numbers():
    text = report.as_csv([Standing(bot="=1+1", rating=-2.5, replays=["@a", "b"])])
    (row,) = csv.DictReader(text.splitlines())
    assert (row["bot"], row["rating"], row["replays"]) == ("'=1+1", "-2.5", "'@a b")


def test_a_bots_words_cannot_drive_the_terminal():
    result = Result(1, ("a", "b"), ["a"], "resign", {"b": "crashed: \x1b[2J\nx"}, "m")
    assert report.describe(result) == r"m  a v b: a won; b crashed: \u001b[2J\u000ax"
    assert report.log_entry("m", "", "\x1b[2J\ntwo") == "== Match m\n\\u001b[2J\ntwo"
