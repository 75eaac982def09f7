import random

import chess
import pytest

from tests.games.chess.positions import CASTLING, PASSANT, PROMOTION, START, after, random_game
from tictac import Refusal
from tictac.games.chess.notation import NOT_A_MOVE, read_move
from tictac.games.chess.rules import Chess

PAWN_OR_BISHOP = "4k3/8/8/8/8/2n5/1P1B4/4K3 w - - 0 1"
ONLY_BISHOP = "4k3/8/8/8/8/2n5/3B3P/4K3 w - - 0 1"
ONLY_PAWN = "4k3/8/8/8/8/2n5/1P6/4KB2 w - - 0 1"
KNIGHTS = "4k3/8/8/8/8/5N2/8/1N2K3 w - - 0 1"
BISHOPS = "4k3/8/8/4B3/8/8/7P/4B1K1 w - - 0 1"
BLACK = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1"


def respelt(fen, text):
    state = after(fen=fen)
    return Chess().respell(state, state.seat, text)


@pytest.mark.parametrize(
    ("fen", "san", "spellings"),
    [
        (START, "e4", "e4|E4|e2e4|E2E4|e2-e4|e2 e4|e2 - e4|e2 to e4|e2,e4|e2\u2013e4|Pe4|♙e4|e4."),
        (START, "e4", "1. e4|1.e4|1 e4| e4 |e4!|e4!?|e4 ??|e4+|e4 (!)"),
        (BLACK, "e5", "1... e5|1...e5|1. ... e5|1… e5|...e5|♟\ufe0fe5"),
        (START, "Nf3", "Nf3|nf3|NF3|Ng1-f3|Ng1f3|Ngf3|N1f3|g1f3|♘f3|♞f3|N f3|Nxf3"),
        (START, "b4", "b4|B4|b2b4|B2B4|B2b4|b2-b4"),
        (START, "Nc3", "b1c3|B1c3|B1C3|nc3"),
        (CASTLING, "O-O", "O-O|0-0|o-o|OO|00|0 0|O\u2013O|O-O+|5. 0-0|e1g1|e1h1|Ke1-g1|Kg1|Kxh1"),
        (CASTLING, "O-O-O", "O-O-O|0-0-0|ooo|e1c1|e1a1"),
        (CASTLING.replace(" w ", " b "), "O-O-O", "0-0-0|e8c8|e8a8"),
        (PROMOTION, "e8=Q", "e8=Q|e8Q|e8q|e8(Q)|e8/Q|e8 Q|e7e8q|e7-e8=Q|e8=♕|E8=Q"),
        (PROMOTION, "exd8=B", "exd8=B|exd8b|ed8B|e7d8b|e7xd8(B)|exd=B"),
        (PASSANT, "exd6", "exd6|exd6 e.p.|exd6ep|exd6 (e.p.)|exd6 e.p.+|ed6|e:d6|e5d6|exd|ed|xd6"),
        (PAWN_OR_BISHOP, "bxc3", "bxc3|b2c3|b2xc3|Pxc3"),
        (PAWN_OR_BISHOP, "Bxc3", "Bxc3|Bc3|B\u00d7c3|Bc3:|d2c3|♗xc3|Bdc3"),
        (ONLY_BISHOP, "Bxc3", "bxc3|bc3|BXC3"),
        (ONLY_BISHOP, "Be3", "be3|BE3"),
        (ONLY_PAWN, "bxc3", "bc3|BXC3|bc"),
        (ONLY_PAWN, "Bb5+", "bb5|Bb5|Bb5#"),
        (KNIGHTS, "Nbd2", "Nbd2|nbd2|N1d2|Nb1d2|b1d2"),
        (BISHOPS, "B1c3", "B1c3|b1c3|Be1c3|e1c3"),
    ],
)
def test_every_spelling_is_stored_as_san(fen, san, spellings):
    typed = spellings.split("|")
    assert {text: respelt(fen, text) for text in typed} == dict.fromkeys(typed, san)


