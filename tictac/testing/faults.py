"""Fault, the error for a game that breaks the Game interface."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, TypeAlias

from tictac.system.build import COMPILED_FILES

Kind: TypeAlias = Literal[
    "crashes",
    "mutates",
    "diverges",
    "unstorable",
    "slow",
    "endless",
    "refuses",
    "malformed",
    "leaks",
]

HEADINGS: dict[Kind, str] = {
    "crashes": "It crashes",
    "mutates": "It mutates its state",
    "diverges": "It replays differently",
    "unstorable": "It can't be stored",
    "slow": "It is slow",
    "endless": "It never ends",
    "refuses": "It refuses a move",
    "malformed": "It returns the wrong thing",
    "leaks": "It leaks",
}

_PACKAGE = Path(__file__).parents[1]
_OWN_FOLDERS = (*(str(_PACKAGE / it) for it in ("testing", "engine", "rules")), *COMPILED_FILES)


class Fault(AssertionError):
    """A rule has broken the Game interface.

    `kind` says how. `place` tells faults of one kind apart: it is usually a rule's name, or a file
    and line.
    """

    def __init__(self, kind: Kind, detail: str, place: str = "") -> None:
        super().__init__(f"{HEADINGS[kind]}: {detail}")
        self.kind, self.detail, self.place = kind, detail, place


@contextmanager
def crashes_as_faults(rule: str) -> Iterator[None]:
    """Turn any other exception into a Fault that shows the game's own part of the traceback."""
    try:
        yield
    except Fault:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [frame for frame in frames if not frame.filename.startswith(_OWN_FOLDERS)][-10:]
        lines = "".join(traceback.format_list(theirs))
        place = f"{theirs[-1].filename}:{theirs[-1].lineno}" if theirs else rule
        raise Fault("crashes", f"{rule} raised {error!r}\n{lines}".rstrip(), place) from error


def brief(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 300 else f"{text[:300]}…"
