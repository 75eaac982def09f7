import random

import chess
import pytest

from tests.games.chess.positions import START, WALL
from tictac.games.chess.dead_positions import cannot_mate, is_locked


@pytest.mark.parametrize(
    ("fen", "able"),
    [
        (START, "wb"),
        ("4k3/8/8/8/8/8/8/3QK3 w", "w"),
        ("4k3/4p3/8/8/8/8/8/3NK3 w", "wb"),
        ("3qk3/8/8/8/8/8/8/3NK3 w", "b"),
        ("3rk3/8/8/8/8/8/8/3BK3 w", "b"),
        ("3nk3/8/8/8/8/8/8/3BK3 w", "wb"),
        ("4k3/8/8/8/8/8/8/2NNK3 w", "w"),
        (WALL, ""),
        ("2b1k3/8/8/1p1p1p1p/1P1P1P1P/8/8/2B1K3 w", ""),
        ("4k3/8/8/1p1p1p1p/1P1P1P1P/8/8/3BK3 w", "wb"),
        ("4k3/8/8/p1p1p3/P1P1P3/8/8/4K3 w", "wb"),
        ("4k3/8/8/p1p1p1p1/P1P1P1P1/8/7P/4K3 w", "wb"),
        ("8/8/8/p1p1p1p1/P1P1P1P1/8/k7/4K3 w", "wb"),
        ("4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/3NK3 w", "wb"),
        ("7k/6Q1/8/8/8/8/p7/4K3 b", "b"),
        ("7k/6Q1/8/8/8/8/8/4K3 b", ""),
    ],
    ids=[
        "the start",
        "a bare king",
        "a knight mates behind a pawn",
        "a knight can't mate behind a queen",
        "a bishop can't mate behind a rook",
        "a bishop mates behind a knight",
        "two knights",
        "a wall",
        "a wall with bishops behind it",
        "a bishop that can take a pawn",
        "a wall with a gap",
        "a pawn that can move",
        "a king beyond the wall",
        "a knight that jumps the wall",
        "the queen must be taken",
        "the last piece must be taken",
    ],
)
def test_who_can_still_mate(fen, able):
    board = chess.Board(fen)
    assert board.is_valid()
    assert [not cannot_mate(board, it) for it in chess.COLORS] == ["w" in able, "b" in able]


def test_en_passant_opens_a_wall():
    wall = "4k3/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/8/4K3 w - "
    assert is_locked(chess.Board(wall + "-"), chess.WHITE)
    assert not is_locked(chess.Board(wall + "c6"), chess.WHITE)


def test_in_random_play_from_a_locked_position_no_pawn_changes_and_no_check_is_given():
    chance, locked = random.Random(1), 0
    for _ in range(1500):
        board = chess.Board.empty()
        for file in range(chance.randrange(2), 8, 2):
            square = chess.square(file, chance.choice([3, 3, 3, 3, 2, 4]))
            board.set_piece_at(square, chess.Piece.from_symbol("P"))
            board.set_piece_at(square + 8, chess.Piece.from_symbol("p"))
        empty = list(chess.SquareSet(~board.occupied & chess.BB_ALL))
        pieces = "Kk" + chance.choice(["", "B", "b", "Bb"])
        for symbol, square in zip(pieces, chance.sample(empty, len(pieces)), strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(symbol))
        if not (board.is_valid() and is_locked(board, chess.WHITE)):
            continue
        locked, pawns = locked + 1, board.pawns
        for _ in range(40):
            if moves := list(board.legal_moves):
                assert not any(pawns & (1 << it.from_square | 1 << it.to_square) for it in moves)
                board.push(chance.choice(moves))
                assert board.turn == chess.WHITE or not board.is_check()
    assert locked > 30
