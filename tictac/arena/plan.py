"""What an organiser asks for."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tictac.errors import OperatorError
from tictac.protocol.names import fold, is_name

STEM = 18
"""Leaves room in a name for what tells two bots apart."""


@dataclass(frozen=True)
class Plan:
    """The arguments of `tictac arena`."""

    game: str
    files: Sequence[Path]
    server: str | None
    tls: bool
    seats: int | None
    rounds: int
    clock: float
    match_time: float
    options: Mapping[str, str]
    seed: int
    jobs: int | None
    out: Path | None
    csv: Path | None
    json: Path | None
    remote: bool
    contest: str
    expect: int | None
    patience: float
    bind: str
    port: int | None


def name_bots(files: Sequence[Path]) -> dict[str, Path]:
    """After their files, or their folders where ann/bot.py meets bob/bot.py."""
    named: dict[str, Path] = {}
    for file in files:
        if not file.is_file():
            raise OperatorError(f"There is no file {file}.")
        folders = {other.resolve().parent for other in files if other.stem == file.stem}
        stem = _as_name(file.resolve().parent.name if len(folders) > 1 else file.stem)
        choices = itertools.chain([stem], (f"{stem}-{n}" for n in itertools.count(2)))
        named[next(name for name in choices if fold(name) not in map(fold, named))] = file
    return named


def _as_name(text: str) -> str:
    name = "".join(char if is_name(f"a{char}") else "_" for char in text).lstrip("_-.")[:STEM]
    return name if is_name(name) else "bot"
