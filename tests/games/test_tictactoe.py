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
    """For each set of winners, how many ways of playing on from this state end with it."""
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


@cache
def results(state, bot):
    """Every set of winners that is possible against the bot, for any opponent and any Chance."""
    if (outcome := GAME.outcome(state)) is not None:
        return {tuple(outcome.winners)}
    (seat,) = GAME.turn(state)
    actions = list(GAME.legal_moves(state, seat))
    if seat == bot:
        view = GAME.view(state, seat)
        actions = {GAME.suggest(view, seat, actions, Favouring(action)) for action in actions}
    states = [GAME.evaluate(state, seat, GAME.parse(action.move)) for action in actions]
    return set().union(*(results(following, bot) for following in states))


class Favouring:
    """Stands in for a Chance, and shuffles one action to the front."""

    def __init__(self, favourite):
        self.shuffled = lambda actions: sorted(actions, key=lambda it: it != favourite)


@pytest.mark.parametrize("bot", [0, 1])
def test_the_strong_bot_never_loses(bot):
    assert results(after(""), bot) == {(), (bot,)}


def test_the_strong_bot_wins_at_once_when_it_can():
    state = after("125479")
    actions = list(GAME.legal_moves(state, 0))
    for action in actions:
        assert GAME.suggest(GAME.view(state, 0), 0, actions, Favouring(action)).move == "3"
