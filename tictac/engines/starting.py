"""Starts an engine, finds out which protocol it speaks, and makes a bot of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from time import monotonic
from typing import Protocol

from tictac.client import GamePosition, State
from tictac.engines.command import engine_command
from tictac.engines.lines import EngineProcess
from tictac.engines.timing import MoveTime, move_time
from tictac.plugins import install_hint
from tictac.system.errors import OperatorError

GAMES = ("chess", "go")
START_SECONDS = 50.0
"""How long an engine may take to start. It is less than the arena gives a bot to load."""
WAITED = 0.95
"""The share of the time left for which an answer is awaited, so that a stall is named as one."""


class EnginePlayer(Protocol):
    """An engine behind its protocol. It raises OperatorError, or TimeoutError if it is late."""

    game: str

    def move(self, state: State, position: GamePosition, time: MoveTime) -> str: ...

    def close(self) -> None: ...


@dataclass(frozen=True)
class EngineBot:
    """A bot that looks ahead. After an OperatorError its engine is gone, so start another."""

    _player: EnginePlayer

    def __call__(self, state: State, position: GamePosition) -> str:
        time = move_time(state)
        try:
            if state.game != self._player.game:
                raise OperatorError(f"The engine plays {self._player.game}, not {state.game}.")
            return self._player.move(state, position, time._replace(limit=time.limit * WAITED))
        except TimeoutError:
            self.close()
            seconds = round(time.limit, 2)
            raise OperatorError(f"The engine did not answer in {seconds:g} s.") from None
        except OperatorError:
            self.close()
            raise

    def close(self) -> None:
        """Kill the engine."""
        self._player.close()


def start_engine(text: str) -> EngineBot:
    """The bot for one `--engine`. Raises OperatorError."""
    try:
        return EngineBot(_start(engine_command(text), monotonic() + START_SECONDS))
    except TimeoutError:
        raise OperatorError(
            f"The engine answered neither UCI nor GTP in {START_SECONDS:g} s."
            " It may need a flag, as in gnugo --mode gtp."
        ) from None


def _start(command: Sequence[str], deadline: float) -> EnginePlayer:
    process = EngineProcess(command)
    try:
        if _speaks_gtp(process, deadline):
            from tictac.engines.gtp import GtpPlayer

            return GtpPlayer(process, deadline - monotonic())
    except BaseException:
        process.close()
        raise
    process.close()  # The chess library starts its own.
    if hint := install_hint("chess"):
        raise OperatorError(hint.strip())
    from tictac.engines.uci import UciPlayer

    return UciPlayer(command, deadline - monotonic())


def _speaks_gtp(process: EngineProcess, deadline: float) -> bool:
    """Both kinds answer `uci`: one with `uciok`, and the other with a refusal."""
    process.send("uci")
    while (line := process.receive(deadline)) != "uciok":
        if line.startswith("?"):
            return True
    return False
