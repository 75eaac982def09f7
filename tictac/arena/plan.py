"""The settings of a contest, and the names of its bots."""

import itertools
from pathlib import Path
from typing import Any, Self

import msgspec

from tictac.client import GameInfo
from tictac.engines import engine_name
from tictac.entrant.worker import Program
from tictac.protocol.names import fold, is_name
from tictac.system.errors import OperatorError

FILE = "contest.json"
STEM = 18
"""The most characters of a bot's name that come from its file, which leaves room for a suffix."""


class Plan(msgspec.Struct, kw_only=True):
    """The arguments of `tictac arena`, and all else that `--resume` needs. Paths are absolute."""

    game: str
    bots: dict[str, Program]
    game_files: list[str]
    options: dict[str, Any]
    """Those of `TRN new`."""
    seed: int
    server: str | None
    tls: bool
    csv: str | None
    json: str | None
    remote: bool
    bot_flags: str
    """What `tictac bot` needs to enter, with `{}` for the tournament's id."""
    expect: int | None
    bind: str
    port: int | None
    logins: dict[str, tuple[str, str | None]]
    """The name and the token with which each bot logs in. The organiser's are under ""."""
    tournament: str = ""

    def options_for(self, games: list[GameInfo]) -> dict[str, Any]:
        """In a round robin at two seats, each pair meets twice a round, with seats swapped."""
        seats = self.options["seats"] or max([2, *(it.min_seats for it in games[:1])])
        is_doubled = seats == 2 and self.options["format"] == "roundrobin"
        return self.options | ({"rounds": 2 * (self.options["rounds"] or 1)} if is_doubled else {})

    def save(self, folder: Path) -> None:
        (folder / FILE).touch(0o600)
        (folder / FILE).write_bytes(msgspec.json.encode(self))

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            plan = msgspec.json.decode((folder / FILE).read_bytes(), type=cls)
        except (OSError, msgspec.DecodeError):
            raise OperatorError(f"{folder} holds no contest to resume.") from None
        for it in plan.bots.values():
            if not (it.is_engine or Path(it.source).is_file()):
                raise OperatorError(f"There is no file {it.source}.")
        return plan


def name_bots(files: list[Path], engines: list[str]) -> dict[str, Program]:
    """Name each bot after its file or program, or after its folder if two files share a name."""
    bots: list[tuple[str, Program]] = []
    for file in files:
        if not file.is_file():
            raise OperatorError(f"There is no file {file}.")
        folders = {other.resolve().parent for other in files if other.stem == file.stem}
        text = file.resolve().parent.name if len(folders) > 1 else file.stem
        bots.append((text, Program(str(file.absolute()))))
    named: dict[str, Program] = {}
    for text, program in bots + [(engine_name(it), Program(it, is_engine=True)) for it in engines]:
        stem = "".join(char if is_name(f"a{char}") else "_" for char in text).lstrip("_-.")[:STEM]
        stem = stem if is_name(stem) else "bot"
        choices = itertools.chain([stem], (f"{stem}-{n}" for n in itertools.count(2)))
        named[next(it for it in choices if fold(it) not in map(fold, named))] = program
    return named
