"""What can be wrong with a game."""

import traceback
from pathlib import Path
from typing import Literal, TypeAlias

Kind: TypeAlias = Literal[
    "crashes", "mutates", "diverges", "unstorable", "slow", "endless", "refuses", "malformed"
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
}

_PACKAGE = Path(__file__).parents[1]
_OWN_FOLDERS = tuple(str(_PACKAGE / folder) for folder in ("testing", "matches", "rules"))


class Fault(AssertionError):
    """A rule has broken its promise. `kind` says how, and `place` tells alike faults apart."""

    def __init__(self, kind: Kind, detail: str, place: str = "") -> None:
        super().__init__(f"{HEADINGS[kind]}: {detail}")
        self.kind, self.place = kind, place


def crash(rule: str, error: BaseException) -> Fault:
    """With the lines of the traceback that are the game's."""
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not frame.filename.startswith(_OWN_FOLDERS)][-10:]
    lines = "".join(traceback.format_list(theirs))
    place = f"{theirs[-1].filename}:{theirs[-1].lineno}" if theirs else rule
    return Fault("crashes", f"{rule} raised {error!r}\n{lines}".rstrip(), place)


def brief(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 300 else f"{text[:300]}…"
