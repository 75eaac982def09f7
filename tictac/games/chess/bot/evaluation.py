"""What our own search thinks a position is worth, in hundredths of a pawn."""

import chess

VALUES = (0, 100, 310, 325, 500, 920, 0)
"""By piece type."""
_ENDGAME = 1350
"""A king comes out once the other side's pieces, pawns apart, are worth no more than this."""
_SHELTER = (20, 30, 20, -10, 0, -10, 35, 20)
"""What a king on its first rank gains, by file."""


class Evaluation:
    """A worth for each piece on each square, chosen for the position where a search starts."""

    def __init__(self, board: chess.Board) -> None:
        self._worth = {color: _tables(board, color) for color in chess.COLORS}

    def score(self, board: chess.Board) -> int:
        """By how much the side to move is ahead."""
        return sum(
            self._worth[it.color][it.piece_type][square] * (1 if it.color == board.turn else -1)
            for square, it in board.piece_map().items()
        )

    def gain(self, board: chess.Board, move: chess.Move) -> int:
        """What a move adds to the mover's score."""
        own, theirs = self._worth[board.turn], self._worth[not board.turn]
        origin, to = move.from_square, move.to_square
        piece = board.piece_type_at(origin) or chess.PAWN
        gain = own[move.promotion or piece][to] - own[piece][origin]
        if taken := board.piece_type_at(to):
            return gain + theirs[taken][to]
        if piece == chess.PAWN and to == board.ep_square:
            return gain + theirs[chess.PAWN][to + (-8 if board.turn == chess.WHITE else 8)]
        if piece == chess.KING and abs(to - origin) == 2:
            corner = to + (1 if to > origin else -2)
            return gain + own[chess.ROOK][(origin + to) // 2] - own[chess.ROOK][corner]
        return gain


def _tables(board: chess.Board, color: chess.Color) -> dict[chess.PieceType, list[int]]:
    """Each piece's worth by square. In an ending, the stronger king walks towards the other."""
    own, theirs = _pieces_worth(board, color), _pieces_worth(board, not color)
    endgame = theirs <= _ENDGAME
    hunted = board.king(not color) if endgame and own >= theirs + 400 else None
    tables: dict[chess.PieceType, list[int]] = {piece: [] for piece in chess.PIECE_TYPES}
    for square in chess.SQUARES:
        file, rank = chess.square_file(square), chess.square_rank(square)
        for piece, bonus in _bonuses(file, rank if color else 7 - rank, endgame).items():
            tables[piece].append(VALUES[piece] + bonus)
        if hunted is not None:
            tables[chess.KING][square] = -10 * chess.square_manhattan_distance(square, hunted)
        elif theirs >= own + 400 and not own:  # A lone king is mated at the edge.
            tables[chess.KING][square] = 25 * (min(file, 7 - file) + min(rank, 7 - rank))
    return tables


def _bonuses(file: int, rank: int, endgame: bool) -> dict[chess.PieceType, int]:
    """What each piece gains on a square. `rank` counts from the piece's own side."""
    inward = min(file, 7 - file)
    centre = inward + min(rank, 7 - rank)
    undeveloped = 15 if rank == 0 else 0
    advance = min(rank - 1, 2) * (0, -2, 3, 14)[inward] + max(rank - 4, 0) * 25
    return {
        chess.PAWN: 4 * rank * rank if endgame else advance,
        chess.KNIGHT: 9 * centre - 25 - undeveloped,
        chess.BISHOP: 4 * centre - undeveloped,
        chess.ROOK: 3 * inward + (20 if rank == 6 else 0),
        chess.QUEEN: 2 * centre if endgame else centre - (8 if rank > 1 else 0),
        chess.KING: 10 * centre if endgame else _SHELTER[file] - 30 * rank,
    }


def _pieces_worth(board: chess.Board, color: chess.Color) -> int:
    pieces = (chess.KNIGHT, chess.BISHOP, chess.ROOK, chess.QUEEN)
    return sum(VALUES[piece] * board.pieces_mask(piece, color).bit_count() for piece in pieces)
