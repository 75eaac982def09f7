"""Proofs that a side can't give checkmate by any series of legal moves.

Each proof is sound but not complete: where none is found, the side counts as able to mate.
"""

from collections.abc import Callable

import chess

LONGEST_LINE = 12
"""The most half-moves for which forced play is followed."""
MOST_POSITIONS = 100
"""The most positions that are visited while following it."""


def cannot_mate(board: chess.Board, color: chess.Color) -> bool:
    """Whether every line soon ends without this side's mate, or leaves it unable to give one."""
    waiting = [(board, 0)]
    for _ in range(MOST_POSITIONS):
        position, depth = waiting.pop()
        if position.is_checkmate():
            if position.turn != color:
                return False
        elif not (position.has_insufficient_material(color) or is_locked(position, color)):
            if depth == LONGEST_LINE:
                return False
            waiting += [(_after(position, move), depth + 1) for move in position.legal_moves]
        if not waiting:
            return True
    return False


def is_locked(board: chess.Board, color: chess.Color) -> bool:
    """Whether no pawn can ever move or be taken, and this side can never give check.

    It knows kings, pawns and bishops. While the pawns stand still, each king and bishop stays in a
    region that the pawns mark out. If nothing in those regions lets a pawn capture or be captured,
    the pawns do stand still for ever. Only a bishop could then give check.
    """
    if board.knights or board.rooks or board.queens or not board.pawns:
        return False
    white, black = (board.pieces_mask(chess.PAWN, side) for side in (chess.WHITE, chess.BLACK))
    if (chess.shift_up(white) | chess.shift_down(black)) & ~board.pawns:
        return False
    if board.has_legal_en_passant():
        return False
    pawns = {chess.WHITE: white, chess.BLACK: black}
    guarded = {chess.WHITE: _beside(white << 8), chess.BLACK: _beside(black >> 8)}
    kings, bishops = {}, {}
    for side in chess.COLORS:
        own, theirs, unsafe = pawns[side], pawns[not side], guarded[not side]
        kings[side] = _region(board.pieces_mask(chess.KING, side), _king_steps, own | unsafe)
        bishops[side] = _region(board.pieces_mask(chess.BISHOP, side), _diagonal_steps, own)
        if (kings[side] | bishops[side]) & theirs or (own | bishops[side]) & unsafe:
            return False
    return not bishops[color] & kings[not color]


def _after(board: chess.Board, move: chess.Move) -> chess.Board:
    board = board.copy(stack=False)
    board.push(move)
    return board


def _region(
    squares: chess.Bitboard,
    steps: Callable[[chess.Bitboard], chess.Bitboard],
    closed: chess.Bitboard,
) -> chess.Bitboard:
    """These squares, and all that steps lead to from them without entering a closed one."""
    while more := steps(squares) & ~closed & ~squares:
        squares |= more
    return squares


def _beside(squares: chess.Bitboard) -> chess.Bitboard:
    return chess.shift_left(squares) | chess.shift_right(squares)


def _diagonal_steps(squares: chess.Bitboard) -> chess.Bitboard:
    return _beside(chess.shift_up(squares) | chess.shift_down(squares))


def _king_steps(squares: chess.Bitboard) -> chess.Bitboard:
    row = squares | _beside(squares)
    return row | chess.shift_up(row) | chess.shift_down(row)
