"""The node's side of the watchdog: runs rules, and interrupts those that the monitor reports."""

import inspect
import logging
import mmap
import sys
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any, Final, TypeVar

from tictac.rules.game import AnyGame
from tictac.watchdog.page import INTERRUPTED, OVERDUE, RECORDED, RUN, RUNNING, SIZE

log = logging.getLogger(__name__)

T = TypeVar("T")
A = TypeVar("A")

_PURE: Final = ("referee", "renderer", "notices", "replay", "past", "stored_states", "versions")
PURE_MODULES: Final = {f"tictac.engine.{name}" for name in _PURE}
"""Like a game's own methods, these change nothing, and so can be interrupted anywhere."""
MAX_EXTENSIONS: Final = 10
"""How often, in a node's life, a run is given its time again because it is importing a module."""

_note_run: Final = RUN.pack_into


class RuleExitError(Exception):
    """A rule raised something that would have stopped the node, such as SystemExit."""


class RuleOverrunError(Exception):
    """A rule ran past the limit. If `recorded`, the store has its match as failed already."""

    def __init__(self, recorded: bool) -> None:
        self.recorded = recorded


class RuleInterrupt(BaseException):
    """Raised inside a rule that has run past the limit. `except Exception` does not catch it."""


class Watchdog:
    """Runs rules. With no monitor on its `page`, it sets them no limit."""

    def __init__(self, page: mmap.mmap | None = None) -> None:
        self.interrupted = False
        """Whether the current run has been interrupted. If so, its result must not be used."""
        self._page = page or bytearray(SIZE)
        self._words = memoryview(self._page).cast("Q")
        self._runs = 0
        self._game: AnyGame | None = None
        self._extensions = 0

    def run(self, game: AnyGame, match: str, work: Callable[..., T], *arguments: Any) -> T:
        """Call `work`, which calls a game's rules for a match. It raises nothing but Exceptions."""
        return self.run_on(game, match, lambda given: work(*given), arguments)

    def run_on(self, game: AnyGame, match: str, work: Callable[[A], T], argument: A) -> T:
        """The same for one argument, which is cheaper."""
        self._game = game
        self._runs = runs = self._runs + 1
        _note_run(self._page, 0, runs, match.encode(), game.name.encode())
        try:
            result = work(argument)
            if self.interrupted:  # The rule has caught the interrupt.
                raise RuleInterrupt
        except BaseException as error:
            self._words[RUNNING] = 0
            raise self._failure(game, match, error)  # noqa: B904  Its context is the original.
        self._words[RUNNING] = 0
        return result

    def on_signal(self, _: int, frame: FrameType | None) -> None:
        """Interrupt the overdue run. If that is not safe just now, the signal comes again."""
        if not self._words[RUNNING] == self._words[OVERDUE] != 0:
            return
        frames = list(_callers(frame))
        importing = any(it.f_code.co_filename.startswith("<frozen importlib") for it in frames)
        if importing and self._extensions < MAX_EXTENSIONS:
            self._extensions += 1
            self._words[RUNNING] = self._runs = self._runs + 1
        elif any(map(self._is_pure, frames)):
            self.interrupted, self._words[INTERRUPTED] = True, self._runs
            raise RuleInterrupt

    def _is_pure(self, frame: FrameType) -> bool:
        """Compiled modules have no frames, so there only the game's own code is interrupted."""
        module = frame.f_globals.get("__name__")
        loose: Any = frame  # Since Python 3.13, `f_locals` is not the dict that it is declared as.
        is_games = module == type(self._game).__module__ or loose.f_locals.get("self") is self._game
        return is_games or module in PURE_MODULES or _is_games_generator(frame)

    def _failure(self, game: AnyGame, match: str, error: BaseException) -> Exception:
        interrupted, self.interrupted = self.interrupted, False
        if not interrupted:
            return error if isinstance(error, Exception) else RuleExitError()
        sentence = "The rules of %s ran too long in match %s, and were interrupted."
        log.error(sentence, game.name, match, exc_info=error)
        return RuleOverrunError(recorded=self._words[RECORDED] == self._runs)


def _is_games_generator(frame: FrameType) -> bool:
    """A rule may return a generator from any module, which then runs with no rule above it."""
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    is_foreign = package != "tictac" and package not in sys.stdlib_module_names
    return is_foreign and bool(frame.f_code.co_flags & inspect.CO_GENERATOR)


def _callers(frame: FrameType | None) -> Iterator[FrameType]:
    """The frames of the current run, innermost first. If this is compiled, all the frames."""
    while frame is not None and frame.f_code.co_qualname != "Watchdog.run_on":
        yield frame
        frame = frame.f_back
