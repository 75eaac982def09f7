"""Chooses a bot's move: a mate in one, or else Stockfish's move, or else that of our own search."""

from time import monotonic

import chess

from tictac import Chance
from tictac.games.chess.bot.alpha_beta import AlphaBeta
from tictac.games.chess.bot.levels import ChessLevel
from tictac.games.chess.bot.mates import allows_mate, mating_move
from tictac.games.chess.bot.stockfish import Stockfish
from tictac.games.chess.state import ChessState
from tictac.games.programs import find_program

_USED = 0.9
"""The share of its time that a bot plans to use."""


class ChessBot:
    """Plays at every level. `stockfish` is that program's name or path, or None to do without."""

    def __init__(self, stockfish: str | None) -> None:
        path = find_program(stockfish) if stockfish else None
        self._stockfish = Stockfish(path) if path else None

    def move(self, state: ChessState, level: ChessLevel, seconds: float, chance: Chance) -> str:
        """A move in SAN. Even with no time, it mates in one, and avoids a mate in one."""
        deadline = monotonic() + seconds * _USED
        board = state.board_with_history()
        return board.san(mating_move(board) or self._search(board, level, deadline, chance))

    def _search(
        self, board: chess.Board, level: ChessLevel, deadline: float, chance: Chance
    ) -> chess.Move:
        legal = chance.shuffled(board.legal_moves)
        moves = [move for move in legal if not allows_mate(board, move)] or list(legal)
        moves = moves[len(moves) * level.overlooked // 100 :]
        if len(moves) == 1:
            return moves[0]
        move = self._stockfish and self._stockfish.best_move(board, moves, level, deadline)
        return move or AlphaBeta(board, deadline).best_move(moves, level.own_depth)
