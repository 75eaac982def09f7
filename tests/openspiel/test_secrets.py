import re

import pytest

from tictac.openspiel.help import WITH_SECRETS
from tictac.plugins import configure
from tictac.testing import FakeTable


def leduc_cards(table, name):
    return re.search(r"Cards \(.*\): \S+ (.*)", table.view(name).text)[1].split()


def play(table, *moves):
    for move in moves:
        table.play(table.turn[0], move)
    return table


def test_folded_cards_stay_hidden_between_hands_and_after_the_match(games):
    table = play(FakeTable(games["repeated_leduc_poker"]), "Raise", "Fold")
    for _ in range(2):
        (own, other), (hidden, bobs) = leduc_cards(table, "ana"), leduc_cards(table, "bob")
        assert own.isdigit() and bobs.isdigit() and other == hidden == "?"
        table.attempt("ana", "resign")
    assert leduc_cards(table, None) == ["?", "?"]


def test_a_showdown_shows_the_cards_of_those_who_stayed(games):
    game = games["repeated_leduc_poker"]
    configure({game.name: game}, {(game.name, "players"): "3"})
    table = play(FakeTable(game), "Raise", "Fold", "Call", "Call", "Call")
    assert [card == "?" for card in leduc_cards(table, "ana")] == [False, True, False]


def test_universal_poker_shows_the_board_and_only_a_showdown(games):
    table = play(FakeTable(games["universal_poker"]), "#1", "#1")
    assert re.search(r"\[Public: \w\w]", table.view("ana").text)
    assert table.view().text == ""
    play(table, "#1", "#1")
    assert len(re.findall(r"\[Shown by \d: \w\w]", table.view().text)) == 2

    folded = play(FakeTable(games["universal_poker"]), "#2", "#0")
    assert not re.search("Private|Shown|ACPC", folded.view().text)
    assert len(re.findall("Private|Shown|ACPC", folded.view("ana").text)) == 1


def test_each_game_with_secrets_says_what_is_shown(games, pyspiel):
    kinds = {it.short_name: it.information.name for it in pyspiel.registered_games()}
    assert {name for name in games if kinds[name] == "IMPERFECT_INFORMATION"} == WITH_SECRETS
    assert all(re.search("match ends|showdown", games[name].help) for name in WITH_SECRETS)


@pytest.mark.parametrize("name", ["phantom_ttt", "phantom_ttt_ir", "dark_hex", "dark_hex_ir"])
def test_a_failed_try_that_others_can_count_is_in_the_help(games, name):
    FakeTable(games[name]).expect("ana> #4\nbob> #4\nana< … seq=3 … turn=bob …")
    assert "Others can tell how many of your tries" in games[name].help
