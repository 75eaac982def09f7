"""Our own search, for where Stockfish is missing: alpha-beta, deepened until the time is up."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from time import monotonic

import chess

from tictac.games.chess.bot.evaluation import VALUES, Evaluation

MATE = 100_000
_MAX_PLY = 40
_CAPTURE_PLIES = 6
"""How far exchanges are followed beyond the depth of the search."""


class AlphaBeta:
    """One search of one position. Scores are for the side to move."""

    def __init__(self, board: chess.Board, deadline: float) -> None:
        self._board, self._deadline = board.copy(), deadline
        self._evaluation = Evaluation(board)
        self._refutations: dict[int, chess.Move] = {}
        """For each ply, the last quiet move that cut the search short there."""

    def best_move(self, moves: Sequence[chess.Move], depth: int) -> chess.Move:
        """The best of these moves, or the earliest of equals, as far as there is time to look."""
        score = self._evaluation.score(self._board)
        ranked = sorted(moves, key=self._first_guess, reverse=True)
        with suppress(TimeoutError):
            for plies in range(1, depth + 1):
                best = -2 * MATE
                for move in ranked.copy():
                    value = self._after(move, score, plies, 0, best, 2 * MATE)
                    if value > best:
                        best = value
                        ranked.remove(move)
                        ranked.insert(0, move)
                if abs(best) > MATE - _MAX_PLY:
                    break
        return ranked[0]

    def _first_guess(self, move: chess.Move) -> int:
        """A move's gain, less the piece if that can then be taken."""
        board = self._board
        attacked = board.is_attacked_by(not board.turn, move.to_square)
        risk = VALUES[board.piece_type_at(move.from_square) or 0] if attacked else 0
        return self._evaluation.gain(board, move) - risk

    def _after(
        self, move: chess.Move, score: int, depth: int, ply: int, alpha: int, beta: int
    ) -> int:
        """The value of a move to its mover, whose score before it is `score`."""
        if monotonic() > self._deadline:
            raise TimeoutError
        score += self._evaluation.gain(self._board, move)
        self._board.push(move)
        value = -self._value(-score, depth - 1, ply + 1, -beta, -alpha)
        self._board.pop()
        return value

    def _value(self, score: int, depth: int, ply: int, alpha: int, beta: int) -> int:
        board = self._board
        if self._is_drawn():
            return 0
        if depth <= -_CAPTURE_PLIES or ply >= _MAX_PLY:
            return score
        check = board.is_check()
        if depth > 0 or check:
            moves = list(board.legal_moves)
            if not moves:
                return ply - MATE if check else 0
        elif depth == 0 and board.occupied_co[board.turn].bit_count() < 4 and board.is_stalemate():
            return 0
        elif score >= beta:
            return score
        else:  # The mover may stop here, or go on with a capture or a promotion.
            alpha = max(alpha, score)
            moves = [it for it in self._forcing_moves() if self._may_gain(it, alpha - score)]
        for move in sorted(moves, key=lambda it: self._promise(it, ply), reverse=True):
            alpha = max(alpha, self._after(move, score, depth, ply, alpha, beta))
            if alpha >= beta:
                if not board.is_capture(move):
                    self._refutations[ply] = move
                break
        return alpha

    def _is_drawn(self) -> bool:
        """A position that comes a second time counts as drawn, since it can come a third."""
        board = self._board
        if board.halfmove_clock >= 4:
            return board.is_repetition(2) or board.is_fifty_moves()
        return not board.pawns and board.is_insufficient_material()

    def _forcing_moves(self) -> Iterable[chess.Move]:
        board = self._board
        yield from board.generate_legal_captures()
        seventh = chess.BB_RANK_7 if board.turn == chess.WHITE else chess.BB_RANK_2
        if pawns := board.pieces_mask(chess.PAWN, board.turn) & seventh:
            yield from board.generate_legal_moves(pawns, chess.BB_ALL & ~board.occupied)

    def _may_gain(self, move: chess.Move, needed: int) -> bool:
        """Whether a capture wins enough, and does not plainly give a piece for a lesser one."""
        gain = self._evaluation.gain(self._board, move)
        return gain > needed and (move.promotion is not None or self._first_guess(move) > -100)

    def _promise(self, move: chess.Move, ply: int) -> int:
        """Orders moves: captures of the most by the least, then the last refutation, then gain."""
        board = self._board
        gain = self._evaluation.gain(board, move)
        if board.occupied & chess.BB_SQUARES[move.to_square]:
            return 1000 + gain - 10 * (board.piece_type_at(move.from_square) or 0)
        return 900 if move == self._refutations.get(ply) else gain
