import itertools
import random

import pytest

from tests.matches.games import Heap, Nim
from tictac import Action, Chance, Game, Outcome, Refusal, View
from tictac.bots import playouts, worker
from tictac.bots import search as searching
from tictac.bots.requests import MoveRequest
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


class Trap(Game[tuple, str]):
    """Seat 0 picks one of 30 doors. Behind all but the last, one of seat 1's 30 replies wins.

    Every other reply there loses, and the last door draws. So random play prefers the traps.
    """

    name = "trap"

    def setup(self, setup):
        return ()

    def turn(self, state):
        return (len(state),)

    def legal_moves(self, state, seat):
        return [Action(str(number)) for number in range(30)]

    def play(self, state, seat, move):
        return (*state, move)

    def outcome(self, state):
        if len(state) < 2:
            return None
        return Outcome() if state[0] == "29" else Outcome([int(state[1] == "17")])

    def view(self, state, seat):
        return View()


@pytest.mark.parametrize("playouts", [0, 1, 100])
def test_however_few_the_playouts_it_takes_a_win_and_avoids_a_loss(playouts):
    assert search(Trap(), ("3",), playouts) == "17"
    assert search(Trap(), (), playouts) == "29"


def test_it_keeps_time_back_to_avoid_a_loss(monkeypatch):
    ticks = itertools.count()
    for module in (searching, playouts):
        monkeypatch.setattr(module, "monotonic", lambda: next(ticks))
    assert best_move(Trap(), (), 0, random.Random(1), 600, 10**6) == "29"
    assert next(ticks) < 610


def test_when_every_move_allows_a_loss_it_still_moves():
    doors = [Action("1"), Action("2")]
    assert best_move(Trap(), (), 0, random.Random(1), 60, 10, doors) in ("1", "2")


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
    monkeypatch.setattr(worker, "SEARCH_PLAYOUTS", 50)
    game, state = Nim(), Heap(2, Chance(), (0, 1))
    told = ("nim", 0, game.view(state, 0), [Action("1"), Action("2")])
    assert (
        worker.find_move({"nim": game}, MoveRequest(*told, game.encode(state), seconds=60)) == "2"
    )
    assert worker.find_move({"nim": game}, MoveRequest(*told)) is None