@pytest.mark.parametrize(
    ("fen", "text", "reason"),
    [
        (START, "e5", "Your pawn on e2 can't move to e5."),
        (START, "exd3", "Your pawn on e2 can't capture on d3."),
        (START, "Nf4", "None of your knights can move to f4."),
        (START, "Nd2", "You can't take your own pawn on d2."),
        (START, "e3e4", "You have no piece on e3."),
        (ONLY_BISHOP, "b2c3", "You have no piece on b2."),
        (START, "Ncd4", "You have no knight on the c-file."),
        (START, "e7e5", "The pawn on e7 is not yours. You play White."),
        (START, "e4=Q", "Only a pawn that reaches the last rank is promoted."),
        (PASSANT, "Qd4", "You have no queen."),
        (PASSANT, "d6", "You have no pawn on the d-file. To capture, type exd6."),
        (KNIGHTS, "Nd2", "More than one knight can do that. Type Nfd2 or Nbd2."),
        (PAWN_OR_BISHOP, "bc3", "That can be the pawn or the bishop. Type bxc3 or Bxc3."),
        (PAWN_OR_BISHOP, "BXC3", "That can be the pawn or the bishop. Type bxc3 or Bxc3."),
        (ONLY_PAWN, "Bxc3", "Your bishop on f1 can't move to c3. The pawn's move is bxc3."),
        (PROMOTION, "e8", "Say what the pawn becomes: e8=Q, e8=R, e8=B or e8=N."),
        (PROMOTION, "e7e8k", "Say what the pawn becomes: e8=Q, e8=R, e8=B or e8=N."),
        (PROMOTION, "Kd1", "Your king would be in check on d1."),
        ("4k3/4r3/8/8/8/8/4N3/4K3 w", "Nc3", "Your knight on e2 is pinned to your king."),
        ("1r2k3/8/8/8/8/2p5/1P1B4/1K6 w", "bxc3", "Your pawn on b2 is pinned to your king."),
        ("4k3/8/8/K2pP2r/8/8/8/8 w - d6", "exd6", "Your pawn on e5 can't capture on d6."),
        (
            "4k3/4r3/8/8/8/8/P7/4K3 w",
            "a3",
            "You are in check from the rook on e7, and that move leaves you in check.",
        ),
        (START, "O-O", "You can't castle: the bishop on f1 is in the way."),
        ("4k3/4r3/8/8/8/8/8/4K2R w K", "O-O", "You can't castle out of check."),
        ("4k3/5r2/8/8/8/8/8/4K2R w K", "e1g1", "You can't castle through check: f1 is attacked."),
        ("4k3/6r1/8/8/8/8/8/4K2R w K", "O-O", "You can't castle into check."),
        (
            "4k3/8/8/8/8/8/8/R3K2R w K",
            "O-O-O",
            "You can't castle queenside any more: the king or that rook has left its square.",
        ),
    ],
)
def test_a_refusal_says_why(fen, text, reason):
    assert respelt(fen, text) == Refusal(reason)


@pytest.mark.parametrize(
    "text", ["", "--", "0000", "Z0", "e9", "N", "Q@e4", "e4 e5 Nf3", "e4" * 99]
)
def test_what_is_no_move_gets_examples(text):
    assert respelt(START, text) == NOT_A_MOVE


@pytest.mark.parametrize(
    "fen", [START, CASTLING, "1B1B2k1/P6p/1B1B4/8/2q1q2b/8/1p2q2P/6KR w - - 0 1"]
)
def test_each_legal_move_is_read_from_what_the_library_writes(fen):
    for _, board in random_game(1, fen, plies=50):
        for move in list(board.legal_moves):
            for text in (board.san(move), board.lan(move), move.uci()):
                assert read_move(board, text) == move, (board.fen(), text)


def test_any_text_is_a_legal_move_or_a_refusal():
    chance = random.Random(1)
    parts = [*"KQRBNPbbx-=+O0 .", *chess.FILE_NAMES, *chess.RANK_NAMES, *chess.SQUARE_NAMES]
    for _, board in random_game(2, plies=100):
        for _ in range(50):
            found = read_move(board, "".join(chance.choices(parts, k=chance.randint(1, 4))))
            assert isinstance(found, Refusal) or found in list(board.legal_moves)
