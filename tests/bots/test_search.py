import random

import pytest

from tests.matches.games import Heap, Nim
from tictac import Action, Chance, Refusal
from tictac.bots import thinker
from tictac.bots.puzzle import Puzzle
from tictac.bots.search import best_move
from tictac.games.tictactoe import TicTacToe


def search(game, state, playouts=1500):
    return best_move(game, state, game.turn(state)[0], random.Random(1), 60, playouts)


@pytest.mark.parametrize(
    ("state", "moves"),
    [("XX.OO....", "3"), ("XX..O....", "3"), ("X...O...X", "2468"), ("XOXXOOOX.", "9")],
    ids=["wins", "blocks", "avoids a fork", "has no choice"],
)
def test_tic_tac_toe(state, moves):
    assert search(TicTacToe(), state) in moves


@pytest.mark.parametrize(("stones", "move"), [(4, "1"), (5, "2"), (7, "1"), (8, "2")])
def test_in_nim_it_leaves_a_multiple_of_three(stones, move):
    assert search(Nim(), Heap(stones, Chance(), (1, 0))) == move


def test_among_three_it_plays_for_itself():
    assert search(Nim(), Heap(2, Chance(), (2, 0, 1))) == "2"


def test_a_game_that_never_ends_still_gets_a_move():
    class Endless(Nim):
        def outcome(self, state):
            return None

    assert search(Endless(), Heap(5, Chance(), (0, 1)), playouts=5) in "12"


def test_with_no_time_there_is_no_move():
    assert best_move(TicTacToe(), "." * 9, 0, random.Random(1), 0, 1000) is None


def test_a_game_that_refuses_its_own_moves_is_named():
    class Contrary(Nim):
        def evaluate(self, state, seat, move):
            return Refusal("No.")

    with pytest.raises(ValueError, match="nim lists the move"):
        search(Contrary(), Heap(5, Chance(), (0, 1)))


def test_a_game_with_no_bot_of_its_own_is_searched_only_if_the_state_was_given(monkeypatch):
    monkeypatch.setattr(thinker, "SEARCH_SECONDS", 60)
    monkeypatch.setattr(thinker, "SEARCH_PLAYOUTS", 50)
    game, state = Nim(), Heap(2, Chance(), (0, 1))
    told = ("nim", 0, game.view(state, 0), [Action("1"), Action("2")])
    assert thinker.solve({"nim": game}, Puzzle(*told, game.encode(state))) == "2"
    assert thinker.solve({"nim": game}, Puzzle(*told)) is None
