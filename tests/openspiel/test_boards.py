import random

import pytest

from tictac import Pos, Setup
from tictac.openspiel.boards import LAYOUTS
from tictac.plugins import configure
from tictac.testing import FakeTable


def owners(view):
    return {piece.pos: piece.seat for piece in view.pieces}


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_move_leaves_and_reaches_the_cells_that_it_names(games, name):
    game, chance = games[name], random.Random(1)
    state = game.start(game.setup(Setup()), 2)
    board = game.view(state, 0).board
    for _ in range(200):
        if game.outcome(state):
            break
        (seat,) = game.turn(state)
        before, action = game.view(state, seat), chance.choice(list(game.legal_moves(state, seat)))
        state = game.evaluate(state, seat, action.move)
        after = game.view(state, seat)
        assert after.board == board
        if action.move.lower() != "pass":
            assert owners(before).get(action.to) != seat == owners(after)[action.to]
        if action.origin is not None:
            assert owners(before)[action.origin] == seat != owners(after).get(action.origin)


def test_chess_is_drawn_from_whites_side_and_castling_moves_the_king(games):
    table = FakeTable(games["chess"])
    for move in ("e4", "e5", "Nf3", "Nf6", "Bc4", "Bc5"):
        table.play(table.turn[0], move)
    assert table.drawing().splitlines()[7:9] == ["1  ♖ ♘ ♗ ♕ ♔ . . ♖", "   a b c d e f g h"]
    castling = next(it for it in games["chess"].legal_moves(table.state, 0) if it.move == "O-O")
    assert (castling.origin, castling.to) == (Pos(4, 7), Pos(6, 7))


def test_the_board_follows_the_operators_parameters(games):
    configure(games, {("go", "board_size"): "9"})
    board = FakeTable(games["go"]).view().board
    assert (board.rows, "".join(board.col_names)) == (9, "abcdefghj")
