"""Positions for the tests of chess."""

import random

import chess

from tictac import Refusal, Setup
from tictac.games.chess.rules import Chess

START = chess.STARTING_FEN
CASTLING = "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1"
PROMOTION = "3r4/4P3/8/8/8/k7/8/4K3 w - - 0 1"
PASSANT = "4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 2"
WALL = "4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w - - 0 1"


def after(moves="", fen=START):
    """The state after these moves, which must be legal."""
    game = Chess()
    state = game.setup(Setup({"fen": fen}))
    for move in moves.split():
        assert state.ending is None, move
        state = game.evaluate(state, state.seat, move)
        assert not isinstance(state, Refusal), (move, state)
    return state


def random_game(seed, fen=START, plies=400):
    """Each state of a random game, with the library's own board for it, history included."""
    game, state, board, chance = Chess(), after(fen=fen), chess.Board(fen), random.Random(seed)
    for _ in range(plies):
        yield state, board
        if state.ending is not None:
            return
        move = chance.choice(list(board.legal_moves))
        state = game.evaluate(state, state.seat, move.uci())
        board.push(move)
