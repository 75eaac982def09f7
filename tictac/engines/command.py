"""Reads the text of `--engine`, which is COMMAND or NAME=COMMAND."""

import os
import re
import shlex
import sys
from pathlib import Path

from tictac.games.programs import find_program
from tictac.system.errors import OperatorError

_named = re.compile(r"\s*([\w.-]+)=(.*)", re.DOTALL).fullmatch


def engine_name(text: str) -> str:
    """The name that is given, or else the program's."""
    name, words = _read(text)
    return name or Path(words[0]).stem


def engine_command(text: str) -> list[str]:
    """The program's path and its arguments. No shell runs them."""
    _, (program, *arguments) = _read(text)
    if (path := find_program(os.path.expanduser(program))) is None:
        raise OperatorError(f"There is no program called {program}.")
    return [path, *arguments]


def _read(text: str) -> tuple[str, list[str]]:
    name, command = named.groups() if (named := _named(text)) else ("", text)
    try:
        # On Windows a backslash is part of a path.
        words = shlex.split(command.replace("\\", "\\\\") if sys.platform == "win32" else command)
    except ValueError as error:
        raise OperatorError(f"--engine can't read {text!r}: {str(error).lower()}.") from None
    if not words:
        raise OperatorError(f"--engine takes COMMAND or NAME=COMMAND, not {text!r}.")
    return name, words
