"""Asks Stockfish for moves. It keeps running between them, and ends when this process does."""

import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from threading import Thread
from time import monotonic
from typing import TYPE_CHECKING

import chess

from tictac.games.chess.bot.levels import ChessLevel

if TYPE_CHECKING:
    from chess.engine import SimpleEngine

log = logging.getLogger(__name__)

ANSWER_SECONDS = 10.0
"""How late an answer may be before Stockfish is killed. A bot's move does not wait that long."""
RETRY_SECONDS = 60.0
"""How long after a failure Stockfish is started again."""
_WAITED, _SEARCHED = 0.75, 0.8
"""The shares of the time left that go to waiting until Stockfish is ready, and to its search."""
_SHORT_DEPTH = 6


class Stockfish:
    """One Stockfish process, started on first need. No call waits beyond its deadline."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._engine: SimpleEngine | None = None
        self._job: Future[None] | None = None
        """The last start or search. There is one at a time, and it may outlast the call."""
        self._retry_at = 0.0

    def best_move(
        self, board: chess.Board, moves: Sequence[chess.Move], level: ChessLevel, deadline: float
    ) -> chess.Move | None:
        """The best of these moves, or None if Stockfish has failed or has no answer in time."""
        if not self.is_ready((deadline - monotonic()) * _WAITED):
            return None
        position, answers = board.copy(), list[chess.Move | None]()
        job = self._begin(lambda: answers.extend(self._search(position, moves, level, deadline)))
        wait([job], max(deadline - monotonic(), 0))
        return next((move for move in answers[::-1] if move in moves), None)

    def is_ready(self, seconds: float) -> bool:
        """Start Stockfish if that is due, and wait at most this long for it to be idle."""
        idle = self._job is None or self._job.done()
        if idle and self._engine is None and monotonic() >= self._retry_at:
            self._begin(self._start)
        if self._job is not None and not wait([self._job], max(seconds, 0)).done:
            return False
        return self._engine is not None

    def close(self) -> None:
        """Kill the process, if it runs."""
        engine, self._engine = self._engine, None
        if engine is not None:
            engine.close()

    def _begin(self, work: Callable[[], None]) -> Future[None]:
        job = self._job = Future()

        def run() -> None:
            try:
                work()
            except Exception as error:
                log.error("%s failed, so chess bots use their own search: %r", self._path, error)
                self._retry_at = monotonic() + RETRY_SECONDS
                self.close()
            finally:
                job.set_result(None)

        # The library's thread inherits `daemon` from this one, so neither holds up our exit.
        # Stockfish then reads the end of its input and quits, as it does if we are killed.
        Thread(target=run, name="stockfish", daemon=True).start()
        return job

    def _start(self) -> None:
        from chess.engine import SimpleEngine

        self._engine = SimpleEngine.popen_uci(self._path, timeout=ANSWER_SECONDS)
        self._engine.ping()

    def _search(
        self, board: chess.Board, moves: Sequence[chess.Move], level: ChessLevel, deadline: float
    ) -> Iterator[chess.Move | None]:
        """Answers, the best last. A short search comes first, in case the full one is late."""
        from chess.engine import Limit

        engine, options = self._engine, {"Skill Level": level.stockfish_skill}
        for depth in [level.stockfish_depth] if level.stockfish_depth else [_SHORT_DEPTH, None]:
            if engine is not None and (seconds := (deadline - monotonic()) * _SEARCHED) > 0:
                limit = Limit(time=seconds, depth=depth)
                yield engine.play(board, limit, root_moves=moves, options=options).move
