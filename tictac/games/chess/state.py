"""A game of chess as one value, and the value after a move. A move never replays the game."""

from enum import StrEnum
from functools import lru_cache
from hashlib import blake2b

import chess
from msgspec import Struct

from tictac.games.chess.dead_positions import is_locked


class ChessEnding(StrEnum):
    """The ways in which a game ends on the board."""

    CHECKMATE = "checkmate"
    STALEMATE = "stalemate"
    MATERIAL = "insufficient material"
    DEAD = "dead position"
    REPETITION = "threefold repetition"
    FIFTY_MOVES = "the fifty-move rule"


class ChessState(Struct, frozen=True, omit_defaults=True):
    """The moves so far, and all that the next move needs to know of them."""

    start: str
    """The FEN of the first position."""
    moves: str
    """Every move in SAN, with a space between them."""
    fen: str
    origins: bytes
    """For each square with a piece, the square on which that piece began."""
    anchor: str
    """The FEN after the last capture or pawn move. No position before it can come again."""
    seen: tuple[int, ...]
    """A hash of each position from `anchor` to this one."""
    last: tuple[int, ...] = ()
    """The squares from and to which the last move went."""
    ending: ChessEnding | None = None

    @property
    def seat(self) -> int:
        """The seat that is to move: 0 for White."""
        return 0 if " w " in self.fen else 1

    def board(self) -> chess.Board:
        return _read(self.fen).copy(stack=False)

    def board_with_history(self) -> chess.Board:
        """The board, with the moves on its stack that matter for repetition."""
        board, moves = chess.Board(self.anchor), self.moves.split()
        for move in moves[len(moves) - len(self.seen) + 1 :]:
            board.push_san(move)
        return board


@lru_cache(1024)
def _read(fen: str) -> chess.Board:
    """A move needs its board several times, and a copy is far quicker than reading it again."""
    return chess.Board(fen)


def first_state(board: chess.Board) -> ChessState:
    fen = board.fen()
    seen = (_position_hash(fen),)
    return ChessState(fen, "", fen, bytes(chess.SQUARES), fen, seen, (), _ending(board, seen))


def next_state(state: ChessState, board: chess.Board, move: chess.Move) -> ChessState:
    """The state after a legal move. `board` is that of `state`, and the move is made on it."""
    origins = bytearray(state.origins)
    origins[move.to_square] = origins[move.from_square]
    if board.is_castling(move):
        corner = move.to_square + (1 if board.is_kingside_castling(move) else -2)
        origins[(move.from_square + move.to_square) // 2] = origins[corner]
    moves = f"{state.moves} {board.san_and_push(move)}".lstrip()
    fen = board.fen()
    anchor, earlier = (state.anchor, state.seen) if board.halfmove_clock else (fen, ())
    seen, last = (*earlier, _position_hash(fen)), (move.from_square, move.to_square)
    ending = _ending(board, seen)
    return ChessState(state.start, moves, fen, bytes(origins), anchor, seen, last, ending)


def _position_hash(fen: str) -> int:
    """Equal for positions that count as a repetition: those whose FENs differ only in counters.

    The library writes an en passant square only if the capture is legal, as that rule requires.
    """
    return int.from_bytes(blake2b(fen.rsplit(" ", 2)[0].encode(), digest_size=8).digest())


def _ending(board: chess.Board, seen: tuple[int, ...]) -> ChessEnding | None:
    if not any(board.legal_moves):
        return ChessEnding.CHECKMATE if board.is_check() else ChessEnding.STALEMATE
    if board.is_insufficient_material():
        return ChessEnding.MATERIAL
    if all(is_locked(board, color) for color in chess.COLORS):
        return ChessEnding.DEAD
    if seen.count(seen[-1]) >= 3:
        return ChessEnding.REPETITION
    return ChessEnding.FIFTY_MOVES if board.is_fifty_moves() else None
