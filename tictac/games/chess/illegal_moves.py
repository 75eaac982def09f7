"""Sentences that tell a player why a move is not legal."""

import chess


def why_illegal(
    board: chess.Board,
    piece: chess.PieceType | None,
    origins: chess.Bitboard,
    targets: chess.Bitboard,
) -> str:
    """Why no piece of this type on `origins` may go to `targets`. With no type, one origin."""
    own = board.occupied_co[board.turn]
    pieces = origins & (board.pieces_mask(piece, board.turn) if piece else own)
    if not pieces:
        return _why_missing(board, piece, origins)
    if not targets & ~own:
        return f"You can't take your own {_called(board, chess.lsb(targets))}."
    if move := next(board.generate_pseudo_legal_moves(pieces, targets & ~own), None):
        return _why_unsafe(board, move)
    if pieces.bit_count() == 1:
        subject = f"Your {_called(board, chess.lsb(pieces))} can't"
    else:
        subject = f"None of your {chess.piece_name(piece or chess.PAWN)}s{_where(origins)} can"
    verb = "move to" if piece != chess.PAWN or _shares_file(pieces, targets) else "capture on"
    return f"{subject} {verb} {_place(targets)}."


def why_no_castling(board: chess.Board, long: bool) -> str:
    rank = 0 if board.turn == chess.WHITE else 7
    king, rook = chess.square(4, rank), chess.square(0 if long else 7, rank)
    if not board.clean_castling_rights() & chess.BB_SQUARES[rook]:
        side = "queenside" if long else "kingside"
        return f"You can't castle {side} any more: the king or that rook has left its square."
    if between := chess.between(king, rook) & board.occupied:
        return f"You can't castle: the {_called(board, chess.lsb(between))} is in the way."
    if board.is_check():
        return "You can't castle out of check."
    crossed = king + (-1 if long else 1)
    if board.is_attacked_by(not board.turn, crossed):
        return f"You can't castle through check: {chess.square_name(crossed)} is attacked."
    return "You can't castle into check."


def _why_missing(board: chess.Board, piece: chess.PieceType | None, origins: chess.Bitboard) -> str:
    if origins.bit_count() == 1 and origins & board.occupied_co[not board.turn]:
        side = chess.COLOR_NAMES[board.turn].title()
        return f"The {_called(board, chess.lsb(origins))} is not yours. You play {side}."
    return f"You have no {chess.piece_name(piece) if piece else 'piece'}{_where(origins)}."


def _why_unsafe(board: chess.Board, move: chess.Move) -> str:
    if board.piece_type_at(move.from_square) == chess.KING:
        return f"Your king would be in check on {chess.square_name(move.to_square)}."
    if not board.pin_mask(board.turn, move.from_square) & chess.BB_SQUARES[move.to_square]:
        return f"Your {_called(board, move.from_square)} is pinned to your king."
    checkers = " and the ".join(_called(board, square) for square in board.checkers())
    return f"You are in check from the {checkers}, and that move leaves you in check."


def _called(board: chess.Board, square: chess.Square) -> str:
    name = chess.piece_name(board.piece_type_at(square) or chess.PAWN)
    return f"{name} on {chess.square_name(square)}"


def _shares_file(one: chess.Bitboard, other: chess.Bitboard) -> bool:
    return any(one & file and other & file for file in chess.BB_FILES)


def _where(squares: chess.Bitboard) -> str:
    return f" on {_place(squares)}" if squares.bit_count() <= 8 else ""


def _place(squares: chess.Bitboard) -> str:
    """The name of one square, one file or one rank."""
    name = chess.square_name(chess.lsb(squares))
    if squares in chess.BB_FILES:
        return f"the {name[0]}-file"
    return f"rank {name[1]}" if squares in chess.BB_RANKS else name
