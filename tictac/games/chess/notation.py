"""Reads a move in any of the notations that players type."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import chess

from tictac import Refusal
from tictac.games.chess.illegal_moves import why_illegal, why_no_castling

LONGEST = 40
"""No move has more characters than this, even with its number and remarks."""
NOT_A_MOVE = Refusal(
    "That is not a chess move. Type one such as e4, Nf3, exd5, O-O or e8=Q, or its squares: g1f3."
)

_PLAIN = str.maketrans(
    "♔♕♖♗♘♙♚♛♜♝♞♟:\N{MULTIPLICATION SIGN}\N{EN DASH}\N{EM DASH}\N{NON-BREAKING HYPHEN}"
    "\N{MINUS SIGN},>→",
    "KQRBNPKQRBNPxx-------",
    "\N{VARIATION SELECTOR-15}\N{VARIATION SELECTOR-16}",
)
_number = re.compile(r"^\s*([1-9][0-9]*[.…\s]|[.…])[.…\s]*")
_filler = re.compile(r"\bto\b|\s", re.IGNORECASE)
_remarks = re.compile(r"([-+#!?†‡.x]|\(?e\.?p\b\.?\)?|\([!?]+\))+$", re.IGNORECASE)
_castling = re.compile(r"[o0]-?[o0](?P<long>-?[o0])?", re.IGNORECASE).fullmatch
_after_piece = re.compile(
    r"(?P<file>[a-h])??(?P<rank>[1-8])??[-x]*(?P<to_file>[a-h])(?P<to_rank>[1-8])?"
    r"((?(to_rank)[-=/(]?|[=/(])(?P<promotion>[kqrbnp])\)?)?"
).fullmatch


class _Reading(NamedTuple):
    """One thing that a text may say. Two squares with no letter name a piece of any type."""

    piece: chess.PieceType | None
    origins: chess.Bitboard
    targets: chess.Bitboard
    promotion: chess.PieceType | None

    def pieces(self, board: chess.Board) -> chess.Bitboard:
        """The mover's pieces that it may speak of."""
        own = board.occupied_co[board.turn]
        return self.origins & (board.pieces_mask(self.piece, board.turn) if self.piece else own)

    def moves(self, board: chess.Board) -> list[chess.Move]:
        """The moves that fit it, castling apart. They may leave the king in check."""
        targets = self.targets & ~board.occupied_co[board.turn]
        return list(board.generate_pseudo_legal_moves(self.pieces(board), targets))


def read_move(board: chess.Board, typed: str) -> chess.Move | Refusal:
    """The legal move that a text means, or a Refusal that says why there is not exactly one."""
    if len(typed) > LONGEST:
        return NOT_A_MOVE
    text = _remarks.sub("", _filler.sub("", _number.sub("", typed.translate(_PLAIN))))
    if castling := _castling(text):
        return _castle(board, long=bool(castling["long"]))
    readings = _readings(text)
    if len(readings) == 2:
        return _bishop_or_file(board, text, *readings)
    return _resolve(board, readings[0]) if readings else NOT_A_MOVE


def _readings(text: str) -> list[_Reading]:
    """What a text may say. A leading `b` gives two readings: a bishop, and then a file."""
    lowered = text.lower()
    found = []
    if lowered.startswith(tuple("kqrbnp")):
        found.append(_reading(chess.PIECE_SYMBOLS.index(lowered[0]), lowered[1:]))
    found.append(_reading(None, lowered))
    return [it for it in found if it]


def _reading(piece: chess.PieceType | None, text: str) -> _Reading | None:
    parts = _after_piece(text)
    if parts is None:
        return None
    file, rank, to_file, to_rank = parts.group("file", "rank", "to_file", "to_rank")
    origins = _squares(file, rank)
    if piece in (None, chess.PAWN) and not (file and rank):
        # A pawn's step names only its square, and its capture names its file or has an `x`.
        piece = chess.PAWN
        if rank or (file and abs(ord(file) - ord(to_file)) != 1) or not (file or to_rank):
            return None
        if not file:
            origins = _squares(to_file, None) ^ (chess.BB_ALL if "x" in text else 0)
    elif not to_rank:  # Only a pawn's capture may leave out the rank, as in `exd`.
        return None
    promotion = chess.PIECE_SYMBOLS.index(parts["promotion"]) if parts["promotion"] else None
    return _Reading(piece, origins, _squares(to_file, to_rank), promotion)


