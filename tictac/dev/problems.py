"""Turns an exception in the author's code into a Problem, without the frames of tictac itself."""

import contextlib
import linecache
import sysconfig
import traceback
from pathlib import Path

from tictac.dev.messages import Problem
from tictac.system.build import COMPILED_FILES
from tictac.system.errors import OperatorError
from tictac.testing import Fault

CONTEXT = 3
"""How many lines are shown on each side of the one at fault."""
LONGEST = 20_000
"""The most characters of a sentence or a traceback."""

_PACKAGE = Path(__file__).parents[1]
_HIDDEN = (
    *(str(it) for it in _PACKAGE.iterdir() if it.name != "games"),
    "<frozen ",
    *COMPILED_FILES,
)
_LIBRARIES = (*map(sysconfig.get_path, ("stdlib", "purelib", "platlib")), *COMPILED_FILES)


class StuckError(BaseException):
    """The author's code is taking too long. An `except Exception` of theirs does not catch this."""


class OpeningError(Exception):
    """The game refuses the players, options or roles that its match was to be made with."""


def problem_of(error: BaseException, step: int | None = None) -> Problem:
    """The Problem for an exception. If tictac has wrapped the author's own, it shows that one."""
    if isinstance(error, OpeningError):
        return Problem(str(error), refused=True)
    wrapped = isinstance(error, Fault | OperatorError)
    cause = (error.__cause__ or error.__context__ or error) if wrapped else error
    frames = _their_frames(cause)
    if wrapped and not frames and not isinstance(cause, SyntaxError):
        sentence, _, more = str(error)[:LONGEST].partition("\n")
        return Problem(sentence, more, step=step)
    ending = traceback.format_exception_only(cause)
    if isinstance(cause, StuckError):
        ending = [str(cause)]
    lines = [
        *(["Traceback (most recent call last):\n"] if frames else []),
        *traceback.StackSummary.from_list(frames).format(),
        *ending,
    ]
    places = [(it.filename, it.lineno) for it in frames if not it.filename.startswith(_LIBRARIES)]
    if isinstance(cause, SyntaxError) and cause.filename:
        places.append((cause.filename, cause.lineno))
    file, line = places[-1] if places else ("", None)
    place, source = (f"{Path(file).name}, line {line}", _around(file, line)) if line else ("", [])
    sentence = ending[-1] if isinstance(cause, SyntaxError) else ending[0]
    return Problem(sentence.strip()[:LONGEST], "".join(lines)[-LONGEST:], place, source, step)


def _their_frames(error: BaseException) -> list[traceback.FrameSummary]:
    frames = traceback.TracebackException.from_exception(error).stack
    shown = [frame for frame in frames if not frame.filename.startswith(_HIDDEN)]
    while shown and shown[0].filename.endswith("contextlib.py"):
        del shown[0]
    return shown


def _around(file: str, line: int) -> list[tuple[int, str, bool]]:
    with contextlib.suppress(ValueError):  # The file may not be text at all.
        numbered = list(enumerate(linecache.getlines(file), 1))
        near = numbered[max(0, line - 1 - CONTEXT) : line + CONTEXT]
        return [(number, text.rstrip()[:300], number == line) for number, text in near]
    return []
