"""Checks each call of a game's rules against what the Game interface promises."""

import contextlib
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from functools import partial
from time import perf_counter
from typing import Any

import msgspec

from tictac.rules.added_names import declares_teams
from tictac.rules.game import Achievement, AnyGame, Game, Notice, Outcome
from tictac.rules.panels import Team
from tictac.rules.view import Action, View
from tictac.testing.faults import Fault, brief, crashes_as_faults

STUCK_SECONDS = 5.0

_STEPS = {"setup", "evaluate", "join", "start", "close_round", "finish", "resample_hidden"}
_FORMS: dict[str, tuple[Any, str]] = {
    "turn": (list[int] | None, "a list of seats, such as [0]"),
    "legal_moves": (list[Action], "Actions, each with a move that is text"),
    "outcome": (Outcome | None, "an Outcome or None"),
    "outcome_on_time": (Outcome | None, "an Outcome or None"),
    "on_the_clock": (list[int] | None, "a list of seats, such as [0]"),
    "view": (View, "a View"),
    "achievements": (list[Achievement], "Achievements"),
    "teams": (list[Team], "Teams"),
    "notices": (list[Notice], "Notices"),
}
_STATELESS = {"setup", "parse", "position"}
_RULES = {*_STEPS, *_FORMS, *_STATELESS, "respell", "capacity", "choose_seat", "leave", "time_out"}
_STORABLE = (
    "Use a dataclass with true annotations, of numbers, text, tuples, dicts, sets and more"
    " dataclasses, or write encode and decode."
)


class CheckedGame:
    """Wraps a game, and raises Fault if a rule crashes, mutates, is slow or returns a wrong type.

    The referee is given this in place of the game. `slow` is the seconds that a rule may take.
    """

    def __init__(self, game: AnyGame, slow: float) -> None:
        self._game, self._slow = game, slow

    def __getattr__(self, name: str) -> Any:
        is_rule = name in _RULES and (name != "teams" or declares_teams(self._game))
        return partial(self._call, name) if is_rule else getattr(self._game, name)

    def encode(self, state: Any) -> bytes:
        try:
            return self._game.encode(state)
        except Exception as error:
            raise Fault("unstorable", f"{error!r}\n{_STORABLE}") from error

    def decode(self, data: bytes) -> Any:
        try:
            return self._game.decode(data)
        except Exception as error:
            raise Fault("unstorable", f"reading it back gave {error!r}\n{_STORABLE}") from error

    def _call(self, name: str, *arguments: Any) -> Any:
        plays = name == "evaluate" and type(self._game).evaluate is Game.evaluate
        rule, run = "play" if plays else name, partial(getattr(self._game, name), *arguments)
        before = None if name in _STATELESS else self.encode(arguments[0])
        result, seconds = _timed(rule, run)
        if before is not None and self.encode(arguments[0]) != before:
            advice = "Leave it as it is, and return a new one: dataclasses.replace(state, …)."
            raise Fault("mutates", f"{rule} changed the state that it was given. {advice}", rule)
        # Only checks and bots' processes resample, so no match waits for that.
        is_slow = seconds > self._slow and name != "resample_hidden"
        # Time a slow rule three more times: one slow call may be due to a busy machine or a cold
        # cache.
        if is_slow and all(_timed(rule, run)[1] > self._slow for _ in range(3)):
            detail = f"{rule} took {seconds * 1000:.0f} ms, while all of a node's matches wait."
            raise Fault("slow", detail, rule)
        if result is None and name in _STEPS:
            raise Fault("malformed", f"{rule} must return a state, and returned None.", rule)
        if name in _FORMS:
            _check_form(name, result)
        return result


def same(game: AnyGame, one: Any, other: Any) -> bool:
    """Whether two game states are equal. If `==` can't tell, their encodings are compared."""
    if any("__eq__" in vars(cls) for cls in type(one).__mro__[:-1]):
        with contextlib.suppress(ValueError):  # Comparing NumPy arrays gives no single bool.
            return bool(one == other)
    return game.encode(one) == game.encode(other)


@contextlib.contextmanager
def time_limit() -> Iterator[None]:
    """Raise Fault once the block has used STUCK_SECONDS of CPU time, to stop an endless loop.

    This needs a signal, so it does nothing on Windows or outside the main thread.
    """
    if sys.platform == "win32" or threading.current_thread() != threading.main_thread():
        yield
        return
    earlier = signal.signal(signal.SIGVTALRM, _interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, STUCK_SECONDS, STUCK_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, earlier)


def _interrupt(number: int, frame: Any) -> None:
    where = f"{frame.f_code.co_filename}, line {frame.f_lineno}"
    raise Fault("slow", f"a move was still running after {STUCK_SECONDS:g} s, at {where}.", "stuck")


def _timed(rule: str, run: Callable[[], Any]) -> tuple[Any, float]:
    began = perf_counter()
    with crashes_as_faults(rule):
        result = run()
        if isinstance(result, Iterator) and rule != "turn":
            result = list(result)
    return result, perf_counter() - began


def _check_form(rule: str, result: Any) -> None:
    """Raise Fault unless a rule's result fits its annotated type.

    A Struct accepts any value when it is built, but clients decode only what its annotations allow.
    """
    form, wanted = _FORMS[rule]
    try:
        plain = list(result) if isinstance(result, range) else result
        msgspec.json.decode(msgspec.json.encode(plain), type=form)
    except (TypeError, msgspec.MsgspecError) as error:
        detail = f"{rule} must return {wanted}, and returned {brief(result)}\n{error}"
        raise Fault("malformed", detail, rule) from None
