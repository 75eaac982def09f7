"""Finds mates in one, so that no bot misses one or walks into one."""

import chess


def mating_move(board: chess.Board) -> chess.Move | None:
    """A move that gives checkmate, if there is one."""
    king = board.king(not board.turn)
    assert king is not None
    lines = _queen_lines(king, board.occupied)
    near = lines | chess.BB_KNIGHT_ATTACKS[king]
    # Apart from castling and en passant, a check opens one of the king's lines or lands near it.
    for move in board.legal_moves:
        may_check = (
            chess.BB_SQUARES[move.from_square] & lines
            or chess.BB_SQUARES[move.to_square] & near
            or move.to_square == board.ep_square
            or board.is_castling(move)
        )
        if may_check and board.gives_checkmate(move):
            return move
    return None


def allows_mate(board: chess.Board, move: chess.Move) -> bool:
    """Whether the opponent can answer this move with checkmate."""
    board.push(move)
    mate = mating_move(board)
    board.pop()
    return mate is not None


def _queen_lines(square: chess.Square, occupied: chess.Bitboard) -> chess.Bitboard:
    return (
        chess.BB_DIAG_ATTACKS[square][occupied & chess.BB_DIAG_MASKS[square]]
        | chess.BB_RANK_ATTACKS[square][occupied & chess.BB_RANK_MASKS[square]]
        | chess.BB_FILE_ATTACKS[square][occupied & chess.BB_FILE_MASKS[square]]
    )