def _squares(file: str | None, rank: str | None) -> chess.Bitboard:
    on_file = chess.BB_FILES[chess.FILE_NAMES.index(file)] if file else chess.BB_ALL
    return on_file & (chess.BB_RANKS[int(rank) - 1] if rank else chess.BB_ALL)


def _bishop_or_file(
    board: chess.Board, text: str, bishop: _Reading, file: _Reading
) -> chess.Move | Refusal:
    """Read a text that starts with `b` or `B`. In correct SAN or UCI, the letter's case decides."""
    by_bishop, by_file = _resolve(board, bishop), _resolve(board, file)
    capital = text[0] == "B" and not text.isupper()
    if file.piece is None:  # It starts with a square, or with a bishop and its rank.
        if capital:
            return by_bishop if bishop.moves(board) or not file.moves(board) else by_file
        needs_rank = isinstance(by_bishop, chess.Move) and board.san(by_bishop)[1] == text[1]
        return by_bishop if needs_rank and not file.pieces(board) else by_file
    if capital:
        if isinstance(by_bishop, Refusal) and isinstance(by_file, chess.Move):
            return Refusal(f"{by_bishop.reason} The pawn's move is {board.san(by_file)}.")
        return by_bishop
    says_pawn = text.startswith("bx")
    if isinstance(by_bishop, chess.Move) and isinstance(by_file, chess.Move) and not says_pawn:
        choices = _listed(board, [by_file, by_bishop])
        return Refusal(f"That can be the pawn or the bishop. Type {choices}.")
    if file.moves(board):
        return by_file
    return by_file if says_pawn and not bishop.moves(board) else by_bishop


def _resolve(board: chess.Board, reading: _Reading) -> chess.Move | Refusal:
    if (long := _castling_side(board, reading)) is not None:
        return _castle(board, long)
    moves = [move for move in reading.moves(board) if not board.is_into_check(move)]
    if not moves:
        reason = why_illegal(board, reading.piece, reading.origins, reading.targets)
        if reading.piece == chess.PAWN:
            pawns = board.pawns & ~reading.origins
            if captures := list(board.generate_legal_captures(pawns, reading.targets)):
                reason += f" To capture, type {_listed(board, captures)}."
        return Refusal(reason)
    fitting = [move for move in moves if move.promotion == reading.promotion]
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        name = chess.piece_name(reading.piece or chess.PAWN)
        return Refusal(f"More than one {name} can do that. Type {_listed(board, fitting)}.")
    if promotions := [move for move in moves if move.promotion]:
        return Refusal(f"Say what the pawn becomes: {_listed(board, promotions)}.")
    return Refusal("Only a pawn that reaches the last rank is promoted.")


def _castling_side(board: chess.Board, reading: _Reading) -> bool | None:
    """Whether it is long castling, if it sends the king two squares or onto its rook."""
    rank = chess.BB_RANK_1 if board.turn == chess.WHITE else chess.BB_RANK_8
    if reading.promotion or not reading.pieces(board) & board.kings & rank & chess.BB_FILE_E:
        return None
    corners = board.pieces_mask(chess.ROOK, board.turn) & (chess.BB_FILE_A | chess.BB_FILE_H)
    target = reading.targets & rank & (corners | chess.BB_FILE_C | chess.BB_FILE_G)
    return bool(target & (chess.BB_FILE_A | chess.BB_FILE_C)) if target else None


def _castle(board: chess.Board, long: bool) -> chess.Move | Refusal:
    for move in board.generate_castling_moves():
        if board.is_queenside_castling(move) == long:
            return move
    return Refusal(why_no_castling(board, long))


def _listed(board: chess.Board, moves: Sequence[chess.Move]) -> str:
    *others, last = (board.san(move).rstrip("+#") for move in moves)
    return f"{', '.join(others)} or {last}" if others else last
