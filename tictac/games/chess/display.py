"""What players see: the board, the caption, and the moves that they are offered."""

from functools import lru_cache

import chess

from tictac import Action, Board, Mark, Piece, Pos, Score, View
from tictac.games.chess.state import ChessEnding, ChessState

SIDES = ("White", "Black")
BOARD = Board(
    cols=8,
    rows=8,
    style="checkered",
    col_names=tuple(chess.FILE_NAMES),
    row_names=tuple(reversed(chess.RANK_NAMES)),
    far_seats=(1,),
)
PLACES = tuple(Pos(chess.square_file(it), 7 - chess.square_rank(it)) for it in chess.SQUARES)
_POINTS = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9}
_PROMOTION_ORDER = (None, chess.QUEEN, chess.KNIGHT, chess.ROOK, chess.BISHOP)


def view_of(state: ChessState) -> View:
    board = state.board()
    marks = [Mark(PLACES[square]) for square in state.last]
    if board.is_check() and (king := board.king(board.turn)) is not None:
        marks.append(Mark(PLACES[king], "alert", label="in check"))
    return View(
        status={"fen": state.fen},
        board=BOARD,
        pieces=[
            _piece(state.origins[square], square, piece.piece_type, piece.color)
            for square, piece in board.piece_map().items()
        ],
        caption=_caption(state, board.is_check()),
        scores=_material_lead(board),
        marks=marks,
    )


def actions_of(board: chess.Board) -> list[Action]:
    """Every legal move in SAN. The promotions of one pawn differ in their labels."""
    moves = sorted(board.legal_moves, key=lambda move: _PROMOTION_ORDER.index(move.promotion))
    return [
        Action(
            board.san(move),
            label=chess.piece_name(move.promotion).title() if move.promotion else "",
            origin=PLACES[move.from_square],
            to=PLACES[move.to_square],
            picture=_picture(move.promotion, board.turn) if move.promotion else "",
        )
        for move in moves
    ]


@lru_cache(maxsize=2048)
def _piece(origin: int, square: chess.Square, kind: chess.PieceType, color: chess.Color) -> Piece:
    return Piece(
        id=f"p{origin}",
        pos=PLACES[square],
        glyph=chess.Piece(kind, color).symbol(),
        seat=0 if color == chess.WHITE else 1,
        color="#f6f5f0" if color == chess.WHITE else "#1c1c1e",
        label=f"{chess.COLOR_NAMES[color]} {chess.piece_name(kind)}",
        picture=_picture(kind, color),
    )


def _picture(kind: chess.PieceType, color: chess.Color) -> str:
    return f"{chess.COLOR_NAMES[color]}-{chess.piece_name(kind)}.svg"


def _caption(state: ChessState, check: bool) -> str:
    """What has just happened. It stays true if the match then ends by resignation or on time."""
    mover, waiter = SIDES[1 - state.seat], SIDES[state.seat]
    if not state.moves:
        return f"{waiter} moves first."
    played = f"{mover} played {state.moves.rpartition(' ')[2]}."
    if state.ending is ChessEnding.CHECKMATE:
        return f"{played} Checkmate: {mover} wins."
    if state.ending is ChessEnding.DEAD:
        return f"{played} Draw by dead position: neither side can ever mate."
    if state.ending is not None:
        return f"{played} Draw by {state.ending}."
    return f"{played} {waiter} is in check." if check else played


def _material_lead(board: chess.Board) -> list[Score]:
    """By how many pawns' worth a side is ahead, if one is."""
    white, black = (
        sum(points * board.pieces_mask(kind, color).bit_count() for kind, points in _POINTS.items())
        for color in (chess.WHITE, chess.BLACK)
    )
    lead = Score("Material", f"+{abs(white - black)}", seat=0 if white > black else 1)
    return [] if white == black else [lead]
