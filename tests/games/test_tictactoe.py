from collections import Counter
from functools import cache

import pytest

from tictac import Pos, Refusal, Setup
from tictac.games.tictactoe import TicTacToe

GAME = TicTacToe()


def after(moves):
    state = GAME.setup(Setup())
    for move in moves:
        state = GAME.evaluate(state, GAME.turn(state)[0], GAME.parse(move))
    return state


@cache
def endings(state):
    """How many games from here each set of winners has."""
    if (outcome := GAME.outcome(state)) is not None:
        return Counter([tuple(outcome.winners)])
    (seat,) = GAME.turn(state)
    moves = [GAME.parse(action.move) for action in GAME.legal_moves(state, seat)]
    return sum((endings(GAME.evaluate(state, seat, move)) for move in moves), Counter())


def test_the_rules_give_the_known_totals():
    totals = endings(after(""))
    assert totals == {(0,): 131_184, (1,): 77_904, (): 46_080}
    assert totals.total() == 255_168
    assert endings.cache_info().currsize == 5_478


@pytest.mark.parametrize("cell", range(9))
def test_a_number_a_row_and_column_and_a_click_name_the_same_cell(cell):
    row, column = divmod(cell, 3)
    state = after([f"{row + 1} {column + 1}"])
    assert state == after([str(cell + 1)])
    assert GAME.view(state, None).status["board"].replace("/", "").index("X") == cell
    assert [piece.pos for piece in GAME.view(state, None).pieces] == [Pos(column, row)]
    assert list(GAME.legal_moves(after(""), 0))[cell].to == Pos(column, row)


@pytest.mark.parametrize("text", ["0", "10", "-1", "x", "1 4", "0 1", "1 1 1", "5.0", "²"])
def test_anything_else_is_an_illegal_move(text):
    assert GAME.parse(text).code == "illegal_move"


def test_a_taken_cell_is_refused():
    assert GAME.evaluate(after("5"), 1, GAME.parse("5")) == Refusal("Cell 5 is taken.")


@pytest.mark.parametrize(
    ("moves", "earned"),
    [
        ("1524", []),
        ("123546879", []),
        ("1253679", []),
        ("12539", [(0, "Hat trick")]),
        ("14253", [(0, "Hat trick"), (0, "Outsider")]),
        ("142596", [(1, "Hat trick"), (1, "Underdog")]),
        ("123476985", [(0, "Crossfire")]),
    ],
)
def test_achievements(moves, earned):
    assert [(feat.seat, feat.title) for feat in GAME.achievements(after(moves))] == earned
