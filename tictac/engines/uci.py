"""Plays chess with an engine that speaks the Universal Chess Interface."""

import contextlib
from collections.abc import Iterator, Sequence

import chess
from chess.engine import EngineError, EngineTerminatedError, Limit, SimpleEngine

from tictac.client import GamePosition, State
from tictac.engines.lines import ended
from tictac.engines.timing import MoveTime
from tictac.games.chess.state import ChessState
from tictac.system.errors import OperatorError


class UciPlayer:
    """Gives the engine the whole game for each move. The library says when a new one begins."""

    game = "chess"

    def __init__(self, command: Sequence[str], seconds: float) -> None:
        try:
            self._engine = SimpleEngine.popen_uci(list(command), timeout=seconds, stderr=None)
        except EngineError as error:
            raise OperatorError(f"The engine did not start: {error}.") from None
        try:
            with self._explained():
                self._engine.ping()
        except BaseException:
            self.close()
            raise

    def move(self, state: State, position: GamePosition, time: MoveTime) -> str:
        board = _board(position.state)
        self._engine.timeout = time.limit - time.planned  # The library adds the planned time.
        with self._explained():
            move = self._engine.play(board, Limit(time=time.planned), game=state.match).move
        if not move:
            raise OperatorError("The engine gave no move, although it has one.")
        return move.uci()

    def close(self) -> None:
        self._engine.close()

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except EngineTerminatedError:
            raise ended(self._engine.returncode.result(1)) from None
        except EngineError as error:
            raise OperatorError(f"The engine's move is not allowed: {error}.") from None


def _board(state: ChessState) -> chess.Board:
    board = chess.Board(state.start)
    for move in state.moves.split():
        board.push_san(move)
    return board
